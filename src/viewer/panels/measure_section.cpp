#include "viewer/panels/measure_section.hpp"

#include <imgui.h>

#include <numbers>

#include "analysis/check/text.hpp"
#include "analysis/measuring.hpp"
#include "viewer/panels/widgets.hpp"

namespace kerf::viewer {
namespace {

/// With more, the flats are within 2% of the diameter.
constexpr int kMostSidesWithFlats = 16;

std::string point_text(const glm::dvec3& point, const ViewerContext& context) {
  const auto& scene = context.workspace.built()->scene;
  const double precision = 1e-5 * scene.millimeters_per_unit * glm::length(scene.subject.size());
  return to_string(as_point(scene.millimeters_per_unit * point), 3 * precision) + context.unit();
}

std::string axis_text(const glm::dvec3& direction) {
  const int axis = Bounds::centered(glm::abs(direction)).longest_axis();
  return std::abs(direction[axis]) > 1 - 1e-6 ? std::array{"X", "Y", "Z"}.at(axis)
                                              : to_string(as_point(direction), 1e-3);
}

void draw_landmark(const Landmark& landmark, const ViewerContext& context) {
  constexpr std::array kNames{"Point", "Corner", "Edge", "Face", "Hole", "Boss", "Ball"};
  text(kNames.at(static_cast<size_t>(landmark.kind)));
  if (landmark.diameter > 0) text_at_right("Ø " + length_text(landmark.diameter, context));
  if (landmark.sides > 0 && landmark.sides <= kMostSidesWithFlats) {
    draw_figure(std::to_string(landmark.sides) + " sides, within them",
                "Ø " + length_text(landmark.diameter * std::cos(std::numbers::pi / landmark.sides), context));
  }
  draw_figure(landmark.diameter > 0 ? "Center" : "At", point_text(landmark.point, context));
  if (landmark.direction != glm::dvec3(0))
    draw_figure(landmark.kind == Landmark::Kind::face ? "Normal"
                : landmark.diameter > 0               ? "Axis"
                                                      : "Along",
                axis_text(landmark.direction));
  ImGui::Separator();
}

}  // namespace

std::string length_text(double length, const ViewerContext& context) {
  return format_figure(context.workspace.built()->scene.millimeters_per_unit * length, 4) + context.unit();
}

void draw_measure_section(const ViewerContext& context) {
  const auto& picked = context.workspace.measured;
  if (!context.ui.measuring || !section("Measure", true, context.ui.preferences)) return;
  for (const auto& landmark : picked) draw_landmark(landmark, context);
  if (picked.size() < 2)
    return paragraph(picked.empty() ? "Click a hole, a boss, a corner, an edge or a face."
                                    : "Click another, for the distance or the angle.");
  const auto measurement = measure(picked[0], picked[1]);
  if (measurement.degrees) draw_figure("Angle", format_figure(*measurement.degrees, 4) + "°");
  draw_figure(measurement.degrees ? "Between the points" : "Distance", length_text(measurement.distance(), context));
  draw_figure("Along X, Y, Z", point_text(glm::abs(measurement.ends[1] - measurement.ends[0]), context));
  const double radii = (picked[0].diameter + picked[1].diameter) / 2;
  if (radii > 0 && radii < measurement.distance() && !measurement.degrees)
    draw_figure("From the rim", length_text(measurement.distance() - radii, context));
}

}  // namespace kerf::viewer
