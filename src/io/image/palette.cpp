#include "io/image/palette.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

namespace kerf {
namespace {

constexpr size_t kColors = 256;
constexpr int kHalfOpaque = 128;

/// The pixels in a cell of a histogram, or in several.
struct ColorSum {
  glm::dvec3 sum{0};
  double count = 0;

  void add(const ColorSum& other) {
    sum += other.sum;
    count += other.count;
  }
  [[nodiscard]] glm::dvec3 mean() const { return sum / count; }
};

struct ColorBox {
  explicit ColorBox(std::span<ColorSum> own) : cells(own) {
    for (const auto& cell : cells) all.add(cell);
    for (const auto& cell : cells) error += cell.count * glm::pow(cell.mean() - all.mean(), glm::dvec3(2));
  }

  std::span<ColorSum> cells;
  ColorSum all;
  glm::dvec3 error{0};  ///< Squared, by channel.
};

size_t color_index(const glm::u8vec3& color, int bits) {
  const auto top = glm::uvec3(color) >> (8U - bits);
  return (((top.r << bits) | top.g) << bits) | top.b;
}

/// Of an 8x8 Bayer matrix: the bits of y and of x ^ y, interleaved and reversed.
int bayer_threshold(size_t x, size_t y) {
  size_t threshold = 0;
  for (int bit = 0; bit < 3; ++bit) threshold = threshold << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
  return static_cast<int>(threshold);
}

}  // namespace

/// Heckbert's (1982) cuts, of the box with the largest squared error, through its mean (Wan, Wong and Prusinkiewicz
/// 1988).
Palette::Palette(std::span<const std::vector<std::uint8_t>> frames) : mixtures_(size_t{1} << 24) {
  constexpr int kBits = 6;
  std::vector<ColorSum> cells(size_t{1} << 3 * kBits);
  for (const auto& frame : frames) {
    for (size_t i = 0; i < frame.size(); i += 4) {
      const auto color = glm::make_vec3(&frame[i]);
      frame[i + 3] < kHalfOpaque ? void(has_transparency_ = true) : cells[color_index(color, kBits)].add({color, 1});
    }
  }
  std::erase_if(cells, [](const ColorSum& cell) { return cell.count == 0; });
  if (cells.empty()) return;

  std::vector<ColorBox> boxes{ColorBox(cells)};
  while (boxes.size() < std::min(kColors - 1, cells.size())) {
    auto& worst = *std::ranges::max_element(boxes, {}, [](const ColorBox& box) {
      return box.cells.size() > 1 ? box.error.r + box.error.g + box.error.b : -1;
    });
    const double* errors = glm::value_ptr(worst.error);
    const auto channel = static_cast<int>(std::max_element(errors, errors + 3) - errors);
    const auto whole = worst.cells;
    const auto upper = std::partition(whole.begin(), whole.end(), [&](const ColorSum& cell) {
      return cell.mean()[channel] < worst.all.mean()[channel];
    });
    const auto upper_count = std::clamp<size_t>(whole.end() - upper, 1, whole.size() - 1);
    worst = ColorBox(whole.first(whole.size() - upper_count));
    boxes.emplace_back(whole.last(upper_count));
  }
  for (const auto& box : boxes) colors_.emplace_back(glm::round(box.all.mean()));
}

std::uint8_t Palette::find_nearest(const glm::vec3& color) const {
  const auto nearest = std::ranges::min_element(colors_.begin() + 1, colors_.end(), {}, [&](const glm::u8vec3& entry) {
    return glm::dot(glm::vec3(entry) - color, glm::vec3(entry) - color);
  });
  return static_cast<std::uint8_t>(nearest - colors_.begin());
}

const Palette::Mixture& Palette::mixture_for(const glm::u8vec3& color) {
  auto& mixture = mixtures_[color_index(color, 8)];
  if (mixture.first != kTransparent) return mixture;
  mixture.first = find_nearest(color);
  const glm::vec3 nearest = colors_[mixture.first];
  const auto error = glm::vec3(color) - nearest;
  // The second is sought well beyond the color, as seen from the first.
  mixture.second = find_nearest(nearest + 4.0F * error);
  const auto step = glm::vec3(colors_[mixture.second]) - nearest;
  mixture.share = static_cast<std::uint8_t>(
      64 * std::clamp(glm::dot(error, step) / std::max(glm::dot(step, step), 1.0F), 0.0F, 1.0F));
  return mixture;
}

std::vector<std::uint8_t> Palette::dither(std::span<const std::uint8_t> frame, int width) {
  std::vector<std::uint8_t> indices(frame.size() / 4, kTransparent);
  for (size_t i = 0; i < indices.size(); ++i) {
    if (frame[4 * i + 3] < kHalfOpaque) continue;
    const auto& [first, second, share] = mixture_for(glm::make_vec3(&frame[4 * i]));
    indices[i] = bayer_threshold(i % width, i / width) < share ? second : first;
  }
  return indices;
}

}  // namespace kerf
