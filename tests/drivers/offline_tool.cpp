// kerf's side of compile_offline.py. Both commands print JSON.
//
//   offline_tool programs            the programs as a GPU other than NVIDIA's gets them
//   offline_tool facts CODE_OBJECT   what `kerf explain` makes of an AMD driver's binary
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "compile/defaults.hpp"
#include "device/code_object.hpp"
#include "device/occupancy.hpp"
#include "device/source.hpp"
#include "lab/results.hpp"
#include "loading/loader.hpp"
#include "util/files.hpp"

namespace kerf {
namespace {

nlohmann::ordered_json programs() {
  const auto features_in = [](const char* scene) {
    return build_options(
        features_of(compile_scene(with_defaults(*load_scene(std::filesystem::path(KERF_SOURCE_DIR) / scene), 1))));
  };
  const auto features_of_workload = [](const char* name) {
    return build_options(features_of(*lab::built_in_workload(name, {8, 8}).compiled));
  };
  const auto solids = features_in("scenes/benchmark.json") + "-DWRITE_GUIDES=0 ";
  const auto everything = build_options(kAllFeatures);
  auto all = nlohmann::ordered_json::array();
  const auto add = [&](const char* name, const char* entry, const std::string& defines,
                       const Fallbacks& fallbacks = {}) {
    all.push_back({{"name", name},
                   {"source", assemble_source(entry, kernels_in({}))},
                   {"options", defines + " " + compiler_options(default_build({.type = DeviceType::gpu}), fallbacks)}});
  };
  add("solids", "frame.cl", solids + "-DPATH_MODE=1");
  add("solids-preview", "frame.cl", solids + "-DPATH_MODE=0");
  add("cornell-denoised", "frame.cl", features_in("scenes/cornell.json") + "-DPATH_MODE=1 -DWRITE_GUIDES=1");
  add("every feature", "frame.cl", everything + "-DPATH_MODE=1 -DWRITE_GUIDES=1 -DTRANSPARENT=1");
  add("solids, by waves", "wavefront.cl", solids + "-DPATH_MODE=1");
  add("cornell, by waves", "wavefront.cl", features_in("scenes/cornell.json") + "-DPATH_MODE=1 -DWRITE_GUIDES=1");
  add("knot, by waves", "wavefront.cl", features_of_workload("knot") + "-DPATH_MODE=1 -DWRITE_GUIDES=0");
  add("gear, by waves", "wavefront.cl", features_of_workload("gear") + "-DPATH_MODE=1 -DWRITE_GUIDES=0");
  add("knot", "cast.cl", features_of_workload("knot"));
  add("hits", "cast.cl", everything + "-DANSWER=ANSWER_HIT");
  add("cube60", "photons.cl", features_in("scenes/cube60.json") + "-DWRITE_FLUENCE=1 -DLISTED_INSTANCES=1");
  add("ray sorting", "sort_rays.cl", "");
  add("denoiser", "denoise.cl", "");
  add("post", "post.cl", "");
  add("overlay", "overlay.cl", everything);
  add("locate", "locate.cl", everything);
  add("driver check", "driver_check.cl", everything,
      {"PRECISE_DIVISION", "PRECISE_ROOTS", "PRECISE_SINES", "PRECISE_EXPONENTIALS", "AVOID_FMA"});
  return all;
}

nlohmann::ordered_json facts_in(const std::filesystem::path& code_object) {
  constexpr auto kGroup = Tuning::kUsualLocalSize;
  ProgramFacts all;
  read_code_object(read_file(code_object), all);
  auto json = nlohmann::ordered_json::object();
  for (auto& [name, facts] : all) {
    facts.occupancy = occupancy_of(facts, kGroup);
    json[name] = to_json(lab::KernelResult{{{}, kGroup, 0, 1}, name, facts});
  }
  return json;
}

}  // namespace
}  // namespace kerf

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const bool wants_facts = words.size() == 2 && words[0] == "facts";
  if (!wants_facts && words != std::vector<std::string>{"programs"}) return 2;
  fmt::print("{}\n", (wants_facts ? kerf::facts_in(words[1]) : kerf::programs()).dump());
}
