#pragma once

#include <fmt/core.h>

#include <stop_token>
#include <utility>

#include "kerf/error.hpp"

namespace kerf {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

/// For long loops. Inside nested TBB calls, return early instead: an exception there makes the other tasks skip work
/// that their callers rely on.
inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled("cancelled");
}

/// Whatever error a stop has become on its way up from `work`, it leaves as `Cancelled`, with that name.
auto run_cancellable(const std::string& name, const std::stop_token& stop, const auto& work) try {
  return work();
} catch (const std::exception&) {
  if (stop.stop_requested()) throw Cancelled(name + ": cancelled");
  throw;
}

}  // namespace kerf
