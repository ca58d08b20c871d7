#include "io/scad/polyhedron.hpp"

#include <algorithm>

#include "util/fail.hpp"

namespace kerf::scad {
namespace {

/// Triangulates a polygon by ear clipping.
class EarClipper {
 public:
  explicit EarClipper(std::vector<glm::dvec3> corners) : corners_(std::move(corners)) {
    for (size_t i = 0; i < corners_.size(); ++i) normal_ += glm::cross(at(i) - at(0), at(i + 1) - at(0));
  }

  void clip_into(Mesh& mesh, const std::stop_token& stop) {
    for (size_t ear = 0; corners_.size() >= 3; ear %= corners_.size()) {
      throw_if_stopped(stop);
      ear = corners_.size() == 4 ? best_of_four() : next_ear(ear);
      for (size_t i = 0; i < 3; ++i) mesh.bounds.add(mesh.corners.emplace_back(at(ear + i)));
      corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>((ear + 1) % corners_.size()));
    }
  }

 private:
  [[nodiscard]] const glm::dvec3& at(size_t i) const { return corners_[i % corners_.size()]; }

  [[nodiscard]] double turn(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) const {
    return glm::dot(glm::cross(b - a, c - a), normal_);
  }

  [[nodiscard]] bool is_ear(size_t first) const {
    const auto& a = at(first);
    const auto& b = at(first + 1);
    const auto& c = at(first + 2);
    return turn(a, b, c) > 0 && std::ranges::none_of(corners_, [&](const glm::dvec3& p) {
             return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
           });
  }

  /// A face that has no ear is degenerate. Any cut then keeps the mesh closed.
  [[nodiscard]] size_t next_ear(size_t from) const {
    for (size_t i = 0; i < corners_.size(); ++i) {
      if (is_ear(from + i)) return from + i;
    }
    return from;
  }

  /// The diagonal matters if the four corners are not in a plane. Like OpenSCAD, this takes Delaunay's: the one whose
  /// opposite angles sum to no more than half a turn.
  [[nodiscard]] size_t best_of_four() const {
    const auto cosine_at = [&](size_t i) {
      return glm::dot(glm::normalize(at(i + 3) - at(i)), glm::normalize(at(i + 1) - at(i)));
    };
    return next_ear(cosine_at(1) + cosine_at(3) >= cosine_at(0) + cosine_at(2) ? 0 : 1);
  }

  std::vector<glm::dvec3> corners_;
  glm::dvec3 normal_{0};
};

}  // namespace

void add_face(std::vector<glm::dvec3> corners, Mesh& mesh, const std::stop_token& stop) {
  std::ranges::reverse(corners);
  EarClipper(std::move(corners)).clip_into(mesh, stop);
}

}  // namespace kerf::scad
