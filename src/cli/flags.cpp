#include "cli/flags.hpp"

#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "device/local_size.hpp"
#include "loading/loader.hpp"
#include "scad_geometry/presets.hpp"

namespace kerf::cli {
namespace {

constexpr std::array kOutputFlags{"-o", "--timeline", "--screenshot", "--fluence", "--slice", "--dump"};

void protect_from_outputs(const CLI::App& command, const std::filesystem::path& input) {
  for (const char* flag : kOutputFlags) {
    if (const auto* option = command.get_option_no_throw(flag))
      Outputs({option->results().begin(), option->results().end()}).protect(input);
  }
}

}  // namespace

void refuse_lossy_repeats(CLI::App& command) {
  const auto refuse_repeat = [&](const char* name) {
    auto* option = command.get_option_no_throw(name);
    if (option == nullptr || option->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll) return;
    option->each([option, command_name = command.get_name()](const std::string& /*value*/) {
      if (option->count() > 1)
        throw CLI::ValidationError(fmt::format("`kerf {}` takes one, but got \"{}\" and \"{}\"; run it once for each",
                                               command_name, option->results()[0], option->results()[1]));
    });
  };
  std::ranges::for_each(kOutputFlags, refuse_repeat);
  for (const char* name : {"--rays", "-p", "-P", "--from", "--along", "--section", "--frames"}) refuse_repeat(name);
}

void add_device_choice(CLI::App& app, std::string& choice) {
  app.add_option("--device", choice, "See `kerf devices` (default: the fastest GPU, else the CPU)")
      ->type_name("N[,N...]|gpu|cpu|all");
}

void add_device_options(CLI::App& app, DeviceOptions& options) {
  add_device_choice(app, options.choice);
  add_parsed(app, "--local-size", options.local_size, "0|N|WxH", parse_local_size,
             "Work-group size; 0 is the driver's");
  add_count(app, "--register-cap", options.register_cap, 0, "For NVIDIA's compiler; 0 is none", 255);
  app.add_option("--build-options", options.build_options, "More options for the OpenCL compiler; may be repeated")
      ->join(' ');
  app.add_option("--kernels", options.kernel_folder, "Read the .cl files from there")->type_name("FOLDER");
  app.add_flag_callback(
      "--untuned", [&options] { options.tuned = false; }, "Ignore what `kerf tune` has stored");
  add_choice<std::optional<bool>>(app, "--paths", options.wavefront, {{"wavefront", true}, {"megakernel", false}},
                                  "Trace them by stages over queues, or by one kernel");
  add_choice(app, "--queue", options.queue_order,
             {{"in-order", QueueOrder::in_order}, {"out-of-order", QueueOrder::out_of_order}}, "Default in-order");
}

void add_load_options(CLI::App& app, LoadOptions& options) {
  app.add_option("-D", options.definitions, "Sets a variable of a .scad file")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->check([](const std::string& text) { return text.find('=') == std::string::npos ? "expected NAME=VALUE" : ""; });
  auto* presets = app.add_option("-p", "A file of Customizer presets")->type_name("JSON");
  auto* preset = app.add_option("-P", "The preset to apply; it overrides -D, as in OpenSCAD")->type_name("NAME");
  presets->needs(preset);
  auto* preview = app.add_flag("--preview")->description("Set $preview to true");
  app.add_flag("--openscad", options.runs_openscad, "Have your own openscad evaluate the model");
  app.add_flag("--snapshot", options.openscad_snapshot, "Where OpenSCAD's snapshots differ from 2021.01, follow them");
  app.parse_complete_callback([&app, &options, presets, preset, preview] {
    if (preview->count() > 0) options.definitions.emplace_back("$preview=true");
    if (preset->count() == 0) return;
    const std::filesystem::path model =
        app.get_option("FILE")->count() > 0 ? app.get_option("FILE")->results().front() : "";
    const auto file = presets->count() > 0 ? presets->as<std::string>() : scad::presets_file_of(model).string();
    protect_from_outputs(app, file);
    const auto values = scad::read_preset(model, file, preset->as<std::string>());
    std::ranges::for_each(values.warnings, print_warning);
    values.apply(options);
  });
  app.add_flag("--smooth", options.smooth, "Show OpenSCAD's round things as true surfaces");
}

void add_console_flags(CLI::App& command) {
  command.add_flag_callback("-q,--quiet", silence_all_but_errors, "Print only errors, and the answer");
  // The window outlives errors too.
  if (command.get_option_no_throw("-D") != nullptr && command.get_name() != "view")
    command.add_flag_callback("--hardwarnings", make_warnings_errors, "Fail at the first warning about the input");
}

void add_timeline(CLI::App& app, std::filesystem::path& file) {
  app.add_option("--timeline", file, "Write every launch as a trace for Chrome or Perfetto")->type_name("JSON");
}

}  // namespace kerf::cli
