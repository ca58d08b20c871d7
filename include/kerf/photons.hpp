#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "kerf/device.hpp"
#include "kerf/scene.hpp"

namespace kerf {

struct FluenceOptions {
  static constexpr int kMostVoxels = 512;

  int voxels = 64;                           ///< Along the longest side of the box.
  std::optional<std::array<double, 6>> box;  ///< Its low corner, then its high one. Unset: the scene's bounds.
};

/// A pencil beam, in the file's own coordinates.
struct PhotonOptions {
  std::array<double, 3> from{};
  std::array<double, 3> along{0, 0, 1};
  int count = 1'000'000;
  std::uint32_t seed = 0;
  double time = 0;                        ///< The scene's clock, in seconds.
  std::optional<FluenceOptions> fluence;  ///< Unset: none is kept.
  DeviceOptions device;
  std::function<void(int done, int total)> on_progress;
};

/// The mean over each voxel, for one photon launched, per unit of area.
struct Fluence {
  std::array<int, 3> counts{};
  std::array<double, 3> low{};
  std::array<double, 3> voxel{};  ///< Its size.
  std::vector<float> values;      ///< Z runs fastest.
};

/// The first three are fractions that sum to 1.
struct PhotonResult {
  double absorbed = 0;
  double escaped_back = 0;  ///< By the sign of the last direction along the beam.
  double escaped_forward = 0;
  double unfinished = 0;      ///< The part of `absorbed` that was given up on, after a quarter of a million steps.
  double photons_per_ms = 0;  ///< From profiling events.
  Fluence fluence;
};

/// Monte Carlo photon transport, by the first channel of every color and medium. Throws `Error`.
PhotonResult trace_photons(const Scene& scene, const PhotonOptions& options);

/// Writes a NumPy array of float32, indexed [x, y, z]. The file appears whole or not at all.
void save_fluence(const Fluence& fluence, const std::filesystem::path& file);

/// Writes a `.png` or `.jpg` of the layer of voxels that the beam runs in, in false colors over six decades.
void save_fluence_slice(const Fluence& fluence, const PhotonOptions& beam, const std::filesystem::path& file);

}  // namespace kerf
