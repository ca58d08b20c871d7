#include "exporting/export.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"

namespace kerf::cli {

void run(const ExportCommand& command) {
  constexpr double kQuietMilliseconds = 1000;
  constexpr int kSteps = 100;
  const Outputs distinct(command.outputs);
  const Stopwatch stopwatch;
  ProgressBar bar("percent");
  int shown = 0;
  const auto show_progress = [&](double done) {
    const auto step = static_cast<int>(done * (kSteps - 1));
    if (step != shown && stopwatch.milliseconds() > kQuietMilliseconds) bar.show(shown = step, kSteps);
  };
  const auto report = export_files({.file = command.file,
                                    .options = command.load,
                                    .tolerance = command.tolerance,
                                    .on_message = print_warning,
                                    .on_progress = show_progress},
                                   command.outputs);
  if (shown > 0) bar.show(kSteps, kSteps);
  for (const auto& output : command.outputs) print_to_stderr("wrote {}\n", output.string());
  if (!command.json) return;
  print_json(report ? nlohmann::ordered_json{{"triangles", report->triangles},
                                             {"volume", report->volume},
                                             {"bodies", report->bodies}}
                    : nlohmann::ordered_json::object());
}

}  // namespace kerf::cli
