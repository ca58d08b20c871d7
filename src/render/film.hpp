#pragma once

#include "device/buffer.hpp"
#include "types.h"

namespace kerf {

/// A picture's samples, summed, in device memory.
struct Film {
  Buffer<glm::vec4> sums;
  Buffer<gpu::Guides> guides;
};

}  // namespace kerf
