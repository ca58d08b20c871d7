#include "io/mesh/threemf/painting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "scene/limits.hpp"

namespace kerf::meshes {

void PaintSubdivider::decode(pugi::xml_node triangle, const Corners& corners, std::vector<PaintedTriangle>& leaves) {
  triangle_ = triangle;
  digits_ = triangle.attribute("slic3rpe:mmu_segmentation").value();
  is_prusa_ = !digits_.empty();
  if (!is_prusa_) digits_ = triangle.attribute("paint_color").value();
  if (digits_.empty()) return leaves.push_back({corners});
  decode_node(corners, 0, leaves);
}

void PaintSubdivider::decode_node(const Corners& corners, int depth, std::vector<PaintedTriangle>& leaves) {
  constexpr int kDeepest = 100;
  if (depth > kDeepest) xml_.fail_at(triangle_, fmt::format("its paint is subdivided more than {} times", kDeepest));
  const unsigned digit = take_digit();
  const unsigned halved_sides = digit & 3;
  const unsigned high = digit >> 2;
  if (halved_sides == 0) return leaves.push_back({corners, high < 3 ? high : take_large_filament_number()});

  const auto [a, b, c] = Corners{corners.at(high % 3), corners.at((high + 1) % 3), corners.at((high + 2) % 3)};
  const auto ab = halved_sides > 1 ? halve(a, b) : 0;
  const auto bc = halved_sides != 2 ? halve(b, c) : 0;
  const auto ca = halved_sides > 1 ? halve(c, a) : 0;
  using Children = std::array<Corners, 4>;
  const auto children = halved_sides == 1   ? Children{{{a, b, bc}, {bc, c, a}}}
                        : halved_sides == 2 ? Children{{{a, ab, ca}, {ab, b, ca}, {b, c, ca}}}
                                            : Children{{{a, ab, ca}, {ab, b, bc}, {bc, c, ca}, {ab, bc, ca}}};
  for (size_t i = halved_sides + 1; i-- > 0;) decode_node(children.at(i), depth + 1, leaves);
}

unsigned PaintSubdivider::take_digit() {
  if (digits_.empty()) xml_.fail_at(triangle_, "its paint is cut short");
  unsigned digit = 0;
  if (std::from_chars(&digits_.back(), &digits_.back() + 1, digit, 16).ec != std::errc())
    xml_.fail_at(triangle_, "its paint is not in hexadecimal digits");
  digits_.remove_suffix(1);
  return digit;
}

/// The slicers agree up to filament 16.
size_t PaintSubdivider::take_large_filament_number() {
  size_t number = 3;
  unsigned digit = take_digit();
  if (is_prusa_ && digit == 14) {
    const size_t low = take_digit();
    return 17 + low + size_t{16} * take_digit();
  }
  for (; !is_prusa_ && digit == 15; digit = take_digit()) number += 15;
  return number + digit;
}

std::uint32_t PaintSubdivider::halve(std::uint32_t a, std::uint32_t b) {
  const auto [found, is_new] = midpoints_.try_emplace(std::minmax(a, b), static_cast<std::uint32_t>(vertices_.size()));
  if (is_new) vertices_.push_back((vertices_[a] + vertices_[b]) / 2.0);
  return found->second;
}

void PaintSubdivider::close_t_junctions(const Corners& leaf, std::vector<Corners>& pieces) {
  for (size_t i = 0; i < 3 && !midpoints_.empty(); ++i) {
    const auto [a, b, c] = Corners{leaf.at(i), leaf.at((i + 1) % 3), leaf.at((i + 2) % 3)};
    const auto midpoint = midpoints_.find(std::minmax(a, b));
    if (midpoint == midpoints_.end()) continue;
    if (++splits_ > limits::kTriangles)
      xml_.fail_at(triangle_.parent(), fmt::format("its paint makes more than {} triangles", limits::kTriangles));
    close_t_junctions({a, midpoint->second, c}, pieces);
    return close_t_junctions({midpoint->second, b, c}, pieces);
  }
  pieces.push_back(leaf);
}

}  // namespace kerf::meshes
