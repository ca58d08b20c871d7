#include "io/scad/meshing.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <sstream>

#include "io/scad/revolve.hpp"
#include "io/scad/tool.hpp"
#include "io/scad/trapezoids.hpp"
#include "util/cache.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"

namespace kerf::scad {
namespace fs = std::filesystem;
namespace {

bool needs_meshing(const Source& source, const Call& call) {
  if (call.name == "linear_extrude") {
    const Parameters parameters(source, call);
    const Value* scale = parameters.find("scale");
    return parameters.number_or("twist", 0) != 0 || parameters.find("v") != nullptr ||
           (scale != nullptr && parameters.vector_or_number<glm::dvec2>(*scale) != glm::dvec2(1));
  }
  constexpr std::array kForeign{"hull",       "minkowski", "resize", "offset", "fill",
                                "projection", "roof",      "text",   "import", "surface"};
  return std::ranges::find(kForeign, call.name) != kForeign.end();
}

std::string as_literal(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') result += '\\';
    result += c == '\n' ? 'n' : c;
  }
  return result + '"';
}

std::string unescaped(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) result += text[text[i] == '\\' && i + 1 < text.size() ? ++i : i];
  return result;
}

/// Writes a subtree as a script that OpenSCAD can run from any folder. It ends with a digest of each file that it
/// reads, so that the text alone decides what it renders.
class ScriptWriter {
 public:
  ScriptWriter(const Source& source, const SearchPaths& paths, const LoadOptions& options)
      : source_(source), paths_(paths), options_(options) {}

  std::string script_for(const Call& call) {
    script_.clear();
    footer_.clear();
    write(call);
    return script_ + footer_;
  }

 private:
  void write(const Call& call) {
    write_head(call);
    script_ += call.children.empty() ? ";" : " {\n";
    for (const auto& child : call.children) write(child);
    script_ += call.children.empty() ? "\n" : "}\n";
  }

  [[gnu::noinline]] void write_head(const Call& call) {
    std::vector<std::string> parts;
    // Only later versions know `start`. All turn alike by `rotate`, and start at -X if they are given no angle.
    const auto arc = stated_arc(call);
    if (arc) script_ += fmt::format("rotate({}) ", arc->start - (arc->is_full() ? 180 : 0));
    for (const auto& [name, value] : source_.arguments_of(call)) {
      if (name != "timestamp" && name != "start" && !(name == "angle" && arc && arc->is_full()))
        parts.push_back(fmt::format("{}{}{}", name, name.empty() ? "" : " = ", text_of(call, name, value)));
    }
    script_ += fmt::format("{}({})", call.name, fmt::join(parts, ", "));
    if (call.name != "text") return;
    for (const auto& font : paths_.fonts) footer_ += fmt::format("use <{}>\n", track_dependency(font));
  }

  [[nodiscard]] std::optional<Arc> stated_arc(const Call& call) const {
    if (call.name != "rotate_extrude") return std::nullopt;
    const Parameters parameters(source_, call);
    return parameters.find("start") != nullptr ? std::optional(arc_of(parameters)) : std::nullopt;
  }

  std::string text_of(const Call& call, std::string_view name, const Value& value) {
    if (value.kind != Value::Kind::string) return std::string(value.text);
    if (name == "file") return as_literal(track_dependency(paths_.folder / unescaped(value.text)));
    return as_literal(call.name == "text" ? std::string(value.text) : unescaped(value.text));
  }

  std::string track_dependency(const fs::path& file) {
    const auto [entry, is_new] = digests_.try_emplace(file, "missing");
    if (is_new && options_.on_file) options_.on_file(file);
    if (std::error_code ignored; is_new && fs::is_regular_file(file, ignored)) entry->second = digest(read_file(file));
    footer_ += fmt::format("// {}\n", entry->second);
    return file;
  }

  const Source& source_;
  const SearchPaths& paths_;
  const LoadOptions& options_;
  std::map<fs::path, std::string> digests_;
  std::string script_, footer_;
};

NodePtr mesh_from_stl(std::string_view bytes, const std::string& location) {
  constexpr size_t kHeader = 84;
  constexpr size_t kRecord = 50;
  auto mesh = std::make_shared<Mesh>(Mesh{.source = location});
  for (size_t record = kHeader; record + kRecord <= bytes.size(); record += kRecord) {
    for (size_t corner = 1; corner <= 3; ++corner) {
      std::memcpy(&mesh->corners.emplace_back(), &bytes[record + corner * sizeof(glm::vec3)], sizeof(glm::vec3));
      mesh->bounds.add(mesh->corners.back());
    }
  }
  return mesh->corners.empty() ? nullptr : make_node({.shape = mesh});
}

/// OpenSCAD writes each outline as "M x,y L x,y ... z", with y down.
NodePtr sheet_from_svg(const std::string& text, const std::stop_token& stop) {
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
  return sheet_of(outlines, stop);
}

/// One script, and all the calls that share it.
struct Job {
  std::vector<const Call*> calls;
  NodePtr result;
  std::vector<std::string> messages;
};

void run(const std::string& script, Job& job, const Source& source, const std::string& version,
         const LoadOptions& options) {
  const Call& call = *job.calls.front();
  const auto location = fmt::format("{}: {}", source.location_of(call.name), call.name);
  const bool flat = call.dimension == 2;

  // An entry holds OpenSCAD's version in a line, its messages, a zero byte, and the export. The version is no part of
  // the key, so that a host with no OpenSCAD can use a cache that was filled elsewhere.
  const CacheEntry entry("openscad", "versioned\n" + script);
  auto stored = entry.load();
  if (stored.empty() || (!version.empty() && !stored.starts_with(version + '\n'))) {
    const auto rendered = render_script(script, flat, location, options);
    stored = fmt::format("{}\n{}", version, fmt::join(rendered.messages, "\n")) + '\0' + rendered.bytes;
    entry.store(stored);
  }
  stored.erase(0, stored.find('\n') + 1);
  const size_t end = stored.find('\0');
  std::istringstream lines(stored.substr(0, end));
  // Line numbers in these messages are those of the script, which the user never sees.
  for (std::string line; std::getline(lines, line);) {
    job.messages.push_back(fmt::format("{}: {}", location, line.substr(0, line.rfind(" in file "))));
  }
  job.result =
      flat ? sheet_from_svg(stored.substr(end + 1), options.stop) : mesh_from_stl(stored.substr(end + 1), location);
}

void collect(const Source& source, const Call& call, ScriptWriter& writer, std::map<std::string, Job>& jobs) {
  if (call.dimension == 0) return;
  if (needs_meshing(source, call)) return jobs[writer.script_for(call)].calls.push_back(&call);
  for (const auto& child : call.children) collect(source, child, writer, jobs);
}

}  // namespace

MeshedNodes mesh_with_openscad(const Source& source, const SearchPaths& paths, const LoadOptions& options,
                               std::vector<std::string>& warnings) {
  std::map<std::string, Job> jobs;
  ScriptWriter writer(source, paths, options);
  collect(source, source.root(), writer, jobs);
  const auto version = jobs.empty() ? "" : program_version(options.stop);
  tbb::parallel_for_each(jobs, [&](auto& job) { run(job.first, job.second, source, version, options); });

  MeshedNodes meshed;
  for (const auto& [script, job] : jobs) {
    for (const Call* call : job.calls) meshed[call] = job.result;
    warnings.insert(warnings.end(), job.messages.begin(), job.messages.end());
  }
  return meshed;
}

}  // namespace kerf::scad
