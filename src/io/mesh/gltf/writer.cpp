#include <glm/gtc/color_space.hpp>
#include <nlohmann/json.hpp>

#include "io/mesh/writers.hpp"
#include "util/files.hpp"

namespace kerf::meshes {
namespace {

/// A document and its one buffer.
class GlbWriter {
 public:
  explicit GlbWriter(const std::string& name) {
    const double half = std::sqrt(0.5);
    json_ = {{"asset", {{"version", "2.0"}, {"generator", "kerf " KERF_VERSION}}},
             {"scene", 0},
             {"scenes", Json::array({Json{{"nodes", Json::array({0})}}})}};
    json_["nodes"].push_back({{"name", name}, {"rotation", {-half, 0, 0, half}}, {"scale", {0.001, 0.001, 0.001}}});
  }

  void add(const ColorVolume& volume) {
    constexpr int kFloat = 5126;
    constexpr int kUnsigned = 5125;
    const auto& [vertices, triangles] = volume.mesh.surface;
    const size_t index = json_["meshes"].size();
    const auto [low, high] = solid::bounds_of(volume.mesh.surface);
    const size_t positions = add_accessor(std::vector<glm::vec3>(vertices.begin(), vertices.end()), true,
                                          {{"componentType", kFloat},
                                           {"type", "VEC3"},
                                           {"count", vertices.size()},
                                           {"min", {low.x, low.y, low.z}},
                                           {"max", {high.x, high.y, high.z}}});
    const size_t indices = add_accessor(
        triangles, false, {{"componentType", kUnsigned}, {"type", "SCALAR"}, {"count", 3 * triangles.size()}});
    const Json primitive{{"attributes", {{"POSITION", positions}}}, {"indices", indices}, {"material", index}};
    json_["meshes"].push_back({{"name", volume.name}, {"primitives", Json::array({primitive})}});
    const auto color = glm::convertSRGBToLinear(glm::dvec3(volume.color) / 255.0);
    json_["materials"].push_back(
        {{"name", volume.name},
         {"pbrMetallicRoughness",
          {{"baseColorFactor", {color.r, color.g, color.b, 1}}, {"metallicFactor", 0}, {"roughnessFactor", 0.4}}}});
    const auto& origin = volume.mesh.origin;
    json_["nodes"][0]["children"].push_back(index + 1);
    json_["nodes"].push_back({{"name", volume.name}, {"mesh", index}, {"translation", {origin.x, origin.y, origin.z}}});
  }

  std::string finish() {
    json_["buffers"].push_back({{"byteLength", buffer_.size()}});
    auto text = json_.dump(-1, ' ', false, Json::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto size_of = [](size_t size) { return static_cast<std::uint32_t>(size); };
    std::string bytes = "glTF";
    append_bytes(bytes, std::uint32_t{2}, size_of(28 + text.size() + buffer_.size()), size_of(text.size()));
    bytes += "JSON" + text;
    append_bytes(bytes, size_of(buffer_.size()), std::array{'B', 'I', 'N', '\0'});
    return bytes + buffer_;
  }

 private:
  using Json = nlohmann::ordered_json;

  template <class T>
  size_t add_accessor(const std::vector<T>& items, bool are_vertices, Json accessor) {
    constexpr int kArrayBuffer = 34962;
    accessor["bufferView"] = json_["bufferViews"].size();
    json_["bufferViews"].push_back({{"buffer", 0},
                                    {"byteOffset", buffer_.size()},
                                    {"byteLength", items.size() * sizeof(T)},
                                    {"target", kArrayBuffer + (are_vertices ? 0 : 1)}});
    buffer_.append(bytes_of<T>(items));
    json_["accessors"].push_back(std::move(accessor));
    return json_["accessors"].size() - 1;
  }

  Json json_;
  std::string buffer_;
};

}  // namespace

std::string write_glb(const std::string& name, std::span<const ColorVolume> volumes) {
  GlbWriter writer(name);
  for (const auto& volume : volumes) writer.add(volume);
  return writer.finish();
}

}  // namespace kerf::meshes
