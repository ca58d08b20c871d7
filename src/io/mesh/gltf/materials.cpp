#include "io/mesh/gltf/materials.hpp"

#include <algorithm>

#include "util/fail.hpp"

namespace kerf::meshes {
namespace {

constexpr auto kLargestFactor = static_cast<float>(limits::kMagnitude);

float factor_in(const JsonValue& object, const char* key, float otherwise, float most = 1) {
  return static_cast<float>(std::clamp<double>(any_number(object, key, otherwise), 0, most));
}

/// Of three numbers or four.
glm::vec4 color_in(const JsonValue& object, const char* key, float otherwise, float most = 1) {
  glm::vec4 color(glm::vec3(otherwise), 1);
  const auto items = list_of(object, key);
  for (int i = 0; i < std::min<int>(4, static_cast<int>(items.size())); ++i)
    color[i] = static_cast<float>(std::clamp<double>(any_number(items[i]), 0, most));
  return color;
}

void apply_sampler(const JsonValue& sampler, Texture& map) {
  constexpr size_t kNearest = 9728;
  constexpr size_t kClampToEdge = 33071;
  constexpr size_t kMirroredRepeat = 33648;
  const auto wrap_of = [&](const char* key) {
    const size_t mode = whole_number(sampler, key, 0);
    return mode == kClampToEdge      ? Texture::Wrap::clamp
           : mode == kMirroredRepeat ? Texture::Wrap::mirror
                                     : Texture::Wrap::repeat;
  };
  map.wrap = {wrap_of("wrapS"), wrap_of("wrapT")};
  map.nearest = whole_number(sampler, "magFilter", 0) == kNearest;
}

glm::mat3x2 uv_transform_of(const JsonValue& transform) {
  const auto scale = numbers_of(transform, "scale", glm::dvec2(1));
  const double angle = any_number(transform, "rotation", 0);
  return {scale.x * glm::dvec2(std::cos(angle), -std::sin(angle)),
          scale.y * glm::dvec2(std::sin(angle), std::cos(angle)), numbers_of(transform, "offset", glm::dvec2(0))};
}

}  // namespace

class GltfMaterials::Converter {
 public:
  Converter(GltfMaterials& owner, const JsonValue& json, std::string label)
      : owner_(owner), json_(json), label_(std::move(label)) {}

  GltfMaterial convert() {
    const auto phong = extension("pbrSpecularGlossiness");
    const auto pbr = json_.find("pbrMetallicRoughness");
    material_.metallic = material_.roughness = 1;
    if (phong) read_specular_glossiness(*phong);
    if (pbr && !phong) read_base_color(*pbr, "baseColorFactor", "baseColorTexture");
    if (extension("unlit")) {
      material_ = {
          .color = glm::vec3(0), .specular = 0, .alpha = material_.alpha, .emission = material_.color, .unlit = true};
      maps_ = {.alpha = maps_.alpha, .emission = maps_.color};
    } else {
      if (pbr && !phong) read_metallic_roughness(*pbr);
      read_emission();
      maps_.normal = normal_map(json_, "normalTexture", material_.normal_scale);
      read_transmission();
      read_layers();
      read_occlusion();
    }
    read_alpha();
    const auto double_sided = json_.find("doubleSided");
    material_.one_sided = !(double_sided && double_sided->boolean()) && (material_.thin || !material_.transmits());
    material_.set_maps(std::move(maps_));
    return {material_, uv_sets_, uses_alpha_};
  }

 private:
  [[nodiscard]] std::optional<JsonValue> extension(const std::string& name) const {
    return extension_in(json_, "KHR_materials_" + name);
  }

  void warn(std::string_view message) const { owner_.document_.source().warn(fmt::format("{}: {}", label_, message)); }

