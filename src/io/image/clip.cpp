#include "io/image/clip.hpp"

#include <cgif.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <cmath>
#include <memory>

#include "io/image/palette.hpp"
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

/// Each is empty if its library fails.
std::string encode_gif(const Clip& clip) {
  Palette palette(clip.frames);
  auto colors = palette.colors();
  std::string bytes;
  CGIF_Config header{.pGlobalPalette = &colors[0].r,
                     .attrFlags = static_cast<std::uint32_t>(
                         CGIF_ATTR_IS_ANIMATED | (palette.has_transparency() ? CGIF_ATTR_HAS_TRANSPARENCY : 0)),
                     .width = static_cast<std::uint16_t>(clip.size.width),
                     .height = static_cast<std::uint16_t>(clip.size.height),
                     .numGlobalPaletteEntries = static_cast<std::uint16_t>(colors.size()),
                     .pWriteFn =
                         [](void* all, const std::uint8_t* more, size_t size) {
                           static_cast<std::string*>(all)->append(more, more + size);
                           return 0;
                         },
                     .pContext = &bytes};
  CGIF* gif = cgif_newgif(&header);
  if (gif == nullptr) return {};
  for (size_t i = 0; i < clip.frames.size(); ++i) {
    auto indices = palette.dither(clip.frames[i], clip.size.width);
    CGIF_FrameConfig frame{.pImageData = indices.data(),
                           .genFlags = CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                           .delay = static_cast<std::uint16_t>(start_of(clip, i + 1, 100) - start_of(clip, i, 100))};
    cgif_addframe(gif, &frame);
  }
  return cgif_close(gif) == CGIF_OK ? bytes : "";
}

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
