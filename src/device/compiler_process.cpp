#include "device/compiler_process.hpp"

#include "device/program.hpp"
#include "util/process.hpp"

namespace kerf {
namespace {

std::filesystem::path& compiler_program() {
  static std::filesystem::path program;
  return program;
}

}  // namespace

void set_compiler_program(std::filesystem::path program) { compiler_program() = std::move(program); }

std::string compile_in_child(const Device& device, const std::string& source, const std::string& options,
                             const std::stop_token& stop) try {
  if (compiler_program().empty()) return "";
  const TemporaryFolder folder;
  const auto file = folder.path() / "program.cl";
  write_file(file, source);
  auto child = Process({compiler_program().string(), kCompileForParent, std::to_string(device.info().index),
                        file.string(), options})
                   .wait(stop);
  return child.status == 0 ? std::move(child.out) : "";
} catch (const Error&) {
  return "";
}

std::string compile_for_parent(const std::string& device, const std::string& source_file, const std::string& options) {
  return Program(Device(device), read_file(source_file), options).binary();
}

}  // namespace kerf
