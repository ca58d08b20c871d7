#include "exporting/export.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "exporting/outline_export.hpp"
#include "exporting/solid_export.hpp"
#include "loading/loader.hpp"
#include "scad/random_numbers.hpp"
#include "scad_geometry/model.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf {
namespace fs = std::filesystem;
namespace {

/// The bytes for each extension.
using Contents = std::map<std::string, std::string>;

constexpr std::array<std::string_view, 2> kTextFormats{".csg", ".echo"};

bool is_text_format(const std::string& extension) { return std::ranges::count(kTextFormats, extension) != 0; }

bool is_outline_format(const std::string& extension) { return std::ranges::count(kOutlineFormats, extension) != 0; }

void require_exportable(const ExportRequest& request, const fs::path& output) {
  if (!is_export_format(output))
    fail("{}: cannot export that kind of file; expected {}; of a 2D model, {}; or of an OpenSCAD model, {}",
         output.string(), fmt::join(kSolidFormats, " "), fmt::join(kOutlineFormats, " "), fmt::join(kTextFormats, " "));
  if (is_text_format(extension_of(output)) && !is_openscad_file(request.file))
    fail("{}: only an OpenSCAD model has a tree and echoes, and {} is none", output.string(), request.file.string());
  require_writable(output);
}

void make_texts(const ExportRequest& request, const std::vector<fs::path>& outputs, Contents& contents) {
  require_readable(request.file);
  auto texts = scad::evaluate_to_texts(request.file, request.options, request.transform, contents.contains(".csg"));
  std::ranges::for_each(texts.messages, request.on_message);
  if (!texts.error.empty()) {
    for (const auto& output : outputs) {
      if (extension_of(output) == ".echo") write_file(output, texts.echoes);
    }
    throw Error(texts.error);
  }
  contents[".csg"] = std::move(texts.tree);
  contents[".echo"] = std::move(texts.echoes);
}

std::optional<ExportReport> make_geometry(const ExportRequest& request, Contents& contents) {
  const auto scene = request.scene ? request.scene : load_scene(request.file, request.options);
  std::ranges::for_each(scene->warnings, request.on_message);
  try {
    std::optional<modeling::Region> outlines;
    std::optional<SolidExport> solid;
    for (auto& [extension, bytes] : contents) {
      if (is_outline_format(extension)) {
        if (!outlines) outlines = outlines_to_export(*scene, request);
        bytes = write_outlines(*outlines, extension);
      } else if (!is_text_format(extension)) {
        if (!solid) solid.emplace(*scene, request);
        bytes = solid->write(extension);
      }
    }
    return solid ? std::optional(solid->report()) : std::nullopt;
  } catch (const Error& error) {
    throw_if_stopped(request.options.stop);
    fail("{}: {}", request.file.string(), error.what());
  }
}

}  // namespace

bool is_export_format(const fs::path& output) {
  const auto extension = extension_of(output);
  return is_text_format(extension) || is_outline_format(extension) || std::ranges::count(kSolidFormats, extension) != 0;
}

std::optional<ExportReport> export_files(ExportRequest request, const std::vector<fs::path>& outputs) {
  if (request.tolerance && !(*request.tolerance > 0)) fail("the tolerance must be positive");
  Contents contents;
  size_t texts = 0;
  for (const auto& output : outputs) {
    require_exportable(request, output);
    contents.try_emplace(extension_of(output));
    texts += is_text_format(extension_of(output)) ? 1 : 0;
  }
  request.options.on_file = [&](const fs::path& input) {
    for (const auto& output : outputs) {
      if (std::error_code ignored; fs::equivalent(input, output, ignored))
        fail("{}: the model reads this file, so it is not replaced", output.string());
    }
  };
  request.options.is_only_exported = true;
  // The texts and the meshes come from two evaluations, which must be of one model and say each thing once.
  if (!request.options.rands_seed) request.options.rands_seed = scad::draw_rands_seed();
  std::set<Message> said;
  std::set<Message> said_before;
  request.on_message = [&, say = request.on_message,
                        keeps_echoes = contents.contains(".echo")](const Message& message) {
    if (say && !said_before.contains(message) && !(keeps_echoes && message.is_echo)) say(message);
    said.insert(message);
  };
  if (texts > 0) make_texts(request, outputs, contents);
  said_before = said;
  const auto report = texts < outputs.size() ? make_geometry(request, contents) : std::nullopt;
  for (const auto& output : outputs) write_file(output, contents.at(extension_of(output)));
  return report;
}

}  // namespace kerf
