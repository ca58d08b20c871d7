#include "scene/section.hpp"

namespace kerf {
namespace {

const Material kCap{.color = {0.05F, 0.30F, 0.62F}, .specular = 0};

/// The same cut, in the frame that `transform` leads out of.
Cut within(const glm::dmat4& transform, const Cut& cut) {
  const auto plane = glm::dvec4(cut.normal, -cut.offset) * transform;
  const double length = glm::length(glm::dvec3(plane));
  return {glm::dvec3(plane) / length, -plane.w / length};
}

/// A point on the edge from one corner of a mesh to another.
struct Blend {
  size_t from, to;
  float share = 0;

  template <class Value>
  void append(const std::vector<Value>& values, std::vector<Value>& blended) const {
    if (!values.empty()) blended.push_back(glm::mix(values[from], values[to], share));
  }
};

/// What is left of the triangle that starts at that corner: none, three or four points.
std::vector<Blend> trimmed_triangle(const Mesh& mesh, size_t first, const Cut& cut) {
  std::vector<Blend> outline;
  for (size_t a = first; a < first + 3; ++a) {
    const size_t b = first + (a + 1) % 3;
    const double here = cut.height_of(mesh.corners[a]);
    const double there = cut.height_of(mesh.corners[b]);
    if (here <= 0) outline.push_back({a, a});
    // Always from the end that stays, so that the two triangles at an edge agree.
    if (here <= 0 && there > 0) outline.push_back({a, b, static_cast<float>(here / (here - there))});
    if (here > 0 && there <= 0) outline.push_back({b, a, static_cast<float>(there / (there - here))});
  }
  return outline;
}

SharedMesh trimmed(const Mesh& mesh, const Cut& cut) {
  auto rest = std::make_shared<Mesh>(Mesh{.source = mesh.source});
  for (size_t first = 0; first < mesh.corners.size(); first += 3) {
    const auto outline = trimmed_triangle(mesh, first, cut);
    for (size_t i = 2; i < outline.size(); ++i) {
      for (const auto& point : {outline[0], outline[i - 1], outline[i]}) {
        point.append(mesh.corners, rest->corners);
        point.append(mesh.normals, rest->normals);
        point.append(mesh.places, rest->places);
        point.append(mesh.colors, rest->colors);
        rest->bounds.add(glm::dvec3(rest->corners.back()));
      }
    }
  }
  return rest;
}

struct Saw {
  MaterialId cap;
  bool left_one_open = false;

  /// Null if nothing is left. The cut is in the parent's frame.
  SharedNode through(const SharedNode& node, const Cut& cut) {
    if (!node->is(Combine::group) || node->spin) return through_object(node, cut);
    const auto rest = std::make_shared<Node>(*node);
    for (auto& child : rest->children) child = through(child, within(node->transform, cut));
    std::erase(rest->children, nullptr);
    return rest;
  }

  [[gnu::noinline]] SharedNode through_object(const SharedNode& node, const Cut& cut) {
    const auto bounds = subject_bounds(*node);
    if (bounds.empty()) return node;
    const double reach = glm::dot(glm::abs(cut.normal), bounds.size()) / 2;
    if (cut.height_of(bounds.center()) + reach <= 0) return node;
    if (cut.height_of(bounds.center()) - reach >= 0) return nullptr;

    if (const auto* mesh = std::get_if<SharedMesh>(&node->shape); mesh != nullptr && !is_closed(**mesh)) {
      left_one_open = true;
      Node rest = *node;
      rest.shape = trimmed(**mesh, within(node->transform, cut));
      return std::get<SharedMesh>(rest.shape)->corners.empty() ? nullptr : share(rest);
    }
    // A plane is solid below its z.
    const auto axes = axes_of({.eye = cut.normal, .target = glm::dvec3(0)});
    const glm::dmat4 frame(glm::dvec4(axes.up, 0), glm::dvec4(axes.right, 0), glm::dvec4(-cut.normal, 0),
                           glm::dvec4(cut.offset * cut.normal, 1));
    return share({.shape = Combine::subtract,
                  .children = {node, share({.shape = Plane{}, .transform = frame, .material = cap})}});
  }
};

}  // namespace

Cut cut_facing(const Camera& camera, int axis, const Bounds& subject, std::optional<double> at) {
  const double place = at.value_or(subject.empty() ? 0 : subject.center()[axis]);
  const double side = camera.eye[axis] < place ? -1 : 1;
  return {side * glm::dmat3(1)[axis], side * place};
}

void cut_open(Scene& scene, const Cut& cut) {
  Saw saw{scene.add_material(kCap)};
  scene.root = *saw.through(share(scene.root), cut);
  const auto& subject = scene.subject;
  if (subject.finite() && cut.height_of(subject.center()) > glm::dot(glm::abs(cut.normal), subject.size()) / 2)
    scene.warnings.emplace_back("the section takes everything away");
  if (saw.left_one_open) scene.warnings.emplace_back("a mesh that is not closed has no inside, so its cut has no cap");
}

}  // namespace kerf
