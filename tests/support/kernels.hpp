#pragma once

#include "device/program.hpp"
#include "device/source.hpp"
#include "render/features.hpp"
#include "util/files.hpp"

namespace kerf::test {

/// A file of `tests/kernels/`, which may include kerf's own.
inline Program test_program(const Device& device, const std::string& file, Features features,
                            const BuildConfig& build) {
  const auto read = [&](const std::string& name) {
    return name == file ? read_file(KERF_SOURCE_DIR "/tests/kernels/" + file) : kernels_in({})(name);
  };
  return {device, assemble_source(file, read), build_options(features) + compiler_options(build, device.info())};
}

}  // namespace kerf::test
