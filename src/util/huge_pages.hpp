#pragma once

#include <vector>

#include "util/os.hpp"

namespace kerf {

/// For a large array, faults on small pages take longer than filling it does.
template <class T>
void reserve_in_huge_pages(std::vector<T>& items, size_t count) {
  items.reserve(count);
  os::prefer_huge_pages(items.data(), count * sizeof(T));
}

}  // namespace kerf
