#include <stb_image.h>
#include <webp/decode.h>

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <memory>

#include "io/image/decoding.hpp"
#include "io/image/images.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf {
namespace {

/// stb pads a file that is cut short with zeros, and can spin on them for ever. This reader notices and stops it.
struct StrictSource {
  std::string_view rest;

  static int read(void* self, char* destination, int size) {
    auto& rest = static_cast<StrictSource*>(self)->rest;
    if (rest.empty()) fail("the file is cut short");
    const size_t count = rest.copy(destination, size);
    rest.remove_prefix(count);
    return static_cast<int>(count);
  }
  static void skip(void* self, int size) {
    auto& rest = static_cast<StrictSource*>(self)->rest;
    rest.remove_prefix(std::min<size_t>(size, rest.size()));
  }
  static int at_end(void* self) { return static_cast<StrictSource*>(self)->rest.empty() ? 1 : 0; }
};

const stbi_uc* start_of(std::string_view bytes) { return reinterpret_cast<const stbi_uc*>(bytes.data()); }

/// `load` gives `Stored` texels, and `decode` turns them into those of an `Image` or a `Bitmap`.
template <class Raster, class Stored, class Load, class Decode>
Raster decode_with_stb(std::string_view bytes, Load load, Decode decode) {
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(start_of(bytes), static_cast<int>(bytes.size()), &width, &height, nullptr) == 0) {
    fail("it is not a PNG, JPEG, TGA, BMP or HDR image");
  }
  // Deflate packs at most 1,032 bytes into one, of 8 pixels each. The other formats cannot do nearly as well.
  const size_t most_texels_per_byte = bytes.starts_with("\x89PNG") ? 8 * 1032 : 1024;
  const size_t count = texel_count(width, height);
  if (count > most_texels_per_byte * bytes.size())
    fail("it is damaged or cut short: {} bytes cannot hold {}x{} pixels", bytes.size(), width, height);
  const stbi_io_callbacks callbacks{StrictSource::read, StrictSource::skip, StrictSource::at_end};
  StrictSource source{bytes};
  const std::unique_ptr<void, void (*)(void*)> data(
      load(&callbacks, &source, &width, &height, nullptr, Stored::length()), stbi_image_free);
  if (!data) fail("it is damaged or cut short ({})", stbi_failure_reason());
  Raster raster{width, height, decltype(Raster::texels)(count)};
  std::ranges::transform(std::span(static_cast<const Stored*>(data.get()), count), raster.texels.begin(), decode);
  return raster;
}

Bitmap decode_webp(std::string_view bytes) {
  Bitmap bitmap;
  if (WebPGetInfo(start_of(bytes), bytes.size(), &bitmap.width, &bitmap.height) == 0)
    fail("it is damaged or cut short");
  const size_t count = texel_count(bitmap.width, bitmap.height);
  // The library's memory is touched only as rows are decoded, so a header that lies costs none.
  const std::unique_ptr<void, void (*)(void*)> data(WebPDecodeRGBA(start_of(bytes), bytes.size(), nullptr, nullptr),
                                                    WebPFree);
  if (!data) fail("it is damaged or cut short");
  const auto* first = static_cast<const glm::u8vec4*>(data.get());
  bitmap.texels.assign(first, first + count);
  return bitmap;
}

Image read_with_stb(const std::filesystem::path& file) {
  const auto bytes = read_file(file, std::numeric_limits<int>::max());
  if (stbi_is_hdr_from_memory(start_of(bytes), static_cast<int>(bytes.size())) != 0) {
    return decode_with_stb<Image, glm::vec3>(bytes, stbi_loadf_from_callbacks, std::identity());
  }
  return decode_with_stb<Image, glm::u16vec3>(bytes, stbi_load_16_from_callbacks, [](const glm::vec3& code) {
    return glm::convertSRGBToLinear(code / 65535.0F);
  });
}

/// An infinity is an overflow, as in a sun, and takes the greatest of its finite neighbors. A NaN takes their mean.
float estimate_from_neighbors(const Image& image, int x, int y, int channel) {
  const auto at = [&](int column, int row) {
    return image.texels[static_cast<size_t>(row) * image.width + column][channel];
  };
  double sum = 0;
  float greatest = 0;
  int count = 0;
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, image.height - 1); ++row) {
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, image.width - 1); ++column) {
      if (!std::isfinite(at(column, row))) continue;
      sum += at(column, row);
      greatest = std::max(greatest, at(column, row));
      ++count;
    }
  }
  return at(x, y) > 0 ? greatest : static_cast<float>(sum / std::max(count, 1));
}

/// In raster order, so that the middle of a patch has neighbors that are finite by then.
void fill_non_finite_pixels(const std::filesystem::path& file, Image& image) {
  size_t count = 0;
  glm::ivec2 first(0);
  for (size_t i = 0; i < image.texels.size(); ++i) {
    auto& texel = image.texels[i];
    if (std::isfinite(double{texel.r} + texel.g + texel.b)) continue;
    const glm::ivec2 pixel(i % image.width, i / image.width);
    if (count++ == 0) first = pixel;
    for (int channel = 0; channel < 3; ++channel) {
      if (!std::isfinite(texel[channel])) texel[channel] = estimate_from_neighbors(image, pixel.x, pixel.y, channel);
    }
  }
  if (count == 0) return;
  image.warnings.push_back(fmt::format("{}: NaN or infinity at pixel ({}, {}){} is filled in from the neighbors",
                                       file.string(), first.x, first.y,
                                       count > 1 ? fmt::format(" and {} more", count - 1) : ""));
}

}  // namespace

size_t texel_count(int width, int height) {
  const auto count = static_cast<size_t>(width) * static_cast<size_t>(height);
  if (count > limits::kImageTexels) fail("{}x{} is over the limit of {} pixels", width, height, limits::kImageTexels);
  return count;
}

Bitmap decode_bitmap(std::string_view bytes) {
  if (bytes.size() > std::numeric_limits<int>::max()) fail("it is larger than 2 GiB");
  if (bytes.starts_with("RIFF")) return decode_webp(bytes);
  return decode_with_stb<Bitmap, glm::u8vec4>(bytes, stbi_load_from_callbacks, std::identity());
}

Image read_image(const std::filesystem::path& file) {
  require_readable(file);
  try {
    Image image = extension_of(file) == ".exr" ? read_exr(file) : read_with_stb(file);
    fill_non_finite_pixels(file, image);
    // Lossy compression and colors outside the gamut leave negative values. The square of the greatest fits a float.
    constexpr auto kGreatest = static_cast<float>(limits::kMagnitude * limits::kMagnitude);
    for (auto& texel : image.texels) texel = glm::clamp(texel, 0.0F, kGreatest);
    return image;
  } catch (const std::exception& error) {
    fail("{}: cannot read the image: {}", file.string(), error.what());
  }
}

}  // namespace kerf
