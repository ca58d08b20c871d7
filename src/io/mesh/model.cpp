#include "io/mesh/model.hpp"

#include <algorithm>

#include "io/mesh/amf.hpp"
#include "io/mesh/gltf/reader.hpp"
#include "io/mesh/obj/reader.hpp"
#include "io/mesh/off.hpp"
#include "io/mesh/ply/reader.hpp"
#include "io/mesh/stl.hpp"
#include "io/mesh/threemf/reader.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf::meshes {
namespace {

struct MeshFormat {
  std::string_view extension;
  NodePtr (*read)(const Source&);
  bool has_y_up;
};

constexpr auto kMeshFormats = std::to_array<MeshFormat>({{".3mf", read_3mf, false},
                                                         {".amf", read_amf, false},
                                                         {".glb", read_gltf, true},
                                                         {".gltf", read_gltf, true},
                                                         {".obj", read_obj, true},
                                                         {".off", read_off, false},
                                                         {".ply", read_ply, false},
                                                         {".stl", read_stl, false}});

const MeshFormat* format_of(std::string_view extension) {
  const auto* found = std::ranges::find(kMeshFormats, extension, &MeshFormat::extension);
  return found == kMeshFormats.end() ? nullptr : found;
}

}  // namespace

bool is_mesh_extension(std::string_view extension) { return format_of(extension) != nullptr; }

bool has_y_up(std::string_view extension) { return is_mesh_extension(extension) && format_of(extension)->has_y_up; }

NodePtr read_model(const std::filesystem::path& file, const LoadOptions& options, Scene& scene) {
  const MeshFormat* format = format_of(extension_of(file));
  if (format == nullptr) fail("{}: kerf does not read meshes of this format", file.string());
  require_readable(file);
  if (is_empty(file)) fail("{}: the file is empty", file.string());
  // A side file that cannot be read is a warning, but one that the caller refuses ends the load.
  std::exception_ptr refusal;
  auto watched = options;
  watched.on_file = [&](const std::filesystem::path& other) {
    try {
      if (options.on_file) options.on_file(other);
    } catch (const Error&) {
      refusal = std::current_exception();
    }
  };
  auto model = format->read({file, watched, scene});
  if (refusal) std::rethrow_exception(refusal);
  throw_if_stopped(options.stop);
  return model;
}

}  // namespace kerf::meshes
