#include "io/loader.hpp"
#include "io/scad/evaluation.hpp"
#include "io/scad/geometry.hpp"
#include "io/scad/meshing.hpp"
#include "io/scad/model.hpp"
#include "io/scad/preparation.hpp"
#include "io/scad/tool.hpp"
#include "scad/csg_writer.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf::scad {
namespace fs = std::filesystem;
namespace {

/// Returns the warnings of what is left out.
std::vector<std::string> make_portable(Evaluation& evaluation, const LoadOptions& options) {
  std::vector<std::string> warnings;
  prepare(evaluation.root, evaluation, options.stop, warnings);
  GeometryCache cache;
  Geometry geometry(cache, evaluation, options);
  geometry.make_portable(evaluation.root);
  modeling::append(warnings, geometry.take_warnings());
  return warnings;
}

Export mesh_of_whole(const fs::path& file, const Evaluation& evaluation, const LoadOptions& options,
                     const std::string& format) try {
  if (evaluation.root.dimension != 3)
    fail("the model is {}, so there is no solid to export", evaluation.root.dimension == 2 ? "2D"
                                                            : evaluation.reads_preview ? "empty, and may need --preview"
                                                                                       : "empty");
  // The tree that OpenSCAD has written keeps only six digits, so it gets the model itself.
  auto result = options.runs_openscad ? render_model(file, options.definitions, format, options.stop)
                                      : render_script(to_csg(evaluation.root.children, CsgForm::for_any_version),
                                                      evaluation.fonts, format, options.stop);
  if (result.bytes.empty()) fail("the booleans leave nothing of the model, so there is no solid to export");
  return result;
} catch (const Error& error) {
  fail("{}: {}", file.string(), error.what());
}

}  // namespace

void export_model(const fs::path& file, const LoadOptions& given, const fs::path& output,
                  const std::function<void(const std::string&)>& on_message) {
  const auto extension = extension_of(output);
  if (std::ranges::count(kExportExtensions, extension) == 0)
    fail("{}: cannot export that kind of file; expected .csg, .echo, .stl or .3mf", output.string());
  if (!is_openscad_file(file)) fail("{}: only an OpenSCAD model can be exported", file.string());
  require_readable(file);
  require_writable(output);
  auto options = with_environment(given);
  options.on_file = [&](const fs::path& input) {
    if (std::error_code ignored; fs::equivalent(input, output, ignored))
      fail("{}: the model reads this file, so it is not replaced", output.string());
  };
  ProgramCache cache;
  auto evaluation = evaluate_as_asked(file, options, cache);
  std::string echoes;
  for (const auto& message : evaluation.messages) {
    if (message.is_echo) echoes += "ECHO: " + message.text + '\n';
    if (!message.is_echo || extension != ".echo") on_message(to_string(message));
  }
  throw_if_stopped(options.stop);
  if (extension == ".echo")
    write_file(output, evaluation.error.empty() ? echoes : echoes + "ERROR: " + evaluation.error + '\n');
  if (!evaluation.error.empty()) throw Error(evaluation.error);
  if (extension == ".echo") return;
  if (extension == ".csg") return write_file(output, to_csg(evaluation.root.children, CsgForm::as_evaluated));
  if (!options.runs_openscad) std::ranges::for_each(make_portable(evaluation, options), on_message);
  const auto [bytes, messages] = mesh_of_whole(file, evaluation, options, extension == ".stl" ? "binstl" : "3mf");
  for (const auto& message : messages) {
    if (!options.runs_openscad) on_message(file.string() + ": " + message);
  }
  write_file(output, bytes);
}

}  // namespace kerf::scad
