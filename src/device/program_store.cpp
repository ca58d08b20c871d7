#include "device/program_store.hpp"

#include <algorithm>

namespace kerf {
namespace {

void fulfill(std::promise<Program>& promise, const std::function<Program()>& build) try {
  promise.set_value(build());
} catch (...) {
  promise.set_exception(std::current_exception());
}

}  // namespace

size_t ProgramStore::most_threads() {
  // A view needs no more programs than that.
  constexpr unsigned kEnough = 6;
  return std::clamp(std::thread::hardware_concurrency(), 1U, kEnough);
}

ProgramStore::EntryPtr ProgramStore::find(const ProgramSpec& spec) const {
  const auto found = std::ranges::find_if(entries_, [&](const EntryPtr& each) { return each->spec == spec; });
  return found == entries_.end() ? nullptr : *found;
}

ProgramStore::EntryPtr ProgramStore::add(const ProgramSpec& spec) {
  return entries_.emplace_back(std::make_shared<Entry>(Entry{spec}));
}

void ProgramStore::build_next(std::span<const ProgramSpec> specs) {
  const std::scoped_lock lock(mutex_);
  std::for_each(specs.rbegin(), specs.rend(), [&](const ProgramSpec& spec) {
    const auto known = find(spec);
    if (!known || std::erase(queue_, known) > 0) queue_.emplace_front(known ? known : add(spec))->is_urgent = true;
  });
  start_threads();
}

void ProgramStore::build_now(std::span<const ProgramSpec> specs) {
  if (specs.empty()) return;
  build_next(specs.first(specs.size() - 1));
  std::for_each(specs.rbegin(), specs.rend(), [&](const ProgramSpec& spec) { obtain(spec)->program.wait(); });
}

void ProgramStore::build_last(std::span<const ProgramSpec> specs) {
  const std::scoped_lock lock(mutex_);
  for (const auto& spec : specs) {
    if (!find(spec)) queue_.push_back(add(spec));
  }
  start_threads();
}

void ProgramStore::start_threads() {
  while (threads_.size() < std::min(entries_.size(), most_threads())) threads_.emplace_back([this] { serve(); });
  queued_.notify_all();
}

void ProgramStore::serve() {
  const auto stop = stop_.get_token();
  std::unique_lock lock(mutex_);
  const auto has_work = [&] { return !queue_.empty() && (queue_.front()->is_urgent || !builds_spare_); };
  while (queued_.wait(lock, stop, has_work) && !stop.stop_requested()) {
    const auto entry = queue_.front();
    queue_.pop_front();
    builds_spare_ |= !entry->is_urgent;
    lock.unlock();
    fulfill(entry->promise, [&] { return Program::build_beside_frames(entry->spec, stop); });
    ++builds_;
    if (on_built_) on_built_();
    lock.lock();
    builds_spare_ &= entry->is_urgent;
  }
}

ProgramStore::State ProgramStore::state_of(const ProgramSpec& spec) const try {
  const std::scoped_lock lock(mutex_);
  const auto entry = find(spec);
  if (!entry || entry->program.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return State::pending;
  entry->program.get();
  return State::built;
} catch (const std::exception&) {
  return State::failed;
}

ProgramStore::EntryPtr ProgramStore::obtain(const ProgramSpec& spec) {
  std::unique_lock lock(mutex_);
  auto entry = find(spec);
  const bool is_unstarted = !entry || std::erase(queue_, entry) > 0;
  if (!entry) entry = add(spec);
  lock.unlock();
  if (is_unstarted) {
    fulfill(entry->promise, [&] {
      throw_if_stopped(stop_.get_token());
      return Program(spec);
    });
  }
  return entry;
}

Program ProgramStore::get(const ProgramSpec& spec) {
  const auto entry = obtain(spec);
  try {
    return entry->program.get();
  } catch (...) {
    // The driver may do better the next time.
    const std::scoped_lock lock(mutex_);
    std::erase(entries_, entry);
    throw;
  }
}

void ProgramStore::forget() {
  const std::scoped_lock lock(mutex_);
  entries_.clear();
  queue_.clear();
}

}  // namespace kerf
