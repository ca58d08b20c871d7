#include "device/source.hpp"

#include <cstdlib>
#include <iomanip>
#include <set>
#include <sstream>
#include <vector>

#include "util/embedded.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf {
namespace {

struct Assembly {
  const SourceReader& read;
  std::set<std::string> included;
  std::string text;

  void include(const std::string& name, const std::string& location) {
    constexpr std::string_view kInclude = "#include \"";
    if (!included.insert(name).second) return;
    const auto source = read(name);
    if (source.empty()) fail("{}there is no kernel file \"{}\"", location, name);

    text += fmt::format("#line 1 \"{}\"\n", name);
    std::istringstream lines(source);
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      const bool includes = line.starts_with(kInclude);
      if (includes) {
        const auto other = line.substr(kInclude.size(), line.find('"', kInclude.size()) - kInclude.size());
        include(other, fmt::format("{}:{}: ", name, number));
      } else {
        text += line + '\n';
      }
      // The compiler skips a #line in a branch that is not taken, so the end of a branch needs one too.
      if (includes || line.starts_with("#el") || line.starts_with("#endif")) {
        text += fmt::format("#line {} \"{}\"\n", number + 1, name);
      }
    }
  }
};

}  // namespace

SourceReader kernels_in(const std::filesystem::path& folder) {
  return [folder](const std::string& name) {
    return folder.empty() ? std::string(embedded_file("kernels/" + name)) : read_file(folder / name);
  };
}

std::string with_source_locations(const std::string& log, const std::string& source) {
  std::vector<std::string> locations{""};
  std::string file = "<kernel>";
  int number = 1;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    locations.push_back(fmt::format("{}:{}", file, number++));
    if (std::string directive; line.starts_with("#line "))
      std::istringstream(line) >> directive >> number >> std::quoted(file);
  }

  constexpr std::string_view kWhole = "<kernel>:";
  std::string result;
  lines = std::istringstream(log);
  for (std::string line; std::getline(lines, line); result += line + '\n') {
    if (!line.starts_with(kWhole)) continue;
    const size_t index = std::strtoul(line.c_str() + kWhole.size(), nullptr, 10);
    if (index < locations.size()) line.replace(0, line.find(':', kWhole.size()), locations[index]);
  }
  return result;
}

std::string assemble_source(const std::string& entry, const SourceReader& read) {
  Assembly assembly{.read = read};
  assembly.include(entry, "");
  return std::move(assembly.text);
}

}  // namespace kerf
