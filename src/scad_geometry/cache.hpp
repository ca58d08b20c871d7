#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "scad/program_cache.hpp"

namespace kerf::scad {

/// Results of geometric operations, by a hash of all that went into them. Thread-safe.
class GeometryCache {
 public:
  /// Null if there is none. A key is always used with one type.
  std::shared_ptr<const void> find(std::uint64_t key) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    found->second.last_use = load_;
    return found->second.value;
  }

  void store(std::uint64_t key, std::shared_ptr<const void> value) {
    const std::scoped_lock lock(mutex_);
    entries_[key] = {std::move(value), load_};
  }

  /// Forgets what the last few loads have not used.
  void begin_load() {
    constexpr int kKeptLoads = 4;
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [&](const auto& entry) { return load_ - entry.second.last_use >= kKeptLoads; });
    ++load_;
  }

 private:
  struct Entry {
    std::shared_ptr<const void> value;
    int last_use;
  };

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Entry> entries_;
  int load_ = 0;
};

/// What makes reading a model again quick. It checks the contents of files, so it is never stale. It serves one load at
/// a time.
struct Cache {
  ProgramCache programs;
  GeometryCache geometry;
};

}  // namespace kerf::scad