  Texture texture(const JsonValue& object, const char* key, int channel = 0) {
    const auto info = object.find(key);
    if (!info) return {};
    auto& document = owner_.document_;
    const JsonValue& entry = document.at("textures", (*info)["index"]);
    Texture map{.channel = channel};
    if (const auto sampler = entry.find("sampler")) apply_sampler(document.at("samplers", *sampler), map);
    size_t set = whole_number(*info, "texCoord", 0);
    if (const auto transform = extension_in(*info, "KHR_texture_transform")) {
      map.transform = uv_transform_of(*transform);
      set = whole_number(*transform, "texCoord", set);
    }
    const auto image = extension_in(entry, "EXT_texture_webp").value_or(entry).find("source");
    if (!image) warn(fmt::format("its {} is not drawn: it has no PNG, JPEG or WebP image", key));
    if (image) map.bitmap = owner_.bitmap_of(*image);
    if (!map.bitmap) return {};

    map.uv_set = static_cast<int>(std::ranges::find(uv_sets_, set) - uv_sets_.begin());
    if (map.uv_set > 1) {
      warn(fmt::format("its {} is not drawn: a material can use two sets of texture coordinates", key));
      return {};
    }
    if (map.uv_set == std::ssize(uv_sets_)) uv_sets_.push_back(set);
    return map;
  }

  Texture normal_map(const JsonValue& object, const char* key, float& scale) {
    if (const auto info = object.find(key))
      scale = static_cast<float>(std::clamp(any_number(*info, "scale", 1), -limits::kMagnitude, limits::kMagnitude));
    return texture(object, key);
  }

  void read_base_color(const JsonValue& object, const char* factor_key, const char* texture_key) {
    const auto color = color_in(object, factor_key, 1);
    material_.color = color;
    material_.alpha = color.a;
    maps_.color = maps_.alpha = texture(object, texture_key, Texture::kAlpha);
  }

  void read_metallic_roughness(const JsonValue& pbr) {
    material_.metallic = factor_in(pbr, "metallicFactor", 1);
    material_.roughness = factor_in(pbr, "roughnessFactor", 1);
    maps_.metallic = texture(pbr, "metallicRoughnessTexture", Texture::kBlue);
    maps_.roughness = texture(pbr, "metallicRoughnessTexture", Texture::kGreen);
  }

  /// A dielectric whose reflectance at normal incidence is the specular color, and not the 0.04 of the default index.
  void read_specular_glossiness(const JsonValue& phong) {
    read_base_color(phong, "diffuseFactor", "diffuseTexture");
    material_.metallic = 0;
    material_.specular_color = color_in(phong, "specularFactor", 1) / 0.04F;
    maps_.specular_color = maps_.roughness = texture(phong, "specularGlossinessTexture");
    const float glossiness = factor_in(phong, "glossinessFactor", 1);
    material_.roughness = maps_.roughness.bitmap ? 1 : 1 - glossiness;
    if (maps_.roughness.bitmap)
      maps_.roughness.bitmap = owner_.roughness_from_glossiness(*maps_.roughness.bitmap, glossiness);
  }

  void read_emission() {
    const auto stronger = extension("emissive_strength");
    const float strength = stronger ? factor_in(*stronger, "emissiveStrength", 1, kLargestFactor) : 1;
    material_.emission =
        glm::min(strength * glm::vec3(color_in(json_, "emissiveFactor", 0, kLargestFactor)), kLargestFactor);
    if (!material_.emits()) return;
    maps_.emission = texture(json_, "emissiveTexture");
    // Without its texture, the whole part would emit.
    if (json_.find("emissiveTexture") && !maps_.emission.bitmap) material_.emission = glm::vec3(0);
  }

  void read_transmission() {
    if (const auto ior = extension("ior")) {
      // Zero stands for infinity.
      const float index = factor_in(*ior, "ior", material_.ior, 10);
      material_.ior = index == 0 ? 10 : std::max(index, 1.0F);
    }
    if (const auto transmission = extension("transmission")) {
      material_.transmission = factor_in(*transmission, "transmissionFactor", 0);
      maps_.transmission = texture(*transmission, "transmissionTexture");
    }
    const auto volume = extension("volume");
    material_.thin = !volume || factor_in(*volume, "thicknessFactor", 0) == 0;
    if (material_.thin) return;
    const float distance = factor_in(*volume, "attenuationDistance", kLargestFactor, kLargestFactor);
    const auto left = glm::max(glm::vec3(color_in(*volume, "attenuationColor", 1)), 1e-6F);
    if (distance > 0) material_.medium.absorption = glm::min(-glm::log(left) / distance, kLargestFactor);
  }

