#include "scad_geometry/meshing.hpp"

#include <fmt/ranges.h>

#include <sstream>

#include "scad/csg_writer.hpp"
#include "scad_geometry/imports.hpp"
#include "scad_geometry/tool.hpp"
#include "util/cache.hpp"
#include "util/files.hpp"

namespace kerf::scad {
namespace {

Triangles triangles_from_stl(std::string_view bytes, const LoadOptions& options) {
  if (bytes.empty()) return {};
  const TemporaryFolder folder;
  write_file(folder.path() / "part.stl", bytes);
  std::vector<std::string> warnings;
  return read_mesh(folder.path() / "part.stl", options, warnings);
}

/// OpenSCAD writes each outline as "M x,y L x,y ... z", with y down.
std::vector<Outline> outlines_from_svg(const std::string& text) {
  std::vector<Outline> outlines;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (word == "M") outlines.emplace_back();
    glm::dvec2 point;
    char comma = 0;
    if ((word == "M" || word == "L") && !outlines.empty() && words >> point.x >> comma >> point.y) {
      outlines.back().emplace_back(point.x, -point.y);
    }
  }
  return outlines;
}

}  // namespace

Meshed OpenscadMesher::mesh(const Element& element) const {
  const bool flat = element.dimension == 2;
  const auto script = to_csg({&element, 1}, CsgForm::for_any_version);
  const auto version = version_.get([&] { return program_version(options_.stop); });

  // An entry holds OpenSCAD's version in a line, its messages, a zero byte, and the export. The version is no part of
  // the key, so that a host with no OpenSCAD can use a cache that was filled elsewhere.
  const CacheEntry entry("openscad", fmt::format("{:x}\n{}", element.hash, script));
  auto stored = entry.load();
  if (stored.empty() || (!version.empty() && !stored.starts_with(version + '\n'))) {
    const auto rendered = render_script(script, evaluation_.fonts, flat ? "svg" : "binstl", options_.stop);
    stored = fmt::format("{}\n{}", version, fmt::join(rendered.messages, "\n")) + '\0' + rendered.bytes;
    entry.store(stored);
  }
  stored.erase(0, stored.find('\n') + 1);
  const size_t end = stored.find('\0');
  Meshed meshed;
  std::istringstream lines(stored.substr(0, end));

  for (std::string line; std::getline(lines, line);) meshed.messages.push_back(line);
  flat ? void(meshed.outlines = outlines_from_svg(stored.substr(end + 1)))
       : void(meshed.triangles = triangles_from_stl(stored.substr(end + 1), options_));
  return meshed;
}

}  // namespace kerf::scad
