// Reference-counted memory for an evaluation, and the limits on its memory and stack. Nothing here is thread-safe.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <stop_token>
#include <utility>

#include "util/os.hpp"

namespace kerf::scad {

/// Ends an evaluation from code that knows no source location. The evaluator adds that.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What the evaluation on this thread may still use.
struct Budget {
  std::uintptr_t stack_end = 0;  ///< The stack grows down towards this.
  std::int64_t bytes = INT64_MAX / 2;
  const std::stop_token* stop = nullptr;
};
inline thread_local constinit Budget budget;

[[noreturn]] void fail_budget();

/// For every loop and recursion that a model controls.
inline void check_budget() {
  if (os::stack_position() < budget.stack_end || budget.bytes < 0 ||
      (budget.stop != nullptr && budget.stop->stop_requested()))
    fail_budget();
}

/// Throws unless the budget has room for that many more bytes.
void require_memory(double bytes);

class HeapObject {
 public:
  HeapObject() = default;
  HeapObject(const HeapObject&) = delete;
  HeapObject& operator=(const HeapObject&) = delete;
  virtual ~HeapObject() = default;

  void retain() { ++references_; }
  void release() {
    if (--references_ == 0) destroy();
  }
  [[nodiscard]] bool is_shared() const { return references_ > 1; }

 private:
  /// Takes bounded stack, however deeply objects are nested.
  void destroy();

  std::uint32_t references_ = 0;
};

template <class T>
class Ref {
 public:
  Ref(T* object = nullptr) : object_(object) {
    if (object_ != nullptr) object_->retain();
  }
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) object_->release();
  }

  [[nodiscard]] T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }

 private:
  T* object_;
};

}  // namespace kerf::scad
