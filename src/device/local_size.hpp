#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "kerf/device.hpp"
#include "kerf/picture.hpp"

namespace kerf {

/// "WxH", with both above zero.
std::optional<Size> parse_size(std::string_view text);

/// "0", "N" or "WxH".
std::optional<LocalSize> parse_local_size(std::string_view text);

/// Zero for the driver's choice.
inline size_t work_items(LocalSize size) { return static_cast<size_t>(size.x) * std::max(size.y, 1); }

std::string to_string(const LocalSize& size);

}  // namespace kerf
