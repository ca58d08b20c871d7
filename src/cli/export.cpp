#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "io/scad/model.hpp"

namespace kerf::cli {

void run(const ExportCommand& command) {
  scad::export_model(command.file, command.load, command.output, print_warning);
  print_to_stderr("wrote {}\n", command.output.string());
}

}  // namespace kerf::cli
