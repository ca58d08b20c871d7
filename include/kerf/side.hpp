#pragma once

namespace kerf {

/// The standard views. The front faces -Y, and the corner is between front, right and top.
enum class Side { front, back, left, right, top, bottom, corner };

}  // namespace kerf
