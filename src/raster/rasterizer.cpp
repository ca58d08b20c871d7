// Faces and lines become convex polygons in the picture. Those are sorted into bands of rows, and the bands are
// scan-converted in parallel, each with a depth buffer of its own that fits a cache.
//
// Depth is kept as "nearness", which is linear across the picture, is 1 at the target, and grows towards the camera.
#include "raster/rasterizer.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>

namespace kerf::raster {
namespace {

constexpr int kBandRows = 16;
constexpr double kNearPlane = 0.1;
/// Flush faces differ by a few roundings of a float.
constexpr float kFlushNearness = 4e-7F;
/// A line lies on faces, which slope across its width. It is brought so many pixels nearer.
constexpr double kLineLift = 3;
constexpr int kDashPixels = 3;

struct Polygon {
  std::array<glm::dvec2, 4> corners;  ///< In pixels. A triangle has one twice.
  glm::dvec3 nearness;                ///< At a point, it is the dot product of this with (x, y, 1).
  Color color;
  int dash_axis = -1;
};

/// The first of `count` pixels whose center is at or after that position.
int pixel_from(double position, int count) {
  return static_cast<int>(std::clamp(std::ceil(position - 0.5), 0.0, 1.0 * count));
}

/// In view space, x is right, y is down and z is forward, and the target is at (0, 0, 1).
class Projection {
 public:
  Projection(const Camera& camera, Size size)
      : eye_(camera.eye),
        is_orthographic_(camera.orthographic),
        center_(size.width / 2.0, size.height / 2.0),
        pixel_(half_height(camera) / center_.y) {
    const auto axes = axes_of(camera);
    to_view_ = glm::transpose(glm::dmat3(axes.right, -axes.up, axes.forward)) / glm::distance(eye_, camera.target);
  }

  [[nodiscard]] std::optional<Polygon> polygon_of(const Face& face) const {
    const std::array view{to_view(face.corners[0]), to_view(face.corners[1]), to_view(face.corners[2])};
    Polygon polygon{.color = face.color};
    size_t count = 0;
    for (size_t i = 0; i < 3; ++i) {
      const auto &from = view.at(i), &to = view.at((i + 1) % 3);
      if (is_seen(from)) polygon.corners.at(count++) = to_pixel(from);
      if (is_seen(from) != is_seen(to)) polygon.corners.at(count++) = to_pixel(on_near_plane(from, to));
    }
    if (count == 0) return std::nullopt;
    if (count == 3) polygon.corners[3] = polygon.corners[2];
    // From the plane, and not from the corners in the picture, which may be nearly in a line.
    const auto normal = glm::cross(view[1] - view[0], view[2] - view[0]);
    const double offset = glm::dot(normal, view[0]);
    const auto plane =
        is_orthographic_ ? glm::dvec3(normal.x, normal.y, 2 * normal.z - offset) / normal.z : normal / offset;
    const auto slope = glm::dvec2(plane) * pixel_;
    polygon.nearness = {slope, plane.z - glm::dot(slope, center_)};
    return polygon;
  }

  [[nodiscard]] std::optional<Polygon> polygon_of(const Line& line) const {
    auto from = to_view(line.ends[0]), to = to_view(line.ends[1]);
    if (!is_seen(from) && !is_seen(to)) return std::nullopt;
    if (!is_seen(from) || !is_seen(to)) (is_seen(from) ? to : from) = on_near_plane(from, to);
    const auto a = to_pixel(from), b = to_pixel(to);
    const int along = std::abs(b.x - a.x) > std::abs(b.y - a.y) ? 0 : 1;
    glm::dvec2 across(0);
    across[1 - along] = line.width / 2;
    glm::dvec3 nearness(0);
    nearness[along] = (nearness_of(to) - nearness_of(from)) / (b[along] - a[along]);
    nearness.z = nearness_of(from) - nearness[along] * a[along] + kLineLift * pixel_;
    return Polygon{{a - across, a + across, b + across, b - across}, nearness, line.color, line.is_dashed ? along : -1};
  }

 private:
  [[nodiscard]] glm::dvec3 to_view(const glm::dvec3& point) const { return to_view_ * (point - eye_); }
  [[nodiscard]] bool is_seen(const glm::dvec3& view) const { return is_orthographic_ || view.z >= kNearPlane; }
  [[nodiscard]] double nearness_of(const glm::dvec3& view) const { return is_orthographic_ ? 2 - view.z : 1 / view.z; }
  [[nodiscard]] glm::dvec2 to_pixel(const glm::dvec3& view) const {
    return center_ + glm::dvec2(view) / (is_orthographic_ ? pixel_ : pixel_ * view.z);
  }
  /// The same for both faces of an edge.
  static glm::dvec3 on_near_plane(glm::dvec3 a, glm::dvec3 b) {
    if (a.z > b.z) std::swap(a, b);
    return glm::mix(a, b, (kNearPlane - a.z) / (b.z - a.z));
  }

