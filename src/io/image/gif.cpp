#include "io/image/gif.hpp"

#include <bit>
#include <utility>

#include "io/image/palette.hpp"

namespace kerf {
namespace {

constexpr int kIndexBits = 8;

/// GIF's variant of LZW (Welch 1984): codes grow from 9 to 12 bits, and a full table is cleared.
std::string compress_lzw(std::span<const std::uint8_t> indices) {
  constexpr int kClear = 1 << kIndexBits, kEnd = kClear + 1, kCodes = 1 << 12;
  std::string bytes;
  std::uint32_t pending = 0;
  int pending_bits = 0;
  int last_code = kEnd;
  const auto put = [&](int code) {
    pending |= code << pending_bits;
    for (pending_bits += static_cast<int>(std::bit_width<unsigned>(last_code)); pending_bits >= 8; pending_bits -= 8)
      bytes += static_cast<char>(std::exchange(pending, pending >> 8));
  };

  // For a string's code and one more index, the code of the longer string.
  std::vector<std::uint16_t> longer(size_t{kCodes} << kIndexBits);
  std::vector<std::uint16_t*> filled;
  put(kClear);
  int string = indices.front();
  for (const auto index : indices.subspan(1)) {
    auto& known = longer[string << kIndexBits | index];
    if (known != 0) {
      string = known;
      continue;
    }
    put(std::exchange(string, index));
    known = ++last_code;
    filled.push_back(&known);
    if (last_code < kCodes - 1) continue;
    put(kClear);
    for (auto* entry : std::exchange(filled, {})) *entry = 0;
    last_code = kEnd;
  }
  put(string);
  // The decoder adds a string after that code too, which may widen the next.
  ++last_code;
  put(kEnd);
  if (pending_bits > 0) bytes += static_cast<char>(pending);
  return bytes;
}

void append_shorts(std::string& gif, std::initializer_list<int> numbers) {
  for (const int number : numbers) gif += {static_cast<char>(number), static_cast<char>(number >> 8)};
}

void append_sub_blocks(std::string& gif, std::string_view data) {
  for (size_t at = 0; at < data.size(); at += 255) {
    const auto block = data.substr(at, 255);
    gif.append(1, static_cast<char>(block.size())).append(block);
  }
  gif += '\0';
}

struct PixelWindow {
  glm::ivec2 low, high;  ///< `high` is past the last pixel.
};

/// At least one pixel, as a frame must have.
PixelWindow changed_window(std::span<const std::uint8_t> before, std::span<const std::uint8_t> after, Size size) {
  PixelWindow window{{size.width, size.height}, {0, 0}};
  for (int y = 0, i = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x, ++i) {
      if (before[i] != after[i]) window = {glm::min(window.low, {x, y}), glm::max(window.high, {x + 1, y + 1})};
    }
  }
  return window.high.x > 0 ? window : PixelWindow{{0, 0}, {1, 1}};
}

void append_image(std::string& gif, std::span<const std::uint8_t> indices, int width, const PixelWindow& window) {
  const auto extent = window.high - window.low;
  gif += ',';
  append_shorts(gif, {window.low.x, window.low.y, extent.x, extent.y});
  gif += {0, kIndexBits};
  std::vector<std::uint8_t> cropped;
  for (int y = window.low.y; y < window.high.y; ++y) {
    const auto row = indices.subspan(y * width + window.low.x, extent.x);
    cropped.insert(cropped.end(), row.begin(), row.end());
  }
  append_sub_blocks(gif, compress_lzw(cropped));
}

}  // namespace

std::string encode_gif(std::span<const std::vector<std::uint8_t>> frames, std::span<const int> delays, Size size) {
  Palette palette(frames);
  std::string gif = "GIF89a";
  append_shorts(gif, {size.width, size.height});
  constexpr char kHas256Colors = '\xF7';
  gif += {kHas256Colors, Palette::kTransparent, 0};
  auto colors = palette.colors();
  colors.resize(1 << kIndexBits, glm::u8vec3(0));
  for (const auto& color : colors) gif.append(&color.r, &color.r + 3);
  gif += "!\xFF\x0BNETSCAPE2.0";
  append_sub_blocks(gif, {"\1\0\0", 3});

  // An opaque frame is drawn over the last, so only what has changed is stored. One with holes replaces it whole.
  constexpr char kKeeps = 1 << 2, kClearsAndHasHoles = 2 << 2 | 1;
  const bool is_opaque = !palette.has_transparency();
  std::vector<std::uint8_t> before;
  for (size_t i = 0; i < frames.size(); ++i) {
    gif += {'!', '\xF9', 4, is_opaque ? kKeeps : kClearsAndHasHoles};
    append_shorts(gif, {delays[i]});
    gif += {Palette::kTransparent, 0};
    auto indices = palette.dither(frames[i], size.width);
    const PixelWindow whole{{0, 0}, {size.width, size.height}};
    append_image(gif, indices, size.width, is_opaque && i > 0 ? changed_window(before, indices, size) : whole);
    before = std::move(indices);
  }
  return gif += ';';
}

}  // namespace kerf
