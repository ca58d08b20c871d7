#include "device/compiler_process.hpp"

#include "device/program.hpp"
#include "util/process.hpp"

namespace kerf {
namespace {

std::vector<std::string>& compiler_command() {
  static std::vector<std::string> words;
  return words;
}

}  // namespace

void set_compiler_command(std::vector<std::string> words) { compiler_command() = std::move(words); }

std::string compile_in_child(const Device& device, const std::string& source, const std::string& options,
                             const std::stop_token& stop) try {
  auto words = compiler_command();
  if (words.empty() || !is_pocl(device.info())) return "";
  const TemporaryFolder folder;
  const auto file = folder.path() / "program.cl";
  write_file(file, source);
  words.insert(words.end(), {std::to_string(device.info().index), file.string(), options});
  auto child = Process(words).wait(stop);
  return child.status == 0 ? std::move(child.out) : "";
} catch (const Error&) {
  return "";
}

std::string compile_for_parent(const std::string& device, const std::string& source_file, const std::string& options) {
  return Program(Device(device), read_file(source_file), options).binary();
}

}  // namespace kerf
