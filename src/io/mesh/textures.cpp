#include "io/mesh/textures.hpp"

#include <assimp/GltfMaterial.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/image/images.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf::meshes {
namespace {

constexpr int kGltfNearest = 9728;

std::string unescaped(std::string uri) {
  for (size_t at = uri.find('%'); at != std::string::npos && at + 2 < uri.size(); at = uri.find('%', at + 1)) {
    unsigned char byte = 0;
    const char* digits = &uri[at + 1];
    if (std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) uri.replace(at, 3, 1, static_cast<char>(byte));
  }
  return uri;
}

Texture::Wrap wrap_of(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Mirror) return Texture::Wrap::mirror;
  return mode == aiTextureMapMode_Wrap ? Texture::Wrap::repeat : Texture::Wrap::clamp;
}

/// Assimp restates glTF's transform as one about the middle of an image whose V runs upwards. This undoes that.
glm::mat3x2 gltf_transform(const aiUVTransform& source_value) {
  const float c = std::cos(source_value.mRotation);
  const float s = -std::sin(source_value.mRotation);
  const auto [x, y] = source_value.mScaling;
  return {
      {c * x, -s * x},
      {s * y, c * y},
      {source_value.mTranslation.x - x * (1 + s - c) / 2, 1 - y + y * (s + c - 1) / 2 - source_value.mTranslation.y}};
}

}  // namespace

Texture TextureReader::read(const aiMaterial& material, aiTextureType type, int channel) {
  aiString name;
  unsigned set = 0;
  std::array<aiTextureMapMode, 3> wrap{};
  if (material.GetTexture(type, 0, &name, nullptr, &set, nullptr, nullptr, wrap.data()) != AI_SUCCESS) return {};
  if (set > 1) {
    source_.warn(fmt::format("texture \"{}\" is not drawn: only two sets of coordinates are kept", name.C_Str()));
    return {};
  }
  Texture texture{
      bitmap_named(name.C_Str()), channel, static_cast<int>(set), glm::mat3x2(1), {wrap_of(wrap[0]), wrap_of(wrap[1])}};
  if (aiUVTransform source_value;
      source_.is_gltf() && material.Get(AI_MATKEY_UVTRANSFORM(type, 0), source_value) == AI_SUCCESS) {
    texture.transform = gltf_transform(source_value);
  }
  int filter = 0;
  material.Get(AI_MATKEY_GLTF_MAPPINGFILTER_MAG(type, 0), filter);
  texture.nearest = filter == kGltfNearest;
  return texture;
}

std::shared_ptr<const Bitmap> TextureReader::bitmap_named(const std::string& name) {
  const auto [known, is_new] = bitmaps_.try_emplace(name);
  if (!is_new) return known->second;
  // A height of zero means that the width counts the bytes of a file.
  const aiTexture* inner = imported_.GetEmbeddedTexture(name.c_str());
  const bool is_embedded = inner != nullptr && inner->mHeight == 0;
  if (!is_embedded && source_.options.on_file) source_.options.on_file(path_of(name));
  throw_if_stopped(source_.options.stop);
  try {
    known->second = std::make_shared<Bitmap>(
        is_embedded ? decode_bitmap({reinterpret_cast<const char*>(inner->pcData), inner->mWidth})
                    : decode_bitmap(read_file(path_of(name), std::numeric_limits<int>::max())));
  } catch (const Error& error) {
    source_.warn(fmt::format("texture \"{}\" is not drawn: {}", name, error.what()));
  }
  return known->second;
}

/// Files often name a texture by its path on the Windows machine that wrote them, and are sent with it beside them.
std::filesystem::path TextureReader::path_of(const std::string& name) const {
  auto text = source_.is_gltf() ? unescaped(name) : name;
  std::ranges::replace(text, '\\', '/');
  const auto source_value = source_.file.parent_path() / text;
  const auto beside = source_.file.parent_path() / source_value.filename();
  std::error_code unreadable;
  return !exists(source_value, unreadable) && exists(beside, unreadable) ? beside : source_value;
}

}  // namespace kerf::meshes
