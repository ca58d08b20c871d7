// Models as other programs write them: their materials, textures, cameras and lights.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "compile/defaults.hpp"
#include "render/renderer.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "support/studio.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

/// Its top row is red and green, and its bottom row is a gray of 188, which is 0.503, and a blue that is see-through.
void write_texture(const std::string& name) {
  save_picture({.size = {2, 2}, .pixels = {255, 0, 0, 255, 0, 255, 0, 255, 188, 188, 188, 255, 0, 0, 255, 0}},
               scratch() / name);
}

/// Mesh 0 is a square from -1 to 1 that faces +Z, mesh 1 a cube, and mesh 2 the square with tilted normals. `changes`
/// maps JSON pointers to their values.
std::filesystem::path write_gltf(const std::string& changes) {
  const std::vector<glm::vec3> square{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
  const std::vector<glm::vec2> uvs{{0, 1}, {1, 1}, {1, 0}, {0, 1}, {1, 0}, {0, 0}};
  const std::vector<glm::vec3> tilted(6, {0.6, 0, 0.8});
  write_scratch("model.bin", std::string(bytes_of<glm::vec3>(square))
                                 .append(bytes_of<glm::vec2>(uvs))
                                 .append(bytes_of<glm::vec3>(tilted))
                                 .append(bytes_of<glm::vec3>(cube_corners())));
  write_texture("the texture.png");
  auto document =
      json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]},
                 {"primitives": [{"attributes": {"POSITION": 3}, "material": 0}]},
                 {"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 2}, "material": 0}]}],
      "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}}],
      "textures": [{"source": 0}], "images": [{"uri": "the%20texture.png"}],
      "extensionsUsed": ["KHR_materials_transmission", "KHR_materials_volume", "KHR_materials_ior", "KHR_lights_punctual"],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"},
                    {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 6, "type": "VEC2"},
                    {"bufferView": 0, "byteOffset": 120, "componentType": 5126, "count": 6, "type": "VEC3"},
                    {"bufferView": 0, "byteOffset": 192, "componentType": 5126, "count": 36, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 624}], "buffers": [{"uri": "model.bin", "byteLength": 624}]})");
  const auto pointed = json::parse(changes);
  for (const auto& [pointer, value] : pointed.items()) document[json::json_pointer(pointer)] = value;
  return write_scratch("model.gltf", document.dump());
}

/// Looks down on a file at the middle of one of the texture's texels.
glm::vec3 seen_at(const std::filesystem::path& file, double x, double y, const std::string& lighting = kWhiteSky) {
  return seen(*studio(fmt::format(R"({{"type": "file", "path": "{}"}})", file.filename().string()),
                      needle_camera(fmt::format("[{}, {}, 5]", x, y), fmt::format("[{}, {}, 0]", x, y)) + lighting));
}

std::string sun_from(const std::string& way) {
  return R"("lights": [{"type": "sun", "irradiance": 3.14159265, "direction": )" + way + "}],";
}

TEST(Gltf, ColorTextureIsUprightAndInSrgb) {
  const auto file = write_gltf(R"({"/materials/0/pbrMetallicRoughness/baseColorTexture": {"index": 0},
                                   "/materials/0/pbrMetallicRoughness/baseColorFactor": [0.5, 1, 1, 1]})");
  EXPECT_THAT(seen_at(file, -0.5, 0.5), is_color({0.5, 0, 0}, 0.004));
  EXPECT_THAT(seen_at(file, 0.5, 0.5), is_color({0, 1, 0}, 0.004));
  EXPECT_THAT(seen_at(file, -0.5, -0.5), is_color({0.2515, 0.503, 0.503}, 0.004));
  // Its alpha counts only if the material says so.
  EXPECT_THAT(seen_at(file, 0.5, -0.5), is_color({0, 0, 1}, 0.004));
}

TEST(Gltf, AlphaMaskCutsHoles) {
  const auto file = write_gltf(
      R"({"/materials/0/pbrMetallicRoughness/baseColorTexture": {"index": 0}, "/materials/0/alphaMode": "MASK"})");
  EXPECT_THAT(seen_at(file, 0.5, -0.5), is_color(glm::vec3(1), 0.004));
  EXPECT_THAT(seen_at(file, 0.5, 0.5), is_color({0, 1, 0}, 0.004));
}

TEST(Gltf, EmissiveTextureGlowsAtItsStrength) {
  const auto file =
      write_gltf(R"({"/materials/0/emissiveTexture": {"index": 0}, "/materials/0/emissiveFactor": [1, 0.5, 1],
      "/materials/0/extensions/KHR_materials_emissive_strength": {"emissiveStrength": 4}})");
  EXPECT_THAT(seen_at(file, 0.5, 0.5, ""), is_color({0, 2, 0}, 0.01));
}