  void read_layers() {
    if (const auto specular = extension("specular")) {
      material_.specular = factor_in(*specular, "specularFactor", 1);
      material_.specular_color = color_in(*specular, "specularColorFactor", 1, kLargestFactor);
      maps_.specular = texture(*specular, "specularTexture", Texture::kAlpha);
      maps_.specular_color = texture(*specular, "specularColorTexture");
    }
    if (const auto coat = extension("clearcoat")) {
      material_.clearcoat = factor_in(*coat, "clearcoatFactor", 0);
      material_.clearcoat_roughness = factor_in(*coat, "clearcoatRoughnessFactor", 0);
      maps_.clearcoat = texture(*coat, "clearcoatTexture");
      maps_.clearcoat_roughness = texture(*coat, "clearcoatRoughnessTexture", Texture::kGreen);
      maps_.clearcoat_normal = normal_map(*coat, "clearcoatNormalTexture", material_.clearcoat_normal_scale);
    }
    if (const auto sheen = extension("sheen")) {
      material_.sheen = color_in(*sheen, "sheenColorFactor", 0);
      material_.sheen_roughness = factor_in(*sheen, "sheenRoughnessFactor", 0);
      maps_.sheen = texture(*sheen, "sheenColorTexture");
      maps_.sheen_roughness = texture(*sheen, "sheenRoughnessTexture", Texture::kAlpha);
    }
  }

  /// It comes last, since it matters least if the sets of texture coordinates run out.
  void read_occlusion() {
    if (const auto info = json_.find("occlusionTexture"))
      material_.occlusion_strength = factor_in(*info, "strength", 1);
    maps_.occlusion = texture(json_, "occlusionTexture");
  }

  void read_alpha() {
    const auto stated = json_.find("alphaMode");
    const std::string mode = stated ? stated->string() : "OPAQUE";
    if (mode == "MASK") material_.alpha_cutoff = factor_in(json_, "alphaCutoff", 0.5F, kLargestFactor);
    uses_alpha_ = mode == "BLEND" || material_.alpha_cutoff > 0;
    if (!uses_alpha_) material_.alpha = 1;
    if (!uses_alpha_ || (maps_.alpha.bitmap && !maps_.alpha.bitmap->has_alpha())) maps_.alpha = {};
    // A cutoff above 1 hides the surface too.
    if (material_.alpha < material_.alpha_cutoff) material_.alpha = 0;
    if (material_.alpha == 0) warn("it is fully transparent");
  }

  GltfMaterials& owner_;
  const JsonValue& json_;
  std::string label_;
  Material material_;
  MaterialTextures maps_;
  std::vector<size_t> uv_sets_;
  bool uses_alpha_ = false;
};

const GltfMaterial& GltfMaterials::at(const JsonValue& reference) {
  const size_t index = document_.index("materials", reference);
  const auto [known, is_new] = materials_.try_emplace(index);
  if (!is_new) return known->second;
  const Source& source = document_.source();
  const JsonValue& json = document_.all("materials")[index];
  try {
    const auto name = name_in(json);
    known->second =
        Converter(*this, json, name.empty() ? fmt::format("material {}", index) : fmt::format("material \"{}\"", name))
            .convert();
  } catch (const Error& error) {
    throw_if_stopped(source.options.stop);
    source.warn_of(error, "the material is left out");
  }
  return known->second;
}

std::shared_ptr<const Bitmap> GltfMaterials::bitmap_of(const JsonValue& image_reference) {
  const size_t index = document_.index("images", image_reference);
  const auto [known, is_new] = bitmaps_.try_emplace(index);
  if (!is_new) return known->second;
  const JsonValue& image = document_.all("images")[index];
  const auto view = image.find("bufferView");
  const bool is_file = !view && !image["uri"].string().starts_with("data:");
  return known->second = document_.source().bitmap_from(
             is_file ? image["uri"].string() : fmt::format("image {}", index),
             [&] { return view ? std::string(document_.view(*view)) : document_.read_uri(image["uri"]); });
}

std::shared_ptr<const Bitmap> GltfMaterials::roughness_from_glossiness(const Bitmap& bitmap, float factor) {
  auto& known = roughnesses_[{&bitmap, factor}];
  if (known) return known;
  document_.count_unpacked(bitmap.texels.size() * sizeof bitmap.texels[0], document_.root()["materials"]);
  auto roughness = std::make_shared<Bitmap>(bitmap);
  for (auto& texel : roughness->texels) texel = glm::u8vec4(std::lround(255 - factor * static_cast<float>(texel.a)));
  return known = roughness;
}

}  // namespace kerf::meshes
