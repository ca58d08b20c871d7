#include "cli/openscad/summary.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "io/json/value.hpp"

namespace kerf::cli::openscad {
namespace {

std::vector<double> coordinates(const glm::dvec3& point, int dimension = 3) { return {&point.x, &point.x + dimension}; }

bool has_topic(const std::set<std::string>& topics, const std::string& topic) {
  return topics.contains(topic) || topics.contains("all");
}

struct Duration {
  explicit Duration(double elapsed) : total(std::llround(elapsed)) {}

  std::int64_t total;
  std::int64_t hours = total / 3'600'000, minutes = total / 60'000 % 60, seconds = total / 1000 % 60;
  std::int64_t milliseconds = total % 1000;
  std::string text = fmt::format("{}:{:02}:{:02}.{:03}", hours, minutes, seconds, milliseconds);
};

std::string describe_geometry(const GeometrySummary& geometry, const std::set<std::string>& topics) {
  const auto& [dimension, bounds, vertices, facets, contours, area] = geometry;
  auto text = fmt::format("   Top level object is a {}D object:\n", dimension);
  text += dimension == 2
              ? fmt::format("   Contours:   {:6}\n", contours)
              : fmt::format("   Simple:        yes\n   Vertices:   {:6}\n   Facets:     {:6}\n", vertices, facets);
  if (has_topic(topics, "bounding-box")) {
    text += fmt::format("Bounding box:\n   Min:  {:.2f}\n   Max:  {:.2f}\n   Size: {:.2f}\n",
                        fmt::join(coordinates(bounds.low, dimension), ", "),
                        fmt::join(coordinates(bounds.high, dimension), ", "),
                        fmt::join(coordinates(bounds.size(), dimension), ", "));
  }
  if (has_topic(topics, "area")) text += fmt::format("Measurements:\n   Area: {:.2f}\n", area);
  return text;
}

}  // namespace

GeometrySummary summarize(const solid::PrintableMesh& mesh) {
  const auto& surface = mesh.surface;
  return {.bounds = solid::bounds_of(surface).moved(mesh.origin),
          .vertices = surface.vertices.size(),
          .facets = surface.triangles.size(),
          .area = solid::area_of(surface)};
}

GeometrySummary summarize(const std::vector<Outline>& outlines) {
  GeometrySummary summary{.dimension = 2, .contours = outlines.size()};
  for (const auto& outline : outlines) {
    summary.vertices += outline.size();
    for (size_t i = 0; i < outline.size(); ++i) {
      summary.bounds.add(glm::dvec3(outline[i], 0));
      summary.area += perp_dot(outline[i], outline[(i + 1) % outline.size()]) / 2;
    }
  }
  return summary;
}

std::string write_summary_text(const Summary& summary, const std::set<std::string>& topics) {
  auto text = fmt::format("Total rendering time: {}\n", Duration(summary.milliseconds).text);
  if (summary.geometry) text += describe_geometry(*summary.geometry, topics);
  if (const auto& camera = summary.camera; has_topic(topics, "camera")) {
    text += fmt::format(
        "Camera:\n   Translation: {:.2f}\n   Rotation:    {:.2f}\n   Distance:    {:.2f}\n   FOV:         {:.2f}\n",
        fmt::join(coordinates(camera.target), ", "), fmt::join(coordinates(camera.rotation), ", "), camera.distance,
        camera.fov);
  }
  return text;
}

std::string write_summary_json(const Summary& summary, const std::set<std::string>& topics) {
  auto json = nlohmann::ordered_json::object();
  if (const auto& camera = summary.camera; has_topic(topics, "camera")) {
    json["camera"] = {{"distance", camera.distance},
                      {"fov", camera.fov},
                      {"rotation", coordinates(camera.rotation)},
                      {"translation", coordinates(camera.target)}};
  }
  if (summary.geometry) {
    const auto& [dimension, bounds, vertices, facets, contours, area] = *summary.geometry;
    if (has_topic(topics, "geometry")) {
      json["geometry"] = {{"dimensions", dimension}, {"vertices", vertices}};
      json["geometry"].update(dimension == 2 ? nlohmann::ordered_json{{"contours", contours}}
                                             : nlohmann::ordered_json{{"facets", facets}, {"simple", true}});
    }
    if (has_topic(topics, "bounding-box")) {
      json["geometry"]["bounding_box"] = {{"max", coordinates(bounds.high, dimension)},
                                          {"min", coordinates(bounds.low, dimension)},
                                          {"size", coordinates(bounds.size(), dimension)}};
    }
    if (has_topic(topics, "area")) json["geometry"]["area"] = area;
  }
  if (const Duration time(summary.milliseconds); has_topic(topics, "time")) {
    json["time"] = {{"hours", time.hours},     {"milliseconds", time.milliseconds},
                    {"minutes", time.minutes}, {"seconds", time.seconds},
                    {"time", time.text},       {"total", time.total}};
  }
  return json_text(json);
}

}  // namespace kerf::cli::openscad
