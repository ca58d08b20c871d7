// The flags of the commands that measure.
#include <fmt/ranges.h>

#include "cli/flags.hpp"
#include "cli/lab_commands.hpp"
#include "device/local_size.hpp"
#include "lab/probes.hpp"

namespace kerf::cli {
namespace {

constexpr auto kAll = CLI::MultiOptionPolicy::TakeAll;

void add_target(CLI::App& app, BenchmarkTarget& target, bool takes_several, const std::string& size_help) {
  const auto help = fmt::format("{}; or a built-in scene: {}", kFileHelp, fmt::join(lab::built_in_names(), ", "));
  const auto set_one = [&target](const std::string& file) { target.files = {file}; };
  if (takes_several)
    app.add_option("FILE", target.files, help)->multi_option_policy(kAll);
  else
    app.add_option_function<std::string>("FILE", set_one, help);
  add_load_options(app, target.load);
  add_parsed(app, "--size", target.size, "WxH", parse_size, size_help);
  add_mode(app, target.mode, "For a file; default path");
  add_count(app, "--bounces", target.bounces, 0, fmt::format("For a file; default {} in path", lab::kStandardBounces));
  app.add_flag("--denoise", target.denoise, "For a file");
  add_device_options(app, target.device);
}

void add_bench(CLI::App& parent) {
  auto [app, command] = add_command<BenchCommand>(parent, "bench", "Time each kernel on fixed scenes, or on your own");
  add_target(app, command.target, true, "Default 1920x1080");
  add_count(app, "--frames", command.frames, 1, "Of each scene (default: 3 to 50, as fit into two seconds)", 100'000);
  app.add_option("-o,--output", command.output, "Write the result file")->type_name("JSON");
  add_timeline(app, command.timeline);
  app.add_flag("--json", command.json, "Print the result file");
}

void add_compare(CLI::App& parent) {
  auto [app, command] = add_command<CompareCommand>(parent, "compare", "Set results of `bench` side by side");
  app.add_option("RESULTS", command.files, "The first is what the others are set against")
      ->required()
      ->multi_option_policy(kAll);
  add_parsed(app, "--threshold", command.threshold_percent, "PERCENT", number_within(0.0, 1e6),
             "The least change that counts (default 3)");
  app.add_option("-o,--html", command.html, "Write a report with charts")->type_name("HTML");
  app.add_flag("--fail-on-regression", command.fail_on_regression,
               "Exit with 1 if a later result is slower or invalid");
  app.add_flag("--json", command.json, "Print the comparison as JSON");
}

void add_tune(CLI::App& parent) {
  auto [app, command] =
      add_command<TuneCommand>(parent, "tune", "Find the fastest local sizes and build, and keep them");
  add_target(app, command.target, false, "Default 1920x1080, or less on a slow device");
  app.add_option("--try", command.build_options, "Compiler options to try as well; may be repeated")
      ->type_name("OPTIONS")
      ->allow_extra_args(false)
      ->multi_option_policy(kAll);
  app.add_flag("--local-sizes-only", command.local_sizes_only, "Try no other build");
  app.add_flag("--dry-run", command.dry_run, "Store nothing");
  app.add_flag("--json", command.json, "Print every candidate as JSON");
}

void add_explain(CLI::App& parent) {
  auto [app, command] = add_command<ExplainCommand>(parent, "explain", "Say what holds each kernel back");
  add_target(app, command.target, false, "Default 1920x1080");
  app.add_option("--dump", command.dump, "Write the assembled source, and the PTX or binary")->type_name("FOLDER");
  app.add_flag("--json", command.json, "Print it as JSON");
}

void add_probe(CLI::App& parent) {
  auto [app, command] = add_command<ProbeCommand>(parent, "probe", "Measure what a device can do");
  app.add_option("NAME", command.names, fmt::format("Default: all of {}", fmt::join(lab::probe_names(), ", ")))
      ->multi_option_policy(kAll);
  add_device_choice(app, command.device);
  app.add_flag("--json", command.json, "Print them as JSON");
}

}  // namespace

void add_lab_commands(CLI::App& parent) {
  for (const auto add : {add_bench, add_compare, add_tune, add_explain, add_probe}) add(parent);
}

}  // namespace kerf::cli
