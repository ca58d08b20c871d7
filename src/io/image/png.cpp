// Each row is stored as its difference from the one above, and deflated with runs and Huffman codes alone. That suits
// flat colors and noise alike, and is many times as fast as a search for matches.
#include "io/image/png.hpp"

#include <zlib.h>

#include <array>
#include <memory>

namespace kerf {
namespace {

std::string big_endian(std::uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::string png_chunk(const std::string& type, const std::string& data) {
  const auto body = type + data;
  return big_endian(data.size()) + body +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

template <size_t kChannels>
std::string deflate_rows(std::span<const std::uint8_t> pixels, Size size) {
  constexpr Bytef kFilterUp = 2;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
  const size_t width = size.width;
  const std::vector<std::uint8_t> zeros(4 * width);
  std::vector<Bytef> row(1 + kChannels * width, kFilterUp);
  std::array<Bytef, 1 << 16> buffer{};
  std::string deflated;
  for (int y = 0; y < size.height; ++y) {
    const auto* own = &pixels[4 * width * y];
    const auto* above = y > 0 ? own - 4 * width : zeros.data();
    auto* filtered = &row[1];
    for (size_t x = 0; x < width; ++x) {
      for (size_t c = 0; c < kChannels; ++c) filtered[kChannels * x + c] = own[4 * x + c] - above[4 * x + c];
    }
    stream.next_in = row.data();
    stream.avail_in = row.size();
    do {
      stream.next_out = buffer.data();
      stream.avail_out = buffer.size();
      deflate(&stream, y + 1 == size.height ? Z_FINISH : Z_NO_FLUSH);
      deflated.append(reinterpret_cast<const char*>(buffer.data()), buffer.size() - stream.avail_out);
    } while (stream.avail_out == 0);
  }
  return deflated;
}

}  // namespace

std::string encode_png(std::span<const std::uint8_t> pixels, Size size) {
  constexpr char kBits = 8, kRgb = 2, kRgba = 6;
  std::uint8_t opacity = 255;
  for (size_t i = 3; i < pixels.size(); i += 4) opacity &= pixels[i];
  const bool is_opaque = opacity == 255;
  const auto header =
      big_endian(size.width) + big_endian(size.height) + std::string{kBits, is_opaque ? kRgb : kRgba, 0, 0, 0};
  return "\x89PNG\r\n\x1A\n" + png_chunk("IHDR", header) +
         png_chunk("IDAT", is_opaque ? deflate_rows<3>(pixels, size) : deflate_rows<4>(pixels, size)) +
         png_chunk("IEND", "");
}

}  // namespace kerf
