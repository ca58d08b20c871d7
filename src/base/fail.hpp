#pragma once

#include <fmt/core.h>

#include <utility>

#include "kerf/error.hpp"

namespace kerf {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace kerf
