#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace kerf {

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

/// Rows run from the top.
struct Picture {
  Size size;
  std::vector<float> radiance;       ///< Linear RGB, before exposure, mask and tone curve.
  std::vector<std::uint8_t> pixels;  ///< sRGB RGBA, as the window shows it.

  // The denoiser's guides, or empty: the means of what a pixel's samples see first. They are zero for the sky.
  std::vector<float> albedo;  ///< RGB.
  std::vector<float> normal;  ///< XYZ, in the world.
  std::vector<float> depth;   ///< Along the camera's axis.

  std::vector<float>
      alpha;  ///< Of a transparent picture, or empty. `radiance` is premultiplied by it, and `pixels` not.
};

/// Writes `pixels` to `.png` or `.jpg`, or `radiance` to `.exr` or `.pfm`; an `.exr` also gets the guides.
/// The file appears whole or not at all.
void save_picture(const Picture& picture, const std::filesystem::path& file);

}  // namespace kerf
