// While PoCL compiles, it launches no kernel and compiles no other program. A child process has no such lock, and can
// be stopped.
#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "device/device.hpp"

namespace kerf {

/// Names a command that does what `compile_for_parent` does, with the three arguments that are appended to it. Call it
/// before any thread is started.
void set_compiler_command(std::vector<std::string> words);

/// The program's binary. It is empty if no command is set, if the driver needs none, or if the child has failed.
std::string compile_in_child(const Device& device, const std::string& source, const std::string& options,
                             const std::stop_token& stop);

/// What the child must write to its standard output.
std::string compile_for_parent(const std::string& device, const std::string& source_file, const std::string& options);

}  // namespace kerf
