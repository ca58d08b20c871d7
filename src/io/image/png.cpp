#include "io/image/png.hpp"

#include <png.h>
#include <zlib.h>

#include <memory>

#include "util/fail.hpp"

namespace kerf {

std::string encode_png(std::span<const std::uint8_t> pixels, Size size) {
  std::uint8_t opacity = 255;
  for (size_t i = 3; i < pixels.size(); i += 4) opacity &= pixels[i];
  const bool is_opaque = opacity == 255;

  const auto on_error = [](png_structp /*png*/, png_const_charp cause) { fail("cannot write a PNG: {}", cause); };
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto destroy = [&](png_structp own) { png_destroy_write_struct(&own, &info); };
  const std::unique_ptr<png_struct, decltype(destroy)> owner(png, destroy);
  if (info == nullptr) throw std::bad_alloc();

  std::string bytes;
  const auto on_bytes = [](png_structp own, png_bytep more, size_t count) {
    static_cast<std::string*>(png_get_io_ptr(own))->append(reinterpret_cast<const char*>(more), count);
  };
  png_set_write_fn(png, &bytes, on_bytes, [](png_structp /*png*/) {});
  // Runs of differences suit flat colors and noise alike, and are many times as fast as a search for matches.
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
  png_set_compression_strategy(png, Z_RLE);
  png_set_IHDR(png, info, size.width, size.height, 8, is_opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
  png_write_info(png, info);
  if (is_opaque) png_set_filler(png, 0, PNG_FILLER_AFTER);
  for (size_t row = 0; row < pixels.size(); row += size_t{4} * size.width) png_write_row(png, &pixels[row]);
  png_write_end(png, nullptr);
  return bytes;
}

}  // namespace kerf
