#include "cli/flags.hpp"

#include "device/local_size.hpp"

namespace kerf::cli {

void add_device_choice(CLI::App& app, std::string& choice) {
  app.add_option("--device", choice, "See `kerf devices` (default: the fastest GPU, else the CPU)")
      ->type_name("N[,N...]|gpu|cpu|all");
}

void add_device_options(CLI::App& app, DeviceOptions& options) {
  add_device_choice(app, options.choice);
  add_parsed(app, "--local-size", options.local_size, "0|N|WxH", parse_local_size,
             "Work-group size; 0 is the driver's");
  add_count(app, "--register-cap", options.register_cap, 0, "For NVIDIA's compiler; 0 is none", 255);
  app.add_option("--build-options", options.build_options, "More options for the OpenCL compiler");
  app.add_option("--kernels", options.kernel_folder, "Read the .cl files from there")->type_name("FOLDER");
  app.add_flag_callback(
      "--untuned", [&options] { options.tuned = false; }, "Ignore what `kerf tune` has stored");
  add_choice(app, "--queue", options.queue_order,
             {{"in-order", QueueOrder::in_order}, {"out-of-order", QueueOrder::out_of_order}}, "Default in-order");
}

void add_load_options(CLI::App& app, LoadOptions& options) {
  app.add_option("-D", options.definitions, "Sets a variable of a .scad file")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->check([](const std::string& text) { return text.find('=') == std::string::npos ? "expected NAME=VALUE" : ""; });
  app.add_flag("--smooth", options.smooth, "Show OpenSCAD's round things as true surfaces");
}

void add_timeline(CLI::App& app, std::filesystem::path& file) {
  app.add_option("--timeline", file, "Write every launch as a trace for Chrome or Perfetto")->type_name("JSON");
}

}  // namespace kerf::cli