TEST(Gltf, MetalIsInBlueAndRoughnessInGreen) {
  const auto file = write_gltf(R"({"/materials/0/pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}})");
  // A mirror sends none of a slanting sun to the eye, and a matte surface its cosine.
  EXPECT_THAT(seen_at(file, 0.5, -0.5, sun_from("[3, 0, -4]")), is_color(glm::vec3(0), 0.01));
  EXPECT_THAT(seen_at(file, 0.5, 0.5, sun_from("[3, 0, -4]")), is_color(glm::vec3(0.8), 0.01));
}

TEST(Gltf, CornerNormalsAndNormalTexturesTiltTheShading) {
  EXPECT_THAT(seen_at(write_gltf(R"({"/nodes/0/mesh": 2})"), 0, 0, sun_from("[-4, 0, -3]")),
              is_color(glm::vec3(0.96), 0.004));

  // (0.36, 0.48, 0.8), where Y is up in the image.
  save_picture({.size = {1, 1}, .pixels = {173, 189, 229, 255}}, scratch() / "tilt.png");
  const auto file = write_gltf(R"({"/materials/0/normalTexture": {"index": 0}, "/images/0/uri": "tilt.png"})");
  EXPECT_THAT(seen_at(file, 0, 0, sun_from("[-4, 0, -3]")), is_color(glm::vec3(0.36 * 0.8 + 0.48), 0.006));
  EXPECT_THAT(seen_at(file, 0, 0, sun_from("[0, -4, -3]")), is_color(glm::vec3(0.48 * 0.8 + 0.48), 0.006));
}

TEST(Gltf, VolumeAttenuatesByDistance) {
  const auto file = write_gltf(R"({"/nodes/0/mesh": 1, "/materials/0/pbrMetallicRoughness/roughnessFactor": 0,
      "/materials/0/extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_ior": {"ior": 1},
      "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 1, "attenuationColor": [1, 0.5, 0.2]}}})");
  EXPECT_THAT(seen_at(file, 0.1, 0.2), is_color({1, 0.25, 0.04}, 0.004));
}

TEST(Gltf, CamerasLightsAndInstancesFollowTheNodeTreeAndTurnUpright) {
  const auto stage = with_defaults(*load_scene(write_gltf(R"({
      "/nodes": [{"translation": [0, 10, 0], "children": [1, 2, 3, 4]}, {"mesh": 1}, {"mesh": 1, "translation": [0, 0, -5]},
                 {"camera": 0, "translation": [0, 0, 7]},
                 {"translation": [1, 2, 3], "extensions": {"KHR_lights_punctual": {"light": 0}}}],
      "/cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}],
      "/extensions/KHR_lights_punctual/lights": [{"type": "point", "intensity": 8, "color": [1, 0.5, 0]}]})")),
                                   1);
  EXPECT_EQ(stage.camera->eye, glm::dvec3(0, -7, 10));
  EXPECT_NEAR(stage.camera->fov, 28.648, 0.001);
  ASSERT_EQ(stage.lights.size(), 1);
  EXPECT_EQ(std::get<PointLight>(stage.lights[0]).position, glm::dvec3(1, -3, 12));
  EXPECT_EQ(std::get<PointLight>(stage.lights[0]).intensity, glm::vec3(8, 4, 0));
  expect_shots(stage, {{{0, -7, 10}, kY, 6}, {{0, 20, 10}, -kY, 14}}, 1e-5);
  // Both cubes share their triangles.
  EXPECT_EQ(compile_scene(stage).triangles.size(), 12);
}

TEST(Gltf, WhatIsNotDrawnIsNamedInAWarning) {
  const auto scene = load_scene(write_gltf(R"({"/materials/0/pbrMetallicRoughness/baseColorTexture": {"index": 0},
      "/images/0/uri": "lost.png", "/extensionsUsed": ["KHR_materials_iridescence"]})"));
  EXPECT_THAT(warnings(*scene), ElementsAre(HasSubstr("KHR_materials_iridescence"), HasSubstr("texture \"lost.png\"")));
}

