#include "session/file_watch.hpp"

#include <algorithm>
#include <utility>

#include "util/os.hpp"

namespace kerf {

FileWatch::Stamp FileWatch::stamp_of(const std::filesystem::path& file) {
  // A missing file has a stamp too.
  std::error_code ignored;
  return {os::modification_time(file), std::filesystem::file_size(file, ignored)};
}

void FileWatch::add(const std::filesystem::path& file, Time read_at) {
  const std::scoped_lock lock(mutex_);
  const auto stamp = stamp_of(file);
  // A time in the future comes from another clock, and says nothing of when the file was written.
  const bool is_newer = stamp.modified > read_at && stamp.modified <= Time::clock::now();
  if (stamps_.try_emplace(file, stamp).second && is_newer) changing_ = true;
}

void FileWatch::clear() {
  const std::scoped_lock lock(mutex_);
  stamps_.clear();
  changing_ = false;
}

bool FileWatch::watches(const std::filesystem::path& file) const {
  const std::scoped_lock lock(mutex_);
  std::error_code ignored;
  return std::ranges::any_of(stamps_,
                             [&](const auto& each) { return std::filesystem::equivalent(each.first, file, ignored); });
}

bool FileWatch::poll() {
  const std::scoped_lock lock(mutex_);
  bool changed = false;
  for (auto& [file, stamp] : stamps_) {
    const auto now = stamp_of(file);
    changed |= std::exchange(stamp, now) != now;
  }
  return std::exchange(changing_, changed) && !changed;
}

}  // namespace kerf
