#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <stb_image_write.h>

#include <array>
#include <map>

#include "io/image/images.hpp"
#include "io/image/png.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf {
namespace {

constexpr int kJpegQuality = 95;

void append(void* bytes, void* more, int size) {
  static_cast<std::string*>(bytes)->append(static_cast<char*>(more), size);
}

template <class T>
const T* checked_data(const std::vector<T>& values, size_t channels, Size size) {
  if (values.empty() || values.size() != channels * size.width * size.height) {
    fail("the picture's data do not match its size, {}x{}", size.width, size.height);
  }
  return values.data();
}

std::string encode_pixels(const Picture& picture) {
  return encode_png({checked_data(picture.pixels, 4, picture.size), picture.pixels.size()}, picture.size);
}

std::string encode_jpeg(const Picture& picture) {
  std::string bytes;
  const auto [width, height] = picture.size;
  stbi_write_jpg_to_func(append, &bytes, width, height, 4, checked_data(picture.pixels, 4, picture.size), kJpegQuality);
  return bytes;
}

std::string encode_exr(const Picture& picture) {
  Imf::Header header(picture.size.width, picture.size.height);
  Imf::FrameBuffer frame;
  const auto add_layer = [&](const std::vector<float>& values, const std::vector<std::string>& channels) {
    const float* first = checked_data(values, channels.size(), picture.size);
    for (const auto& channel : channels) {
      header.channels().insert(channel, Imf::Channel(Imf::FLOAT));
      frame.insert(channel,
                   Imf::Slice::Make(Imf::FLOAT, first++, header.dataWindow(), channels.size() * sizeof(float)));
    }
  };
  add_layer(picture.radiance, {"R", "G", "B"});
  if (!picture.alpha.empty()) add_layer(picture.alpha, {"A"});
  if (!picture.albedo.empty()) add_layer(picture.albedo, {"albedo.R", "albedo.G", "albedo.B"});
  if (!picture.normal.empty()) add_layer(picture.normal, {"normal.X", "normal.Y", "normal.Z"});
  if (!picture.depth.empty()) add_layer(picture.depth, {"depth.Z"});
  Imf::StdOSStream stream;
  {
    // The file is complete only once it is closed.
    Imf::OutputFile output(stream, header);
    output.setFrameBuffer(frame);
    output.writePixels(picture.size.height);
  }
  return stream.str();
}

/// Rows run from the bottom; the negative scale means little-endian.
std::string encode_pfm(const Picture& picture) {
  auto bytes = fmt::format("PF\n{} {}\n-1.0\n", picture.size.width, picture.size.height);
  const float* values = checked_data(picture.radiance, 3, picture.size);
  const size_t row = size_t{3} * picture.size.width;
  for (size_t y = picture.size.height; y-- > 0;) bytes += bytes_of(std::span(values + y * row, row));
  return bytes;
}

auto encoder_for(const std::filesystem::path& file) {
  static const std::map<std::string, std::string (*)(const Picture&)> encoders{{".png", encode_pixels},
                                                                               {".jpg", encode_jpeg},
                                                                               {".jpeg", encode_jpeg},
                                                                               {".exr", encode_exr},
                                                                               {".pfm", encode_pfm}};
  const auto found = encoders.find(extension_of(file));
  if (found == encoders.end())
    fail("{}: cannot write this kind of file; expected .png, .jpg, .exr or .pfm", file.string());
  return found->second;
}

}  // namespace

void require_savable(const std::filesystem::path& file) {
  encoder_for(file);
  require_writable(file);
}

void save_picture(const Picture& picture, const std::filesystem::path& file) {
  const auto bytes = encoder_for(file)(picture);
  if (bytes.empty()) fail("{}: cannot write: out of memory", file.string());
  write_file(file, bytes);
}

}  // namespace kerf
