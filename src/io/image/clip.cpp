#include "io/image/clip.hpp"

#include <webp/encode.h>
#include <webp/mux.h>

#include <cmath>
#include <memory>

#include "io/image/gif.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf {
namespace {

/// The frames are all in memory at once.
constexpr size_t kMostClipPixels = size_t{1} << 29;
constexpr float kWebpQuality = 90;

/// When a frame starts. Rounding this, and not the delays, keeps the clip's length.
int start_of(const Clip& clip, size_t frame, double ticks_per_second) {
  return static_cast<int>(std::lround(static_cast<double>(frame) * ticks_per_second / clip.frames_per_second));
}

std::string encode_gif(const Clip& clip) {
  std::vector<int> delays;
  for (size_t i = 0; i < clip.frames.size(); ++i) delays.push_back(start_of(clip, i + 1, 100) - start_of(clip, i, 100));
  return kerf::encode_gif(clip.frames, delays, clip.size);
}

/// Empty if the library fails.
std::string encode_webp(const Clip& clip) {
  const auto [width, height] = clip.size;
  const std::unique_ptr<WebPAnimEncoder, decltype(&WebPAnimEncoderDelete)> encoder(
      WebPAnimEncoderNew(width, height, nullptr), WebPAnimEncoderDelete);
  WebPConfig settings;
  bool is_good = encoder && WebPConfigPreset(&settings, WEBP_PRESET_DRAWING, kWebpQuality) != 0;
  for (size_t i = 0; i < clip.frames.size() && is_good; ++i) {
    WebPPicture picture;
    WebPPictureInit(&picture);
    std::tie(picture.width, picture.height, picture.use_argb) = std::tuple(width, height, 1);
    is_good = WebPPictureImportRGBA(&picture, clip.frames[i].data(), 4 * width) != 0 &&
              WebPAnimEncoderAdd(encoder.get(), &picture, start_of(clip, i, 1000), &settings) != 0;
    WebPPictureFree(&picture);
  }
  WebPData data{};
  if (!is_good || WebPAnimEncoderAdd(encoder.get(), nullptr, start_of(clip, clip.frames.size(), 1000), nullptr) == 0 ||
      WebPAnimEncoderAssemble(encoder.get(), &data) == 0)
    return {};
  std::string bytes(data.bytes, data.bytes + data.size);
  WebPDataClear(&data);
  return bytes;
}

}  // namespace

bool is_clip_file(const std::filesystem::path& file) {
  return extension_of(file) == ".gif" || extension_of(file) == ".webp";
}

void require_savable(const Clip& clip, size_t frame_count, const std::filesystem::path& file) {
  // Browsers slow down a frame of under 20 ms.
  if (clip.frames_per_second > 50 || clip.frames_per_second < 0.1)
    fail("{}: expected from 0.1 to 50 frames a second, found {:g}", file.string(), clip.frames_per_second);
  const auto [width, height] = clip.size;
  if (std::max(width, height) > WEBP_MAX_DIMENSION || frame_count * width * height > kMostClipPixels)
    fail(
        "{}: {} frames of {}x{} are past the limit of {} million pixels, and {} a side; lower --size or --fps, or "
        "write numbered files",
        file.string(), frame_count, width, height, kMostClipPixels / 1'000'000, WEBP_MAX_DIMENSION);
  require_writable(file);
}

void save_clip(const Clip& clip, const std::filesystem::path& file) {
  const auto bytes = extension_of(file) == ".gif" ? encode_gif(clip) : encode_webp(clip);
  if (bytes.empty()) fail("{}: cannot write: out of memory", file.string());
  write_file(file, bytes);
}

}  // namespace kerf
