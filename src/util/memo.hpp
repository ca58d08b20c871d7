#pragma once

#include <cstdint>
#include <mutex>
#include <optional>

namespace kerf {

/// A value that an immutable object computes when it is first asked for. Thread-safe. A copy starts empty.
template <class T>
class Memo {
 public:
  Memo() = default;
  Memo(const Memo& /*other*/) {}
  Memo& operator=(const Memo&) = delete;

  /// Calls `make` unless the latest call had the same key.
  T get(const auto& make, std::uint64_t key = 0) const {
    const std::scoped_lock lock(mutex_);
    if (!value_ || key != key_) value_ = make();
    key_ = key;
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
  mutable std::uint64_t key_ = 0;
};

}  // namespace kerf
