#include "io/mesh/obj/material_library.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "io/mesh/obj/statements.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"
#include "util/text.hpp"

namespace kerf::meshes {
namespace {

/// A name may hold a "#", as 3ds Max's "Material #25" does, so only one that stands alone starts a comment.
std::string without_comment(std::string_view text) {
  const size_t comment = std::min(text.find(" # "), text.find("\t# "));
  return std::string(TextScanner("", text.substr(0, comment)).rest_of_line());
}

/// Reads up to three numbers, and leaves the other components as they are. Returns how many.
int read_up_to_three(TextScanner& text, glm::vec3& numbers) {
  for (int count = 0; count < 3; ++count) {
    const auto before = text.rest();
    const auto word = text.word_on_line();
    const auto number = parse_number(word.substr(0, word.find('#')));
    if (!number || !(std::abs(*number) <= limits::kMagnitude)) {
      text.seek(before);
      return count;
    }
    numbers[count] = static_cast<float>(*number);
  }
  return 3;
}

}  // namespace

/// From Phong's terms, and those of the PBR extension, to kerf's.
class MaterialLibrary::Converter {
 public:
  Converter(MaterialLibrary& library, const std::string& name)
      : library_(library), name_(name), definition_(library.definitions_.at(name)) {}

  Material convert() {
    constexpr auto kLargest = static_cast<float>(limits::kMagnitude);
    MaterialTextures maps;
    maps.color = texture({"map_kd"});
    maps.alpha = texture({"map_d"});
    maps.metallic = texture({"map_pm"});
    maps.roughness = texture({"map_pr"});
    maps.emission = texture({"map_ke", "map_emissive"});
    maps.normal = normal_map();
    // A Phong exponent n is about a GGX width of sqrt(2 / (n + 2)).
    const float phong_roughness = std::pow(2 / (color("ns", 0, kLargest).x + 2), 0.25F);
    Material material{.color = color("kd", maps.color.bitmap ? 1 : 0.6F),
                      .metallic = maps.metallic.bitmap ? 1 : color("pm", 0).x,
                      .roughness = maps.roughness.bitmap ? 1 : color("pr", phong_roughness).x,
                      .specular = color("ks", definition_.contains("pr") ? 1 : 0) == glm::vec3(0) ? 0.0F : 1.0F,
                      .alpha = color("d", 1 - color("tr", 0).x).x,
                      .emission = color("ke", 0, kLargest),
                      .clearcoat = color("pc", 0).x,
                      .clearcoat_roughness = color("pcr", 0).x,
                      .sheen = color("ps", 0)};
    // Exporters leave the factor of a texture black. Without its emission texture, the whole part would emit.
    if (maps.color.bitmap && material.color == glm::vec3(0)) material.color = glm::vec3(1);
    if (maps.emission.bitmap && !material.emits()) material.emission = glm::vec3(1);
    if (definition_.contains("map_ke") && !maps.emission.bitmap) material.emission = glm::vec3(0);
    if (maps.alpha.bitmap && maps.alpha.bitmap->has_alpha()) maps.alpha.channel = Texture::kAlpha;

    const float model = color("illum", 0, kLargest).x;
    if (material.alpha < 1 && (model == 4 || model == 6 || model == 7)) {
      material.transmission = 1 - std::exchange(material.alpha, 1.0F);
      material.specular = 1;
      material.ior = std::max(color("ni", 1, 10).x, 1.0F);
    }
    if (material.alpha == 0) warn("it is fully transparent");
    if (definition_.contains("disp")) warn("its displacement map is not drawn");
    material.set_maps(std::move(maps));
    return material;
  }

 private:
  void warn(std::string_view message) const {
    library_.source_.warn(fmt::format("material \"{}\": {}", name_, message));
  }

  /// One number stands for all three.
  [[nodiscard]] glm::vec3 color(std::string_view keyword, float otherwise, float most = 1) const {
    const auto found = definition_.find(keyword);
    glm::vec3 numbers(otherwise);
    if (found == definition_.end()) return numbers;
    TextScanner text("", found->second);
    const int count = read_up_to_three(text, numbers);
    if (count == 0) warn(fmt::format("{}: expected a number, found \"{:.40}\"", keyword, found->second));
    return glm::clamp(count == 3 ? numbers : glm::vec3(numbers.x), 0.0F, most);
  }