  glm::dvec3 eye_;
  bool is_orthographic_;
  glm::dvec2 center_;
  double pixel_;  ///< Its size at the target.
  glm::dmat3 to_view_{1};
};

/// Where a row crosses the polygon. Both faces of an edge get the same crossing, so no pixel is missed or drawn twice.
glm::dvec2 span_at(const Polygon& polygon, double y) {
  glm::dvec2 span(HUGE_VAL, -HUGE_VAL);
  for (size_t i = 0; i < 4; ++i) {
    auto top = polygon.corners[i], bottom = polygon.corners[(i + 1) % 4];
    if (top.y > bottom.y) std::swap(top, bottom);
    if (y < top.y || y >= bottom.y) continue;
    const double x = top.x + (y - top.y) / (bottom.y - top.y) * (bottom.x - top.x);
    span = {std::min(span.x, x), std::max(span.y, x)};
  }
  return span;
}

void fill_row(const Polygon& polygon, int row, std::span<Color> colors, std::span<float> depths) {
  const auto span = span_at(polygon, row + 0.5);
  const int width = static_cast<int>(colors.size());
  const int first = pixel_from(span.x, width), end = pixel_from(span.y, width);
  const double start = glm::dot(polygon.nearness, {0.5, row + 0.5, 1}), step = polygon.nearness.x;
  const auto color = polygon.color;
  const bool is_dashed = polygon.dash_axis >= 0;
  for (int x = first; x < end; ++x) {
    const auto nearness = static_cast<float>(start + step * x);
    if (nearness < depths[x] - kFlushNearness) continue;
    if (is_dashed && (polygon.dash_axis == 0 ? x : row) / kDashPixels % 2 == 1) continue;
    if (color.a == 255) {
      depths[x] = std::max(depths[x], nearness);
      colors[x] = color;
    } else {
      const int alpha = color.a;
      colors[x] = Color((glm::ivec3(color) * alpha + glm::ivec3(colors[x]) * (255 - alpha) + 127) / 255, 255);
    }
  }
}

struct PlacedPolygon {
  Polygon polygon;
  int first_row, end_row;
};

/// Those that may cover a pixel's center.
void place(const std::optional<Polygon>& polygon, Size size, std::vector<PlacedPolygon>& placed) {
  if (!polygon || !std::isfinite(glm::dot(polygon->nearness, glm::dvec3(1)))) return;
  const auto& [a, b, c, d] = polygon->corners;
  const auto low = glm::min(glm::min(a, b), glm::min(c, d)), high = glm::max(glm::max(a, b), glm::max(c, d));
  const int first = pixel_from(low.y, size.height), end = pixel_from(high.y, size.height);
  if (first < end && pixel_from(low.x, size.width) < pixel_from(high.x, size.width))
    placed.push_back({*polygon, first, end});
}

}  // namespace

Picture rasterize(std::span<const Face> faces, std::span<const Line> lines, const Camera& camera, Size size,
                  Color background) {
  const Projection projection(camera, size);
  std::vector<PlacedPolygon> placed;
  for (const auto& face : faces) place(projection.polygon_of(face), size, placed);
  for (const auto& line : lines) place(projection.polygon_of(line), size, placed);
  std::vector<std::vector<const PlacedPolygon*>> bands((size.height + kBandRows - 1) / kBandRows);
  for (const auto& each : placed) {
    for (int band = each.first_row / kBandRows; band * kBandRows < each.end_row; ++band) bands[band].push_back(&each);
  }

  const size_t width = size.width;
  Picture picture{.size = size, .pixels = std::vector<std::uint8_t>(sizeof(Color) * width * size.height)};
  tbb::parallel_for(0, static_cast<int>(bands.size()), [&](int band) {
    const int top = band * kBandRows, bottom = std::min(top + kBandRows, size.height);
    std::vector<Color> colors(width * (bottom - top), background);
    std::vector<float> depths(colors.size(), -HUGE_VALF);
    for (const auto* each : bands[band]) {
      for (int row = std::max(top, each->first_row); row < std::min(bottom, each->end_row); ++row) {
        const size_t start = width * (row - top);
        fill_row(each->polygon, row, std::span(colors).subspan(start, width), std::span(depths).subspan(start, width));
      }
    }
    std::memcpy(&picture.pixels[sizeof(Color) * width * top], colors.data(), sizeof(Color) * colors.size());
  });
  return picture;
}

}  // namespace kerf::raster
