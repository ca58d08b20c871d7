#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "kerf/photons.hpp"
#include "kerf/picture.hpp"
#include "util/colormap.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf {
namespace {

constexpr float kDecades = 6;
constexpr int kSliceSide = 512;

void validate(const Fluence& fluence) {
  const auto [x, y, z] = fluence.counts;
  if (std::min({x, y, z}) < 1 || fluence.values.size() != size_t{1} * x * y * z) {
    fail("the fluence's values do not match its grid, {}x{}x{}", x, y, z);
  }
}

}  // namespace

void save_fluence(const Fluence& fluence, const std::filesystem::path& file) {
  constexpr size_t kHeaderBytes = 128;
  validate(fluence);
  const auto [x, y, z] = fluence.counts;
  std::string bytes{'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, kHeaderBytes - 10, 0};
  bytes += fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}, {}), }}", x, y, z);
  bytes.resize(kHeaderBytes, ' ');
  bytes.back() = '\n';
  write_file(file, bytes.append(bytes_of<float>(fluence.values)));
}

void save_fluence_slice(const Fluence& fluence, const PhotonOptions& beam, const std::filesystem::path& file) {
  validate(fluence);
  const auto& counts = fluence.counts;
  int normal = 1;
  for (const int axis : {0, 2})
    normal = std::abs(beam.along.at(axis)) < std::abs(beam.along.at(normal)) ? axis : normal;
  const int right = normal == 0 ? 1 : 0;
  const int up = normal == 2 ? 1 : 2;
  const double layer = (beam.from.at(normal) - fluence.low.at(normal)) / fluence.voxel.at(normal);
  std::array<size_t, 3> at{};
  at.at(normal) = static_cast<size_t>(std::clamp<double>(layer, 0, counts.at(normal) - 1));

  const int zoom = std::max(1, kSliceSide / std::max(counts.at(right), counts.at(up)));
  const float brightest = *std::ranges::max_element(fluence.values);
  Picture picture{{zoom * counts.at(right), zoom * counts.at(up)}};
  for (int row = picture.size.height - 1; row >= 0; --row) {
    for (int column = 0; column < picture.size.width; ++column) {
      at.at(right) = column / zoom;
      at.at(up) = row / zoom;
      const float value = fluence.values[(at[0] * counts[1] + at[1]) * counts[2] + at[2]];
      const glm::vec<3, std::uint8_t> color(colormap(value > 0 ? 1 + std::log10(value / brightest) / kDecades : 0));
      picture.pixels.insert(picture.pixels.end(), {color.r, color.g, color.b, 255});
    }
  }
  save_picture(picture, file);
}

}  // namespace kerf
