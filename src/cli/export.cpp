#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "scad_geometry/model.hpp"

namespace kerf::cli {

void run(const ExportCommand& command) {
  const Outputs distinct(command.outputs);
  scad::export_model({command.file, command.load}, command.outputs, print_warning);
  for (const auto& output : command.outputs) print_to_stderr("wrote {}\n", output.string());
}

}  // namespace kerf::cli
