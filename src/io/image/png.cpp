#include "io/image/png.hpp"

#include <zlib.h>

#include <memory>
#include <vector>

namespace kerf {
namespace {

std::string big_endian(std::uint32_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

void append_chunk(std::string& png, std::string_view type, std::string_view data) {
  png += big_endian(data.size());
  const size_t start = png.size();
  png.append(type).append(data);
  png += big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(&png[start]), png.size() - start));
}

/// Compresses `input`, and appends a chunk whenever `block` is full or the stream ends.
void append_rows(std::string& png, z_stream& stream, std::span<Bytef> input, std::span<char> block, int flush) {
  stream.next_in = input.data();
  stream.avail_in = input.size();
  for (bool has_ended = false; stream.avail_in > 0 || (flush == Z_FINISH && !has_ended);) {
    if (stream.avail_out == 0) {
      stream.next_out = reinterpret_cast<Bytef*>(block.data());
      stream.avail_out = block.size();
    }
    has_ended = deflate(&stream, flush) == Z_STREAM_END;
    if (stream.avail_out == 0 || has_ended) append_chunk(png, "IDAT", {block.data(), block.size() - stream.avail_out});
  }
}

}  // namespace

std::string encode_png(std::span<const std::uint8_t> pixels, Size size) {
  std::uint8_t opacity = 255;
  for (size_t i = 3; i < pixels.size(); i += 4) opacity &= pixels[i];
  const size_t channels = opacity == 255 ? 3 : 4;

  std::string png = "\x89PNG\r\n\x1A\n";
  const char color_type = channels == 3 ? 2 : 6;
  append_chunk(png, "IHDR", big_endian(size.width) + big_endian(size.height) + std::string{8, color_type, 0, 0, 0});

  // Runs of differences suit flat colors and noise alike, and are many times as fast as a search for matches.
  constexpr Bytef kFilterUp = 2;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS, 8, Z_RLE) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
  const size_t width = size.width;
  const std::vector<std::uint8_t> zeros(4 * width);
  std::vector<Bytef> filtered(1 + channels * width, kFilterUp);
  std::vector<char> block(1 << 16);
  const std::uint8_t* above = zeros.data();
  for (size_t start = 0; start < pixels.size(); start += 4 * width) {
    const std::uint8_t* row = &pixels[start];
    for (size_t x = 0; x < width; ++x) {
      for (size_t c = 0; c < channels; ++c) filtered[1 + channels * x + c] = row[4 * x + c] - above[4 * x + c];
    }
    append_rows(png, stream, filtered, block, Z_NO_FLUSH);
    above = row;
  }
  append_rows(png, stream, {}, block, Z_FINISH);
  append_chunk(png, "IEND", "");
  return png;
}

}  // namespace kerf
