// While PoCL or NVIDIA's driver compiles, it compiles no other program, and holds up the launches of other threads. A
// child process has no such lock, and can be stopped.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "device/device.hpp"

namespace kerf {

/// With this as its first argument, kerf's program calls `compile_for_parent` with the next three.
constexpr const char* kCompileForParent = "--compile-for-parent";

/// Names kerf's program. Call it before any thread is started.
void set_compiler_program(std::filesystem::path program);

/// The program's binary. It is empty if no program is named, or if the child has failed.
std::string compile_in_child(const Device& device, const std::string& source, const std::string& options,
                             const std::stop_token& stop);

/// What the child must write to its standard output.
std::string compile_for_parent(const std::string& device, const std::string& source_file, const std::string& options);

}  // namespace kerf
