#pragma once

#include "render/renderer.hpp"

namespace kerf {

/// A finished picture of the view, independent of what the renderer drew before. Of the options it takes the samples,
/// the look, the stop and the callbacks. One of more than `max_pixels`, by default what the devices have room for, is
/// made in strips.
Picture render_still(Renderer& renderer, const View& view, const RenderOptions& options,
                     std::optional<size_t> max_pixels = {});

}  // namespace kerf
