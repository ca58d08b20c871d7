#include <map>

#include "scad/csg_writer.hpp"
#include "scad/file_names.hpp"
#include "scad_geometry/evaluation.hpp"
#include "scad_geometry/geometry.hpp"
#include "scad_geometry/meshing.hpp"
#include "scad_geometry/model.hpp"
#include "scad_geometry/preparation.hpp"
#include "scad_geometry/tool.hpp"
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
                     const std::string& format, bool uses_source) try {
  if (evaluation.root.dimension != 3)
    fail("the model is {}, so there is no solid to export",
         evaluation.root.dimension == 2 ? "2D"
         : evaluation.reads_preview     ? "empty, and may need $preview, which `kerf export --preview` sets"
                                        : "empty");
  auto result = uses_source ? render_model(file, options.definitions, format, options.stop)
                            : render_script(to_csg(evaluation.root.children, CsgForm::for_any_version),
                                            evaluation.fonts, format, options.stop);
  if (result.bytes.empty()) fail("the booleans leave nothing of the model, so there is no solid to export");
  return result;
} catch (const Error& error) {
  fail("{}: {}", file.string(), error.what());
}

void apply_placement(const glm::dmat4& transform, Element& root) {
  if (transform == glm::dmat4(1)) return;
  Element placed{.operation = op::Transform{transform},
                 .children = std::move(root.children),
                 .location = root.location,
                 .dimension = root.dimension};
  root.children.clear();
  root.children.push_back(std::move(placed));
}

void require_exportable(const fs::path& file, const std::vector<fs::path>& outputs) {
  for (const auto& output : outputs) {
    if (std::ranges::count(kExportExtensions, extension_of(output)) == 0)
      fail("{}: cannot export that kind of file; expected .csg, .echo, .stl or .3mf", output.string());
  }
  if (!is_openscad_file(file)) fail("{}: only an OpenSCAD model can be exported", file.string());
  require_readable(file);
  std::ranges::for_each(outputs, require_writable);
}

/// Fills in the bytes of `.stl` and `.3mf`, where `contents` has those.
void make_meshes(const ExportRequest& request, const LoadOptions& options, Evaluation& evaluation,
                 std::map<std::string, std::string>& contents,
                 const std::function<void(const std::string&)>& on_message) {
  if (!contents.contains(".stl") && !contents.contains(".3mf")) return;
  if (!options.runs_openscad) std::ranges::for_each(make_portable(evaluation, options), on_message);
  // The tree that OpenSCAD has written keeps only six digits, so it gets the model itself if that gives the same solid.
  const bool uses_source =
      options.runs_openscad && request.transform == glm::dmat4(1) && (contents.size() == 1 || !evaluation.may_vary);
  for (auto& [extension, bytes] : contents) {
    if (extension != ".stl" && extension != ".3mf") continue;
    auto mesh = mesh_of_whole(request.file, evaluation, options, extension == ".stl" ? "binstl" : "3mf", uses_source);
    for (const auto& message : mesh.messages) {
      if (!uses_source) on_message(request.file.string() + ": " + message);
    }
    bytes = std::move(mesh.bytes);
  }
}

}  // namespace

void export_model(const ExportRequest& request, const std::vector<fs::path>& outputs,
                  const std::function<void(const std::string&)>& on_message) {
  require_exportable(request.file, outputs);
  auto options = with_environment(request.options);
  options.on_file = [&](const fs::path& input) {
    for (const auto& output : outputs) {
      if (std::error_code ignored; fs::equivalent(input, output, ignored))
        fail("{}: the model reads this file, so it is not replaced", output.string());
    }
  };
  // By extension. All are made before any is written.
  std::map<std::string, std::string> contents;
  for (const auto& output : outputs) contents.try_emplace(extension_of(output));

  ProgramCache cache;
  auto evaluation = evaluate_as_asked(request.file, options, cache);
  for (const auto& message : evaluation.messages) {
    const bool is_written = message.is_echo && contents.contains(".echo");
    is_written ? void(contents[".echo"] += "ECHO: " + message.text + '\n') : on_message(to_string(message));
  }
  throw_if_stopped(options.stop);
  if (!evaluation.error.empty()) {
    for (const auto& output : outputs) {
      if (extension_of(output) == ".echo") write_file(output, contents[".echo"] + "ERROR: " + evaluation.error + '\n');
    }
    throw Error(evaluation.error);
  }
  apply_placement(request.transform, evaluation.root);
  if (contents.contains(".csg")) contents[".csg"] = to_csg(evaluation.root.children, CsgForm::as_evaluated);
  make_meshes(request, options, evaluation, contents, on_message);
  for (const auto& output : outputs) write_file(output, contents.at(extension_of(output)));
}

}  // namespace kerf::scad
