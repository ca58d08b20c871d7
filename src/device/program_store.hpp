#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <span>
#include <thread>

#include "device/program.hpp"

namespace kerf {

/// Builds programs on threads of its own, and keeps them. Thread-safe.
class ProgramStore {
 public:
  /// `on_built` is called from those threads, also when a build has failed.
  explicit ProgramStore(std::function<void()> on_built = {}) : on_built_(std::move(on_built)) {}
  ~ProgramStore() { cancel(); }
  ProgramStore(const ProgramStore&) = delete;
  ProgramStore& operator=(const ProgramStore&) = delete;

  /// Queues them in that order, ahead of all that have not been started.
  void build_next(std::span<const ProgramSpec> specs);
  /// The same, and waits until all are built or have failed. This thread takes them from the last.
  void build_now(std::span<const ProgramSpec> specs);
  /// Queues those that are new, behind all others. They are built one at a time, which leaves threads for the urgent
  /// ones.
  void build_last(std::span<const ProgramSpec> specs);

  enum class State { pending, failed, built };
  [[nodiscard]] State state_of(const ProgramSpec& spec) const;
  /// Waits for it or, if no thread has started it, builds it.
  Program get(const ProgramSpec& spec);

  /// How many builds its threads have ended.
  [[nodiscard]] int builds() const { return builds_; }

  /// For when the kernels' files have changed.
  void forget();
  /// Ends the builds that can be ended, and starts no more. `get` then throws for those.
  void cancel() { stop_.request_stop(); }

  static size_t most_threads();

 private:
  struct Entry {
    ProgramSpec spec;
    bool is_urgent = false;
    std::promise<Program> promise;
    std::shared_future<Program> program = promise.get_future().share();
  };
  using EntryPtr = std::shared_ptr<Entry>;

  [[nodiscard]] EntryPtr find(const ProgramSpec& spec) const;
  EntryPtr add(const ProgramSpec& spec);
  EntryPtr obtain(const ProgramSpec& spec);
  void start_threads();
  void serve();

  std::function<void()> on_built_;
  std::stop_source stop_;
  std::atomic<int> builds_ = 0;
  mutable std::mutex mutex_;
  std::condition_variable_any queued_;
  std::vector<EntryPtr> entries_;
  std::deque<EntryPtr> queue_;
  bool builds_spare_ = false;  ///< One that is not urgent is under way.
  std::vector<std::jthread> threads_;
};

}  // namespace kerf
