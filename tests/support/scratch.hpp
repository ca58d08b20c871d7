#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <string>

#include "kerf/kerf.hpp"
#include "util/process.hpp"

namespace kerf::test {

/// A folder that lasts as long as the test process.
const std::filesystem::path& scratch();

/// Writes a file in the scratch folder and returns its path.
std::filesystem::path write_scratch(const std::string& name, std::string_view bytes);

/// A scene file with these objects, and any other members (each followed by a comma).
std::string scene_text(const std::string& objects, const std::string& members = "");
std::shared_ptr<const Scene> scene_of(const std::string& objects, const std::string& members = "");

/// `variables` are "NAME=VALUE".
Finished run_kerf(std::vector<std::string> arguments, const std::vector<std::string>& variables = {});

/// The message of the `Error` that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

/// The variables for a driver that fails while the scratch folder holds a file "fail". See failing_driver.cpp.
inline std::vector<std::string> failing_driver() {
  return {"LD_PRELOAD=" KERF_FAILING_DRIVER, "FAILING_DRIVER=" + (scratch() / "fail").string()};
}

/// The words for `env` after which a program finds two PoCL devices, and no other.
std::vector<std::string> two_cpus();

}  // namespace kerf::test
