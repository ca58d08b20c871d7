#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <stb_image.h>
#include <webp/decode.h>

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <memory>

#include "io/image/images.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf {
namespace {

size_t texel_count(int width, int height) {
  const auto count = static_cast<size_t>(width) * static_cast<size_t>(height);
  if (count > limits::kImageTexels) fail("{}x{} is over the limit of {} pixels", width, height, limits::kImageTexels);
  return count;
}

Image read_exr(const std::filesystem::path& file) {
  Imf::InputFile input(file.c_str());
  const auto window = input.header().dataWindow();
  Image image{window.size().x + 1, window.size().y + 1};
  // Memory is touched only as rows are decoded, so a header that lies costs none.
  image.texels.reserve(texel_count(image.width, image.height));
  image.texels.resize(1);
  const auto has = [&](const char* channel) { return input.header().channels().findChannel(channel) != nullptr; };
  const bool gray = !has("R") && has("Y");
  if (!gray && !has("R")) fail("it has no R, G and B channels");

  Imf::FrameBuffer frame;
  const std::array channels{gray ? "Y" : "R", "G", "B"};
  for (int i = 0; i < 3; ++i) {
    frame.insert(channels.at(i), Imf::Slice::Make(Imf::FLOAT, &image.texels[0][i], window, sizeof(glm::vec3)));
  }
  input.setFrameBuffer(frame);
  constexpr int kRowsAtOnce = 256;
  for (int first = 0; first < image.height; first += kRowsAtOnce) {
    const int end = std::min(first + kRowsAtOnce, image.height);
    image.texels.resize(static_cast<size_t>(end) * image.width);
    input.readPixels(window.min.y + first, window.min.y + end - 1);
  }
  if (gray) std::ranges::for_each(image.texels, [](glm::vec3& texel) { texel = glm::vec3(texel.r); });
  return image;
}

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

}  // namespace

Bitmap decode_bitmap(std::string_view bytes) {
  if (bytes.size() > std::numeric_limits<int>::max()) fail("it is larger than 2 GiB");
  if (bytes.starts_with("RIFF")) return decode_webp(bytes);
  return decode_with_stb<Bitmap, glm::u8vec4>(bytes, stbi_load_from_callbacks, std::identity());
}

Image read_image(const std::filesystem::path& file) {
  require_readable(file);
  try {
    Image image = extension_of(file) == ".exr" ? read_exr(file) : read_with_stb(file);
    for (size_t i = 0; i < image.texels.size(); ++i) {
      auto& texel = image.texels[i];
      if (!std::isfinite(texel.r + texel.g + texel.b)) {
        fail("pixel ({}, {}) is NaN or infinite", i % image.width, i / image.width);
      }
      // Lossy EXR compression leaves slightly negative values beside a sun.
      texel = glm::max(texel, 0.0F);
    }
    return image;
  } catch (const std::exception& error) {
    fail("{}: cannot read the image: {}", file.string(), error.what());
  }
}

}  // namespace kerf