  /// Reads the options that come before the file's name.
  static Texture read_options(TextScanner& text) {
    static const std::set<std::string_view> with_a_word{"-blendu", "-blendv", "-cc", "-clamp", "-imfchan", "-type"};
    static const std::set<std::string_view> with_numbers{"-o", "-s", "-t", "-mm", "-bm", "-boost", "-texres"};
    Texture map;
    glm::vec3 offset(0);
    glm::vec3 scale(1);
    for (glm::vec3 unused;;) {
      const auto before = text.rest();
      const auto option = text.word_on_line();
      if (with_numbers.contains(option)) {
        read_up_to_three(text, option == "-o" ? offset : option == "-s" ? scale : unused);
      } else if (with_a_word.contains(option)) {
        const auto value = text.word_on_line();
        if (option == "-clamp" && value == "on") map.wrap.fill(Texture::Wrap::clamp);
        if (const size_t channel = std::string_view("rgbm").find(value); option == "-imfchan" && channel < 4)
          map.channel = static_cast<int>(channel);
      } else {
        text.seek(before);
        break;
      }
    }
    // The options act where V runs upwards.
    map.transform = {{scale.x, 0}, {0, scale.y}, {offset.x, 1 - scale.y - offset.y}};
    return map;
  }

  Texture texture(std::initializer_list<std::string_view> keywords) {
    for (const auto keyword : keywords) {
      const auto found = definition_.find(keyword);
      if (found == definition_.end()) continue;
      TextScanner text("", found->second);
      Texture map = read_options(text);
      std::string file(text.rest_of_line());
      if (file.size() > 2 && file.starts_with('"') && file.ends_with('"')) file = file.substr(1, file.size() - 2);
      if (file.empty()) continue;
      const Source& source = library_.source_;
      const auto [known, is_new] = library_.bitmaps_.try_emplace(file);
      if (is_new) known->second = source.bitmap_from(file, [&] { return source.read_other(source.locate(file)); });
      map.bitmap = known->second;
      return map;
    }
    return {};
  }

  /// Blender names a normal map as a bump map. One of heights is gray.
  Texture normal_map() {
    Texture map = texture({"norm", "map_kn", "map_bump", "bump"});
    const auto is_bluish = [](const glm::u8vec4& texel) { return texel.b > std::max(texel.r, texel.g) + 32; };
    if (!map.bitmap || 2 * std::ranges::count_if(map.bitmap->texels, is_bluish) > std::ssize(map.bitmap->texels))
      return map;
    if (definition_.contains("norm")) return map;
    warn("its bump map is not drawn");
    return {};
  }

  MaterialLibrary& library_;
  const std::string& name_;
  const Definition& definition_;
};

MaterialLibrary::MaterialLibrary(const Source& source, const std::vector<std::string>& statements) : source_(source) {
  const auto is_there = [&](const std::string& name) {
    std::error_code unreadable;
    return is_regular_file(source.locate(name), unreadable);
  };
  for (const auto& statement : std::set(statements.begin(), statements.end())) {
    const auto whole = without_comment(statement);
    TextScanner names("", whole);
    std::vector<std::string> files;
    for (auto name = names.word(); !name.empty(); name = names.word()) files.emplace_back(name);
    // People rename the pair of files, which leaves the old name in the statement.
    const auto namesake = source.file.stem().string() + ".mtl";
    if (is_there(whole) || std::ranges::none_of(files, is_there))
      files = {!is_there(whole) && is_there(namesake) ? namesake : whole};
    for (const auto& file : files) read_file_named(file);
  }
}

void MaterialLibrary::read_file_named(const std::string& name) try {
  const auto file = source_.locate(name);
  auto contents = decode_text(source_.read_other(file), file);
  join_continued_lines(contents);
  TextScanner text(name, contents);
  Definition* definition = nullptr;
  for (std::string keyword(text.word()); !keyword.empty(); keyword = text.word()) {
    std::ranges::transform(keyword, keyword.begin(), [](unsigned char c) { return std::tolower(c); });
    auto arguments = without_comment(text.rest_of_line());
    if (keyword == "newmtl") {
      definition = &definitions_[arguments];
    } else if (definition != nullptr) {
      (*definition)[keyword] = std::move(arguments);
    }
  }
} catch (const Error& error) {
  source_.warn(fmt::format("its material library is left out: {}", error.what()));
}

std::optional<MaterialId> MaterialLibrary::material_for(const std::string& name, bool has_colors, bool has_uvs) {
  const auto [known, is_new] = materials_.try_emplace({name, has_colors, has_uvs});
  if (!is_new) return known->second;
  const auto key = without_comment(name);
  const bool is_defined = definitions_.contains(key);
  // Blender writes these for faces that have no material.
  if (!is_defined && !key.empty() && key != "(null)" && key != "None")
    source_.warn(fmt::format("material \"{}\" is in no material library", key));
  if (!is_defined && !has_colors) return std::nullopt;
  auto material = is_defined ? Converter(*this, key).convert() : Material{};
  material.vertex_colors = has_colors;
  if (material.maps && !has_uvs) {
    source_.warn(fmt::format("a mesh has no texture coordinates, so the textures of \"{}\" are not drawn", key));
    material.maps = nullptr;
  }
  return known->second = source_.scene.add_material(material);
}

}  // namespace kerf::meshes