TEST_P(BothModes, CameraSeesThroughTheBackOfAOneSidedFace) {
  // Two squares lie back to back, as SketchUp exports a wall. The one that faces away comes first.
  const std::string wall = R"("/scenes/0/nodes": [0, 1], "/nodes": [{"mesh": 0, "rotation": [0, 1, 0, 0]}, {"mesh": 1}],
      "/meshes/1/primitives/0": {"attributes": {"POSITION": 0}, "material": 1},
      "/materials": [{"extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}},
                     {"extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}}])";
  const auto seen_from = [&](const std::string& changes, const char* eye) {
    write_gltf("{" + changes + "}");
    return seen(*studio(R"({"type": "file", "path": "model.gltf"})", needle_camera(eye, "[0.1, 0.2, 0]")), GetParam());
  };
  EXPECT_THAT(seen_from(wall, "[0, 0, 5]"), is_color({0, 1, 0}, 1e-4));
  EXPECT_THAT(seen_from(wall, "[0, 1, -5]"), is_color({1, 0, 0}, 1e-4));
  const std::string lamp = R"("/materials/0/emissiveFactor": [1, 1, 1], "/materials/0/doubleSided": )";
  EXPECT_THAT(seen_from(lamp + "false", "[0, 1, -5]"), is_color(glm::vec3(0), 1e-4));
  EXPECT_THAT(seen_from(lamp + "true", "[0, 1, -5]"), is_color(glm::vec3(1), 1e-4));
}

TEST(Gltf, SpecularColorTintsTheReflectionAndTakesItsShareFromTheBase) {
  const auto seen_with = [](const char* base) {
    return seen_at(write_gltf(fmt::format(R"({{"/materials/0": {{
        "pbrMetallicRoughness": {{"metallicFactor": 0, "roughnessFactor": 0, "baseColorFactor": {}}},
        "extensions": {{"KHR_materials_specular": {{"specularColorFactor": [10, 1, 0]}}}}}}}})",
                                          base)),
                   0, 0);
  };
  EXPECT_THAT(seen_with("[0, 0, 0, 1]"), is_color({0.4, 0.04, 0}, 0.002));
  EXPECT_THAT(seen_with("[1, 1, 1, 1]"), is_color({1, 0.64, 0.6}, 0.006));
}

TEST(Gltf, GltfpackKeepsTheShapeAndTheTexture) {
  const auto file = write_gltf(R"({"/materials/0/pbrMetallicRoughness/baseColorTexture": {"index": 0}})");
  ASSERT_EQ(run_tool({"gltfpack", "-cc", "-i", file, "-o", scratch() / "packed.glb"}).status, 0);
  EXPECT_THAT(warnings(*load_scene(scratch() / "packed.glb")), ElementsAre());
  EXPECT_THAT(seen_at(scratch() / "packed.glb", -0.5, 0.5), is_color({1, 0, 0}, 0.01));
  EXPECT_THAT(seen_at(scratch() / "packed.glb", 0.5, 0.5), is_color({0, 1, 0}, 0.01));
}

/// One preview of the square, which shows its texture unlit. The texture is white or black by column and row.
Picture preview_of_texture(Size size, const std::function<bool(int, int)>& is_white, const std::string& camera) {
  Picture texture{.size = size};
  for (int i = 0; i < size.width * size.height; ++i) {
    texture.pixels.insert(texture.pixels.end(), 3, is_white(i % size.width, i / size.width) ? 255 : 0);
    texture.pixels.push_back(255);
  }
  save_picture(texture, scratch() / "fine.png");
  write_gltf(R"({"/images/0/uri": "fine.png", "/materials/0": {"extensions": {"KHR_materials_unlit": {}},
                 "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}})");
  return render(*studio(R"({"type": "file", "path": "model.gltf"})", camera),
                {.size = {16, 16}, .mode = Mode::preview, .samples = 1});
}

TEST(TextureFiltering, FineCheckerIsHalfAsBrightInEveryPixel) {
  for (const int side : {256, 301}) {
    for (const char* eye : {"[0, -0.1, 5]", "[2, -4, 2]"}) {
      const auto picture = preview_of_texture(
          {side, side}, [](int x, int y) { return (x + y) % 2 == 0; },
          fmt::format(R"("camera": {{"eye": {}, "target": [0, 0, 0], "fov": 6}},)", eye));
      EXPECT_THAT(picture.radiance, testing::Each(testing::FloatNear(0.5, 0.02))) << side << " from " << eye;
    }
  }
}

TEST(TextureFiltering, StripesThatRunAwayAtAGrazingAngleStaySharp) {
  // A stripe is four pixels wide, and a pixel six times as long as it is wide.
  const auto picture = preview_of_texture(
      {512, 512}, [](int x, int /*y*/) { return x / 16 % 2 == 0; },
      R"("camera": {"eye": [0, -6, 1], "target": [0, 0, 0], "projection": "orthographic", "height": 0.25},)");
  EXPECT_GT(radiance_at(picture, 9, 8).g, 0.95);
  EXPECT_LT(radiance_at(picture, 13, 8).g, 0.05);
}

TEST(Obj, MaterialLibraryAndTextureAreFoundAsPeopleNameThem) {
  write_texture("skin.png");
  write_scratch("the paint.mtl", "newmtl paint\r\nKd 1 0.5 1\r\nKs 0 0 0\r\nmap_Kd C:\\Users\\Public\\skin.png\r\n");
  const auto file = write_scratch("model.obj",
                                  "mtllib the paint.mtl \r\nv -1 -1 0\r\nv 1 -1 0\r\nv 1 1 0\r\nv -1 1 0\r\n"
                                  "vt 0 0\r\nvt 1 0\r\nvt 1 1\r\nvt 0 1\r\nusemtl paint\r\nf 1/1 2/2 3/3 4/4\r\n");
  EXPECT_THAT(warnings(*load_scene(file)), ElementsAre());
  EXPECT_THAT(seen_at(file, 0.5, 0.5), is_color({0, 0.5, 0}, 0.004));
}

}  // namespace
}  // namespace kerf::test
