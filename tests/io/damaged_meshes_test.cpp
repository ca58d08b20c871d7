// Mutations of small mesh files. `./run sanitize` runs these under AddressSanitizer and UBSan.
#include <fmt/core.h>

#include "compile/compiled_scene.hpp"
#include "support/mutation.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

/// The files that tests/meshes/cases.py writes.
std::vector<std::filesystem::path> files_of_the_cases() {
  const auto folder = scratch() / "cases";
  const std::string script = KERF_SOURCE_DIR "/tests/meshes/check.py";
  EXPECT_EQ(run_tool({script, kerf_program(), "--write-only", "--keep", folder}).status, 0);
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().stem() == "a" && entry.path().extension() != ".json") files.push_back(entry.path());
    if (entry.path().extension() == ".mtl") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

TEST(DamagedMeshes, OpenOrAreRefusedWithTheirName) {
  const int rounds = mutation_rounds(60);
  Dice dice(15);
  int opened = 0;
  int refused = 0;
  for (const auto& file : files_of_the_cases()) {
    const auto model = file.extension() == ".mtl" ? file.parent_path() / "a.obj" : file;
    const auto original = read_file(file);
    for (int round = 0; round < rounds; ++round) {
      auto bytes = original;
      for (int i = dice.below(3); i >= 0; --i) mutate(bytes, dice);
      write_file(file, bytes);
      const auto error = error_of([&] { compile_scene(*load_scene(model)); });
      ++(error == "no error" ? opened : refused);
      EXPECT_THAT(error, testing::AnyOf("no error", testing::StartsWith(model.string() + ":"))) << file << round;
    }
    write_file(file, original);
  }
  EXPECT_GT(opened, 5 * rounds);
  EXPECT_GT(refused, 5 * rounds);
}

TEST(DamagedMeshes, CountsThatTheFileCannotHoldAreRefused) {
  const std::string gltf =
      R"({"scenes": [{"nodes": [0]}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],)";
  for (const auto& [name, bytes, message] : std::vector<std::array<std::string, 3>>{
           {"a.ply",
            "ply\nformat binary_big_endian 1.0\nelement vertex 4000000000\nproperty float x\nend_header\n12345678",
            "cut short in vertex 3 of 4000000000"},
           {"a.gltf",
            gltf + R"("nodes": [{"mesh": 0}], "accessors": [{"count": 4e9, "type": "VEC3", "componentType": 5126}]})",
            "/accessors/0: the file unpacks to more than the limit of 2048 MiB"},
           {"a.gltf", gltf + R"("nodes": [{"children": [0]}]})", "/nodes/0: it contains itself"}}) {
    const auto file = write_scratch(name, bytes);
    EXPECT_THAT(error_of([&] { load_scene(file); }), testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace kerf::test
