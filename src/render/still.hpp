#pragma once

#include "render/renderer.hpp"

namespace kerf {

/// A finished picture of the view, which owes nothing to what the renderer drew before. Of the options it takes the
/// samples, the look, the stop and the callbacks. One of more than `most_pixels`, by default what the devices have room
/// for, is made in strips.
Picture still_of(Renderer& renderer, const View& view, const RenderOptions& options,
                 std::optional<size_t> most_pixels = {});

}  // namespace kerf
