#include "io/mesh/gltf/primitives.hpp"

#include <algorithm>
#include <glm/gtc/matrix_inverse.hpp>

#include "io/mesh/gltf/accessors.hpp"
#include "util/fail.hpp"

namespace kerf::meshes {
namespace {

enum PrimitiveMode : size_t { kPoints, kLines, kLineLoop, kLineStrip, kTriangles, kTriangleStrip, kTriangleFan };

template <class Vector>
std::vector<Vector> as_vectors(const Floats& floats, size_t count) {
  std::vector<Vector> vectors(count);
  for (size_t i = 0; i < count; ++i) vectors[i] = floats(i);
  return vectors;
}

/// Leaves out the UVs if the primitive lacks the first of `uv_sets`.
Vertices read_gltf_vertices(const PrimitiveArrays& arrays, const std::vector<size_t>& uv_sets) {
  Vertices vertices;
  const auto positions = arrays.attribute("POSITION");
  const size_t count = positions.count();
  vertices.positions = as_vectors<glm::dvec3>(positions, count);
  if (arrays.has("NORMAL")) vertices.normals = as_vectors<glm::vec3>(arrays.attribute("NORMAL", count), count);
  if (arrays.has("COLOR_0")) {
    const auto colors = arrays.attribute("COLOR_0", count);
    for (size_t i = 0; i < count; ++i) vertices.colors.push_back(saturated(colors(i, glm::vec4(1))));
  }
  const auto name_of = [](size_t set) { return fmt::format("TEXCOORD_{}", set); };
  if (uv_sets.empty() || !arrays.has(name_of(uv_sets.front()))) return vertices;
  const auto first = arrays.attribute(name_of(uv_sets.front()), count);
  const auto second =
      uv_sets.size() > 1 && arrays.has(name_of(uv_sets[1])) ? arrays.attribute(name_of(uv_sets[1]), count) : first;
  for (size_t i = 0; i < count; ++i) vertices.uvs.emplace_back(glm::vec2(first(i)), glm::vec2(second(i)));
  return vertices;
}

void apply_morph_targets(GltfDocument& document, const JsonValue& primitive, const std::vector<float>& weights,
                         const std::vector<size_t>& uv_sets, Vertices& vertices) {
  const auto targets = list_of(primitive, "targets");
  for (size_t target = 0; target < std::min(targets.size(), weights.size()); ++target) {
    const auto displace = [&]<class Value>(const std::string& name, std::vector<Value>& values, int first = 0) {
      const auto reference = targets[target].find(name);
      if (!reference || weights[target] == 0 || values.empty()) return;
      const auto steps = read_accessor(document, *reference, values.size());
      for (size_t i = 0; i < values.size(); ++i)
        values[i] += Value(weights[target] * (first == 0 ? steps(i) : glm::vec4(0, 0, glm::vec2(steps(i)))));
    };
    displace("POSITION", vertices.positions);
    displace("NORMAL", vertices.normals);
    displace("COLOR_0", vertices.colors);
    for (size_t i = 0; i < uv_sets.size(); ++i)
      displace(fmt::format("TEXCOORD_{}", uv_sets[i]), vertices.uvs, static_cast<int>(2 * i));
  }
  for (auto& color : vertices.colors) color = saturated(color);
}

/// Linear blend skinning.
void apply_skin(const JsonValue& primitive, const PrimitiveArrays& arrays, const std::vector<glm::dmat4>& joints,
                Vertices& vertices) {
  const size_t count = vertices.positions.size();
  std::vector<std::pair<Floats, Floats>> sets;
  while (arrays.has(fmt::format("JOINTS_{}", sets.size()))) {
    sets.emplace_back(arrays.attribute(fmt::format("JOINTS_{}", sets.size()), count),
                      arrays.attribute(fmt::format("WEIGHTS_{}", sets.size()), count));
  }
  for (size_t vertex = 0; vertex < count; ++vertex) {
    glm::dmat4 blend(0);
    for (const auto& [indices, weights] : sets) {
      for (int k = 0; k < 4; ++k) {
        const double joint = indices(vertex)[k];
        const double weight = weights(vertex)[k];
        if (!(weight > 0)) continue;
        if (!(joint >= 0 && joint < static_cast<double>(joints.size())))
          primitive.fail(fmt::format("vertex {} names joint {}, but its skin has {}", vertex, joint, joints.size()));
        blend += weight * joints[static_cast<size_t>(joint)];
      }
    }
    // The corner of an affine matrix is 1, so this is the sum of the weights.
    if (!(blend[3][3] > 0)) continue;
    vertices.positions[vertex] = blend * glm::dvec4(vertices.positions[vertex], 1) / blend[3][3];
    if (!vertices.normals.empty())
      vertices.normals[vertex] = glm::inverseTranspose(glm::dmat3(blend)) * glm::dvec3(vertices.normals[vertex]);
  }
}

}  // namespace

NodePtr PrimitiveReader::read(const JsonValue& primitive, const Pose& pose, const std::string& name) {
  const PrimitiveArrays arrays(document_, primitive);
  const size_t mode = arrays.is_compressed() ? kTriangles : whole_number(primitive, "mode", kTriangles);
  if (mode > kTriangleFan) primitive["mode"].fail("unknown mode");
  if (!arrays.has("POSITION")) {
    document_.source().warn(fmt::format("mesh \"{}\" has a primitive with no positions", name));
    return make_node({.shape = builder_.new_mesh()});
  }
  const auto reference = mode >= kTriangles ? primitive.find("material") : std::nullopt;
  const GltfMaterial* stated = reference ? &materials_.at(*reference) : nullptr;
  const auto uv_sets = stated != nullptr ? stated->uv_sets : std::vector<size_t>();
  auto vertices = read_gltf_vertices(arrays, uv_sets);
  const auto indices = arrays.indices(vertices.positions.size());
  if (mode < kTriangles) {
    builder_.skip_points_or_lines(mode == kLines ? indices.size() / 2 : indices.size());
    return make_node({.shape = builder_.new_mesh()});
  }
  if (uv_sets.size() > 1 && !vertices.uvs.empty() && !arrays.has(fmt::format("TEXCOORD_{}", uv_sets[1])))
    document_.source().warn(fmt::format("mesh \"{}\" has no TEXCOORD_{}, so another set is used", name, uv_sets[1]));
  apply_morph_targets(document_, primitive, pose.morph_weights, uv_sets, vertices);
  if (!pose.joints.empty()) apply_skin(primitive, arrays, pose.joints, vertices);
  const auto mesh = builder_.new_mesh(mode == kTriangles ? indices.size() / 3 : indices.size());
  add_triangles(*mesh, vertices, indices, mode, name);
  return make_node({.shape = mesh, .material = material_for(stated, vertices, name), .name = name});
}

void PrimitiveReader::add_triangles(Mesh& mesh, const Vertices& vertices, const std::vector<std::uint32_t>& indices,
                                    size_t mode, const std::string& name) {
  size_t dropped = mode == kTriangles && indices.size() % 3 != 0 ? 1 : 0;
  for (size_t i = 0; i + 2 < indices.size(); i += mode == kTriangles ? 3 : 1) {
    Corners corners{indices[mode == kTriangleFan ? 0 : i], indices[i + 1], indices[i + 2]};
    if (mode == kTriangleStrip && i % 2 == 1) std::swap(corners[1], corners[2]);
    if (std::ranges::max(corners) < vertices.positions.size()) {
      builder_.add_triangle(mesh, vertices, corners);
    } else {
      ++dropped;
    }
  }
  if (dropped > 0)
    document_.source().warn(fmt::format("mesh \"{}\": {} triangles lack a vertex, and are not drawn", name, dropped));
}

std::optional<MaterialId> PrimitiveReader::material_for(const GltfMaterial* stated, const Vertices& vertices,
                                                        const std::string& name) {
  if (stated == nullptr && vertices.colors.empty()) return std::nullopt;
  auto material = stated != nullptr ? stated->material : Material{};
  if (material.maps && vertices.uvs.empty()) {
    document_.source().warn(fmt::format("mesh \"{}\" has no texture coordinates, so its textures are not drawn", name));
    if (material.maps->emission.bitmap && !material.unlit) material.emission = glm::vec3(0);
    material.maps = nullptr;
  }
  material.vertex_colors = !vertices.colors.empty();
  material.vertex_alpha = stated != nullptr && stated->uses_alpha &&
                          std::ranges::any_of(vertices.colors, [](const glm::vec4& color) { return color.a < 1; });
  const auto [known, is_new] =
      material_ids_.try_emplace({stated, {!vertices.uvs.empty(), material.vertex_colors, material.vertex_alpha}});
  if (is_new) known->second = document_.source().scene.add_material(material);
  return known->second;
}

}  // namespace kerf::meshes
