// Lists share their storage, as Go's slices do. A long result gets room on the side where it grew. If the next `concat`
// extends the list that reaches that room, it fills the room in, which no other list can see.
#include "scad/concatenation.hpp"

#include <algorithm>

namespace kerf::scad {
namespace {

constexpr size_t kLeastGrowingList = 64;
constexpr int kMostValuesSearched = 64;

Items items_of(const Value& value) { return value.is_list() ? value.items() : Items(&value, 1); }

size_t count_items(Items parts) {
  size_t count = 0;
  for (const auto& part : parts) count += items_of(part).size();
  return count;
}

void copy_items(Items parts, Value* place) {
  for (const auto& part : parts) place = std::ranges::copy(items_of(part), place).out;
}

/// Storage that held a reference to itself would never be freed. What is too large to search might.
bool may_refer_to(const Value& value, const List* list, int& budget) {
  if (--budget < 0 || value.is_function() || value.is_object()) return true;
  if (!value.is_list()) return false;
  auto* storage = static_cast<List*>(value.heap());
  return storage == list ||
         std::ranges::any_of(storage->values(), [&](const Value& item) { return may_refer_to(item, list, budget); });
}

bool may_refer_to(Items parts, const List* list) {
  for (const auto& part : parts) {
    for (const auto& item : items_of(part)) {
      if (int budget = kMostValuesSearched; may_refer_to(item, list, budget)) return true;
    }
  }
  return false;
}

}  // namespace

Value concatenate(Items parts) {
  if (parts.empty()) return Value::list(Items());
  const auto longest = std::ranges::max_element(parts, {}, [](const Value& part) { return part.items().size(); });
  const Items before(parts.begin(), longest);
  const Items after(longest + 1, parts.end());
  const size_t gain_before = count_items(before);
  const size_t gain_after = count_items(after);
  const auto middle = items_of(*longest);
  const size_t size = gain_before + middle.size() + gain_after;
  const bool grows = middle.size() >= kLeastGrowingList && 2 * middle.size() > size;
  if (auto* list = grows ? static_cast<List*>(longest->heap()) : nullptr) {
    const auto all = list->values();
    const size_t first = middle.data() - all.data();
    const auto fits = [](size_t gain, size_t room, size_t beyond) {
      return gain == 0 || (room == beyond && gain <= room);
    };
    if (fits(gain_before, list->room_before, first) &&
        fits(gain_after, list->room_after, all.size() - first - middle.size()) && !may_refer_to(before, list) &&
        !may_refer_to(after, list)) {
      copy_items(before, all.data() + first - gain_before);
      copy_items(after, all.data() + first + middle.size());
      list->room_before -= gain_before;
      list->room_after -= gain_after;
      return {Value::Type::list, list, first - gain_before, size};
    }
  }
  const bool gets_room = grows && !may_refer_to(before, nullptr) && !may_refer_to(after, nullptr);
  const size_t room_before = gets_room && gain_before > 0 ? size / 2 : 0;
  const size_t room_after = gets_room && gain_after > 0 ? size / 2 : 0;
  const auto storage = Value::list(room_before + size + room_after, [](size_t /*i*/) { return Value(); });
  auto* list = static_cast<List*>(storage.heap());
  list->room_before = room_before;
  list->room_after = room_after;
  copy_items(parts, list->values().data() + room_before);
  return {Value::Type::list, list, room_before, size};
}

}  // namespace kerf::scad
