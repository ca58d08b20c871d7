#include "scad/symbol.hpp"

#include <deque>
#include <mutex>
#include <unordered_map>

namespace kerf::scad {
namespace {

struct SymbolTable {
  std::mutex mutex;
  std::deque<InternedName> names;
  std::unordered_map<std::string_view, Symbol> by_text;
};

SymbolTable& symbol_table() {
  static SymbolTable table;
  return table;
}

}  // namespace

Symbol intern(std::string_view text) {
  auto& [mutex, names, by_text] = symbol_table();
  const std::scoped_lock lock(mutex);
  if (const auto known = by_text.find(text); known != by_text.end()) return known->second;
  names.push_back({std::string(text), static_cast<std::uint32_t>(names.size()), text.starts_with('$')});
  return by_text[names.back().text] = &names.back();
}

size_t symbol_count() {
  const std::scoped_lock lock(symbol_table().mutex);
  return symbol_table().names.size();
}

}  // namespace kerf::scad
