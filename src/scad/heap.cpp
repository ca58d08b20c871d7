#include "scad/heap.hpp"

#include <fmt/core.h>

#include <vector>

#include "scene/limits.hpp"
#include "util/fail.hpp"

namespace kerf::scad {
namespace {

[[noreturn]] void fail_memory() {
  throw Fault(fmt::format("the model's values need more than {} MiB", limits::kScadValueBytes >> 20));
}

}  // namespace

void fail_budget() {
  if (budget.stop != nullptr) throw_if_stopped(*budget.stop);
  if (budget.bytes < 0) fail_memory();
  throw Fault("the recursion does not end, or is too deep");
}

void require_memory(double bytes) {
  if (bytes > static_cast<double>(budget.bytes)) fail_memory();
}

void HeapObject::destroy() {
  constexpr int kDeepest = 200;
  // One variable, as mingw-w64 calls a function to find each.
  thread_local constinit std::pair<int, std::vector<HeapObject*>*> state{0, nullptr};
  auto& [depth, deferred] = state;
  if (depth == kDeepest) return deferred->push_back(this);
  if (depth > 0) {
    ++depth;
    delete this;
    --depth;
    return;
  }
  std::vector<HeapObject*> rest;
  deferred = &rest;
  depth = 1;
  delete this;
  while (!rest.empty()) {
    const HeapObject* next = rest.back();
    rest.pop_back();
    delete next;
  }
  depth = 0;
  deferred = nullptr;
}

}  // namespace kerf::scad
