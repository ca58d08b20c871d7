#include "viewer/panels/check_panel.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <glm/gtc/type_ptr.hpp>

#include "analysis/check_text.hpp"
#include "analysis/checker.hpp"
#include "render/overlay.hpp"
#include "scene/local_origin.hpp"
#include "viewer/panels/widgets.hpp"

namespace kerf::viewer {
namespace {

constexpr size_t kMostPairsShown = 6;

void draw_figure(const char* name, const std::string& value) {
  note(name);
  ImGui::SameLine(6.5F * ImGui::GetFontSize());
  text(value);
}

void draw_swatch(size_t index, const std::string& meaning) {
  const auto& color = kMapColors.at(index);
  const float line = ImGui::GetFontSize();
  const auto corner = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + 0.1F * line},
                                            {corner.x + 1.6F * line, corner.y + 0.9F * line},
                                            IM_COL32(color.r, color.g, color.b, 255));
  ImGui::SetCursorScreenPos({corner.x + 2.1F * line, corner.y});
  text(meaning);
}

/// Keeps the camera's direction, and cuts the model open there if the place is inside it.
void fly_to(const CheckReport::Point& place, bool is_inside, const ViewerContext& context) {
  auto& camera = context.settings.view.camera;
  const auto at = glm::make_vec3(place.data()) / context.workspace.built()->scene.millimeters_per_unit;
  const double reach = 0.12 * glm::length(context.workspace.built()->scene.subject.size());
  camera = framing(camera, Bounds{at, at}.grown(glm::dvec3(reach)), 1);
  context.workspace.inspection.explosion = 0;
  const auto gaze = glm::abs(camera.target - camera.eye);
  const int axis = Bounds::centered(gaze).longest_axis();
  if (is_inside) context.workspace.inspection.cut = section_facing(camera, axis, {}, at[axis]);
}

void draw_pairs(const CheckReport& report, bool are_clashes, const ViewerContext& context) {
  const auto& pairs = are_clashes ? report.clashes : report.gaps;
  if (are_clashes) ImGui::PushStyleColor(ImGuiCol_Text, kClashColor);
  for (size_t i = 0; i < std::min(pairs.size(), kMostPairsShown); ++i) {
    const auto& pair = pairs[i];
    const auto amount = are_clashes             ? fmt::format("clash by {:.3g}", pair.amount.value)
                        : pair.amount.value > 0 ? fmt::format("are {:.3g} apart", pair.amount.value)
                                                : "touch";
    ImGui::PushID(&pair);
    if (selectable(names_of(report, pair) + " " + amount)) fly_to(pair.at, true, context);
    ImGui::PopID();
  }
  if (are_clashes) ImGui::PopStyleColor();
  if (pairs.size() > kMostPairsShown) note(fmt::format("and {} more", pairs.size() - kMostPairsShown));
}

}  // namespace

void CheckPanel::update(const ViewerContext& context) {
  auto& map = context.settings.view.map;
  if (!context.workspace.is_open() || !context.workspace.inspection.by_part) {
    outcome_ = nullptr;
    map = {};
    return;
  }
  const auto& built = *context.workspace.built();
  job_.submit({built.checked_tree, built.is_model, limits_.wall, limits_.overhang, context.settings.device.choice});
  outcome_ = job_.outcome();
  if (map.kind == SurfaceMap::Kind::none) return;
  auto bounds = built.scene.subject;
  const double millimeters = built.scene.millimeters_per_unit;
  if (report() != nullptr && context.workspace.inspection.explosion == 0) bounds.low.z = report()->low[2] / millimeters;
  const auto origin = choose_local_origin(bounds);
  const auto limits = print_limits(limits_.wall / millimeters, limits_.overhang, bounds.moved(-origin));
  map = {map.kind, limits.wall, limits.overhang_sine, limits.bed_height + origin.z};
}

void CheckPanel::draw(const ViewerContext& context) {
  auto& inspection = context.workspace.inspection;
  if (!inspection.by_part || !section("Check", true, context.ui.preferences)) return;
  if (report() != nullptr) {
    draw_report(*report(), context);
  } else {
    ImGui::PushTextWrapPos();
    note(outcome_ ? outcome_->failure : "Checking...");
    ImGui::PopTextWrapPos();
  }
  draw_map_choice(context.settings.view.map.kind);
  if (std::vector wall{limits_.wall}; drag("Least wall", wall, 1e-6, 1e6)) limits_.wall = wall[0];
  if (std::vector lean{limits_.overhang}; drag("Overhang", lean, 0, 90, 0.2, "%.0f degrees"))
    limits_.overhang = lean[0];
  if (std::vector density{density_}; drag("Density", density, 0, 1e6, 0.01, "%.3g g/cm3")) density_ = density[0];
  ImGui::SliderFloat("Explode", &inspection.explosion, 0, 2, "%.2f", ImGuiSliderFlags_AlwaysClamp);
}

void CheckPanel::draw_report(const CheckReport& report, const ViewerContext& context) {
  draw_figure("Volume", to_string(report.volume));
  if (outcome_->is_rough) {
    ImGui::SameLine();
    note("(rough)");
  }
  draw_figure("Mass", to_string(mass_of(report.volume, density_)) + " g");
  draw_figure("Area", to_string(report.area));
  draw_figure("Too thin", report.walls.area.value > 0 ? to_string(report.walls.area) : "nothing");
  draw_figure("Overhangs", report.overhang_area.value > 0 ? to_string(report.overhang_area) : "nothing");
  if (report.walls.thinnest && selectable("The thinnest wall is " + to_string(*report.walls.thinnest)))
    fly_to(report.walls.at, false, context);
  if (report.parts.size() > 1 && report.clashes.empty())
    note(fmt::format("None of its {} parts clash", report.parts.size()));
  draw_pairs(report, true, context);
  draw_pairs(report, false, context);
  ImGui::Separator();
}

void CheckPanel::draw_map_choice(SurfaceMap::Kind& kind) {
  choose_enum("Map", kind, {"none", "thickness", "overhang"});
  if (kind == SurfaceMap::Kind::thickness) {
    size_t index = 0;
    for (const double times : {1.0, 1.5, 2.0, 4.0})
      draw_swatch(++index, fmt::format("under {:.3g}", times * limits_.wall));
    draw_swatch(0, "thicker, or not a wall");
  } else if (kind == SurfaceMap::Kind::overhang) {
    draw_swatch(1, fmt::format("leans more than {:.0f} degrees", limits_.overhang));
    draw_swatch(2, "nearly");
    draw_swatch(0, "needs no support");
  }
}

}  // namespace kerf::viewer
