#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>

namespace kerf {

/// Polls files by name, so that it follows an editor that saves by renaming, sees a missing file appear, and works on
/// network drives. Thread-safe.
class FileWatch {
 public:
  static constexpr std::chrono::milliseconds kPollingInterval{25};
  using Time = std::chrono::system_clock::time_point;

  /// `read_at` is a time before the file was read: it may have changed again since.
  void add(const std::filesystem::path& file, Time read_at);

  void clear();

  /// Whether it is one of the files, under any name.
  [[nodiscard]] bool watches(const std::filesystem::path& file) const;

  /// True once per change, after the files have been stable for two polls: a save is not atomic.
  bool poll();

 private:
  struct Stamp {
    Time modified;
    std::uintmax_t size;
    bool operator==(const Stamp&) const = default;
  };
  static Stamp stamp_of(const std::filesystem::path& file);

  mutable std::mutex mutex_;
  std::map<std::filesystem::path, Stamp> stamps_;
  bool changing_ = false;
};

}  // namespace kerf
