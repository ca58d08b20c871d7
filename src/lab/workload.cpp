#include "lab/workload.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "compile/defaults.hpp"
#include "lab/generated_scenes.hpp"
#include "loading/loader.hpp"
#include "util/files.hpp"

namespace kerf::lab {
namespace {

Scene benchmark_scene() { return *load_built_in("scenes/benchmark.json"); }
Scene cornell() { return *load_built_in("scenes/cornell.json"); }

/// A change to one of these scenes needs a higher version, and a new fingerprint from a result file.
struct BuiltIn {
  const char* name;
  int version;
  Scene (*make)();
  RenderOptions options;
  Fingerprint fingerprint;
};

const std::vector<BuiltIn>& built_ins() {
  static const std::vector<BuiltIn> kAll{
      {"solids", 1, benchmark_scene, {.bounces = kStandardBounces}, {221, 219, 233, 256, 260, 314, 285, 263,
                                                                     248, 232, 219, 245, 205, 181, 173, 221,
                                                                     227, 265, 378, 363, 372, 305, 247, 211}},
      {"solids-preview", 1, benchmark_scene, {.mode = Mode::preview}, {293, 298, 320, 288, 304, 371, 311, 306,
                                                                       304, 300, 298, 340, 270, 263, 277, 290,
                                                                       309, 369, 378, 378, 409, 311, 279, 265}},
      {"cornell-denoised",
       1,
       cornell,
       {.viewpoint = {{{0, -2.4, 0.9}, {0, 0, 0.6}}}, .denoise = true},
       {197, 19, 11, 174, 135, 99, 204, 199, 138, 54, 139, 26, 128, 26, 16, 130, 95, 54, 167, 167, 112, 56, 101, 29}},
      {"knot",
       1,
       knot,
       {.bounces = kStandardBounces, .viewpoint = {{{1, -8, 6}, {0, -0.3, 0}}}},
       {344, 338, 333, 393, 308, 230, 392, 290, 198, 358, 337, 315,
        345, 326, 308, 353, 247, 154, 368, 250, 143, 320, 296, 275}},
      {"plate",
       1,
       plate,
       {.bounces = kStandardBounces, .viewpoint = {{{40, -20, 32}, {26, 19, 0}}}},
       {387, 301, 223, 424, 275, 139, 431, 290, 160, 418, 302, 193,
        403, 274, 158, 416, 264, 128, 428, 275, 137, 441, 288, 145}},
      {"gear",
       1,
       gear,
       {.bounces = kStandardBounces, .viewpoint = {{{38, -74, 66}, {0, 0, 13}}}},
       {342, 341, 339, 362, 307, 264, 341, 294, 258, 341, 341, 340,
        342, 336, 331, 398, 257, 140, 352, 227, 126, 321, 318, 316}}};
  return kAll;
}

/// Not xxHash: result files hold these digests, and `kerf compare` matches runs by them.
std::string version_digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes));
}

Workload workload_of(const Scene& scene, const RenderOptions& options) {
  const auto stage = std::make_shared<const Scene>(with_defaults(scene, aspect_of(options.size)));
  const auto view = view_of(*stage, options);
  if (options.on_warning) std::ranges::for_each(texts_of(stage->warnings), options.on_warning);
  return {.scene = stage,
          .compiled = std::make_shared<const CompiledScene>(compile_scene(*stage)),
          .view = view,
          .look = options.look};
}

}  // namespace

std::vector<std::string> built_in_names() {
  std::vector<std::string> names;
  for (const auto& each : built_ins()) names.emplace_back(each.name);
  return names;
}

Workload built_in_workload(const std::string& name, Size size) {
  const auto& built_in = built_ins().at(std::ranges::find(built_ins(), name, &BuiltIn::name) - built_ins().begin());
  auto options = built_in.options;
  options.size = size;
  auto workload = workload_of(built_in.make(), options);
  workload.name = name;
  workload.version = std::to_string(built_in.version);
  workload.fingerprint = built_in.fingerprint;
  return workload;
}

Workload file_workload(const std::filesystem::path& file, LoadOptions load, const RenderOptions& options) {
  std::vector<std::filesystem::path> files;
  load.on_file = [&files, also = load.on_file](const std::filesystem::path& each) {
    if (also) also(each);
    files.push_back(each);
  };
  auto workload = workload_of(*load_scene(file, load), options);
  const auto& view = workload.view;
  auto inputs = fmt::format("{} {} {} {} {} {}", fmt::join(load.definitions, "\n"), load.smooth,
                            static_cast<int>(view.mode), view.bounces.value_or(-1), view.denoise, view.time);
  for (const auto& each : files)
    inputs += std::filesystem::is_regular_file(each) ? version_digest(read_file(each)) : "";
  workload.name = file.filename().string();
  workload.version = version_digest(inputs);
  return workload;
}

}  // namespace kerf::lab
