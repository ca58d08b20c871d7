// Where variables live: frames for lexical scope, and a stack for the dynamic scope of `$` variables.
#pragma once

#include <unordered_set>

#include "scad/syntax.hpp"

namespace kerf::scad {

struct LinkedFile;
struct ModuleCall;

/// The variables of one scope. Value `i` belongs to the label of binding `i`.
struct Frame final : WithValues<Frame> {
  static Ref<Frame> make(std::span<const Expression> bindings, Frame* parent) {
    return new (static_cast<std::uint32_t>(bindings.size())) Frame(bindings, parent);
  }

  Frame& ancestor(std::uint32_t depth) {
    Frame* frame = this;
    while (depth-- > 0) frame = frame->parent.get();
    return *frame;
  }

  const Expression* bindings;
  Ref<Frame> parent;
  LinkedFile* file;
  const ModuleCall* call;  ///< Of the module whose text this scope is in.
  /// Named arguments that are no parameters, and definitions of names that the file lacks. OpenSCAD sets them anyway.
  std::unique_ptr<std::vector<std::pair<Symbol, Value>>> undeclared;

 private:
  Frame(std::span<const Expression> own, Frame* outer)
      : WithValues(static_cast<std::uint32_t>(own.size()), Value::unset()),
        bindings(own.data()),
        parent(outer),
        file(outer != nullptr ? outer->file : nullptr),
        call(outer != nullptr ? outer->call : nullptr) {}
};

/// A function value. One that is stored in its own frame makes a cycle, so all are listed, to be cut at the end.
struct Closure final : HeapObject {
  using Registry = std::unordered_set<Closure*>;

  Closure(const Expression& literal, Frame& scope, Registry& all) : function(&literal), frame(&scope), registry(all) {
    registry.insert(this);
  }
  ~Closure() override { registry.erase(this); }

  const Expression* function;
  Ref<Frame> frame;
  Registry& registry;
  Value self;  ///< The object that it was taken from, if it has a parameter `this`.
};

inline const Closure& closure_of(const Value& function) { return *static_cast<const Closure*>(function.heap()); }

/// Shallow binding (Baker 1978): each variable has one current value, and a stack holds those that it hides.
class SpecialVariables {
 public:
  /// Unset if it has no value.
  const Value& get(Symbol name) {
    Entry& entry = entry_of(name);
    entry.was_read = true;
    return entry.value;
  }
  bool was_read(Symbol name) { return entry_of(name).was_read; }

  void bind(Symbol name, Value value) {
    hidden_.emplace_back(name, std::exchange(entry_of(name).value, std::move(value)));
  }
  [[nodiscard]] size_t mark() const { return hidden_.size(); }
  /// Undoes the bindings since that mark.
  void unwind(size_t mark) {
    for (; hidden_.size() > mark; hidden_.pop_back())
      entries_[hidden_.back().first->id].value = std::move(hidden_.back().second);
  }

 private:
  struct Entry {
    Value value = Value::unset();
    bool was_read = false;
  };

  Entry& entry_of(Symbol name) {
    if (name->id >= entries_.size()) entries_.resize(symbol_count());
    return entries_[name->id];
  }

  std::vector<Entry> entries_;
  std::vector<std::pair<Symbol, Value>> hidden_;
};

}  // namespace kerf::scad
