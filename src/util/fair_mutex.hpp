#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace kerf {

/// A ticket lock: threads acquire it in the order in which they asked, so none starves.
class FairMutex {
 public:
  void lock() {
    std::unique_lock held(mutex_);
    const auto ticket = issued_++;
    passed_.wait(held, [&] { return served_ == ticket; });
  }

  void unlock() {
    const std::scoped_lock held(mutex_);
    ++served_;
    passed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable passed_;
  std::uint64_t issued_ = 0;
  std::uint64_t served_ = 0;
};

}  // namespace kerf
