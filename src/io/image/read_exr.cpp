#include <ImfChannelList.h>
#include <ImfChromaticities.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

#include <algorithm>

#include "io/image/decoding.hpp"
#include "util/fail.hpp"

namespace kerf {
namespace {

/// Memory is touched only as rows are decoded, so a header that lies costs none.
void read_exr_rows(auto& input, auto& texels, const Imath::Box2i& window) {
  constexpr int kRowsAtOnce = 256;
  const int height = window.size().y + 1;
  for (int first = 0; first < height; first += kRowsAtOnce) {
    const int end = std::min(first + kRowsAtOnce, height);
    texels.resize(static_cast<size_t>(end) * (window.size().x + 1));
    input.readPixels(window.min.y + first, window.min.y + end - 1);
  }
}

/// R, G and B, or Y alone.
void read_full_channels(Imf::InputFile& input, bool is_gray, Image& image) {
  const auto window = input.header().dataWindow();
  image.texels.resize(1);
  Imf::FrameBuffer frame;
  const std::array channels{is_gray ? "Y" : "R", "G", "B"};
  for (int i = 0; i < 3; ++i)
    frame.insert(channels.at(i), Imf::Slice::Make(Imf::FLOAT, &image.texels[0][i], window, sizeof(glm::vec3)));
  input.setFrameBuffer(frame);
  read_exr_rows(input, image.texels, window);
  if (is_gray) std::ranges::for_each(image.texels, [](glm::vec3& texel) { texel = glm::vec3(texel.r); });
}

/// Y with subsampled RY and BY, which the library reconstructs.
void read_luminance_chroma(const std::filesystem::path& file, Image& image) {
  Imf::RgbaInputFile input(file.string().c_str());
  std::vector<Imf::Rgba> pixels;
  pixels.reserve(image.texels.capacity());
  pixels.resize(1);
  input.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), input.dataWindow()), 1, image.width);
  read_exr_rows(input, pixels, input.dataWindow());
  for (const auto& pixel : pixels) image.texels.emplace_back(float{pixel.r}, float{pixel.g}, float{pixel.b});
}

glm::dmat3 make_rgb_to_xyz(const Imf::Chromaticities& chromaticities) {
  const auto m = Imf::RGBtoXYZ(chromaticities, 1);
  return {m[0][0], m[0][1], m[0][2], m[1][0], m[1][1], m[1][2], m[2][0], m[2][1], m[2][2]};
}

/// The Bradford chromatic adaptation transform (Lam 1985), between two whites in XYZ.
glm::dmat3 make_white_adaptation(const glm::dvec3& from, const glm::dvec3& to) {
  const glm::dmat3 to_cones{0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296};
  const auto gain = (to_cones * to) / (to_cones * from);
  return glm::inverse(to_cones) * glm::dmat3{gain.x, 0, 0, 0, gain.y, 0, 0, 0, gain.z} * to_cones;
}

/// The file's white becomes D65. CIE XYZ has no white of its own, so its colors are taken as they are.
void convert_to_rec709(const Imf::Chromaticities& stated, Image& image) {
  const Imf::Chromaticities rec709;
  if (stated == rec709) return;
  const auto from = make_rgb_to_xyz(stated);
  const auto to = make_rgb_to_xyz(rec709);
  const bool is_xyz =
      stated.red == Imath::V2f(1, 0) && stated.green == Imath::V2f(0, 1) && stated.blue == Imath::V2f(0, 0);
  const auto adaptation = is_xyz ? glm::dmat3(1) : make_white_adaptation(from * glm::dvec3(1), to * glm::dvec3(1));
  const auto matrix = glm::inverse(to) * adaptation * from;
  if (!std::isfinite(glm::determinant(matrix))) fail("its chromaticities span no colors");
  for (auto& texel : image.texels) {
    // Mixing would turn an infinity into NaN.
    if (std::isfinite(double{texel.r} + texel.g + texel.b)) texel = matrix * glm::dvec3(texel);
  }
}

}  // namespace

Image read_exr(const std::filesystem::path& file) {
  Imf::InputFile input(file.string().c_str());
  const auto& header = input.header();
  Image image{header.dataWindow().size().x + 1, header.dataWindow().size().y + 1};
  image.texels.reserve(texel_count(image.width, image.height));
  const auto has = [&](const char* channel) { return header.channels().findChannel(channel) != nullptr; };
  if (!has("R") && !has("Y")) fail("it has no R, G and B channels");
  const bool has_chroma = !has("R") && (has("RY") || has("BY"));
  const bool is_gray = !has("R") && !has_chroma;
  has_chroma ? read_luminance_chroma(file, image) : read_full_channels(input, is_gray, image);
  if (!is_gray && Imf::hasChromaticities(header)) convert_to_rec709(Imf::chromaticities(header), image);
  return image;
}

}  // namespace kerf
