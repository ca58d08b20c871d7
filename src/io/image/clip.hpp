// Frames as one GIF or WebP file, which loops.
#pragma once

#include <filesystem>

#include "kerf/picture.hpp"

namespace kerf {

struct Clip {
  Size size;
  double frames_per_second;
  std::vector<std::vector<std::uint8_t>> frames;  ///< As `Picture::pixels`.
};

bool is_clip_file(const std::filesystem::path& file);

/// Throws unless that many frames of the clip's size and rate could be saved there.
void require_savable(const Clip& clip, size_t frame_count, const std::filesystem::path& file);

void save_clip(const Clip& clip, const std::filesystem::path& file);

}  // namespace kerf
