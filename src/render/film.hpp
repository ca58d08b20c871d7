#pragma once

#include "device/buffer.hpp"
#include "types.h"

namespace kerf {

/// The accumulation buffers of an image, in device memory.
struct Film {
  Buffer<glm::vec4> sums;
  Buffer<gpu::Guides> guides;
  Buffer<std::uint8_t> deferred_guides;            ///< Whether the latest sample has left its guides to `trace_guides`.
  Buffer<gpu::TraversalSample> traversal_samples;  ///< If the view counts its work.
};

}  // namespace kerf
