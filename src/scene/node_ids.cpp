#include "scene/node_ids.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>

#include "util/hash.hpp"

namespace kerf {

/// Pairs the entries of two versions.
class NodeIds::Matcher {
 public:
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

  Matcher(const NodeIds& old, const NodeIds& fresh)
      : old_(old.entries_), new_(fresh.entries_), old_of_(new_.size(), kNone), is_taken_(old_.size()) {
    pair(0, 0);
    using E = Entry;
    const auto match_leaves = [&](bool may_guess, auto... keys) {
      match_by(old.leaves_, fresh.leaves_, may_guess, keys...);
    };
    match_leaves(true, &E::names, &E::shape, &E::world_transform);  // Unchanged.
    match_leaves(false, &E::names, &E::shape, &E::transform);       // An ancestor has moved.
    match_leaves(false, &E::names, &E::shape);                      // Moved.
    match_leaves(false, &E::shape, &E::world_transform);            // Renamed.
    match_leaves(false, &E::names, &E::kind, &E::world_transform);  // Resized.
    match_leaves(false, &E::names, &E::kind);                       // Moved and resized.
    for (const bool is_exact : {true, false}) match_inner_nodes(is_exact);
    match_remaining_children();
  }

  [[nodiscard]] std::uint32_t old_of(size_t entry) const { return old_of_[entry]; }

 private:
  using Indices = std::vector<std::uint32_t>;

  void pair(std::uint32_t old, std::uint32_t fresh) {
    old_of_[fresh] = old;
    is_taken_[old] = true;
  }

  /// Pairs unmatched entries that have equal keys, in order. If more have a key on one side than on the other, that
  /// would be a guess.
  void match_by(const Indices& old, const Indices& fresh, bool may_guess, auto... keys) {
    struct Candidate {
      std::uint64_t key;
      bool is_new;
      std::uint32_t entry;
    };
    std::vector<Candidate> all;
    for (const auto i : old) {
      if (!is_taken_[i]) all.push_back({hash_values(0, old_[i].*keys...), false, i});
    }
    for (const auto i : fresh) {
      if (old_of_[i] == kNone) all.push_back({hash_values(0, new_[i].*keys...), true, i});
    }
    std::ranges::stable_sort(all, {}, &Candidate::key);
    for (auto first = all.begin(), end = first; first != all.end(); first = end) {
      end = std::find_if(first, all.end(), [&](const Candidate& each) { return each.key != first->key; });
      const auto middle = std::find_if(first, end, [](const Candidate& each) { return each.is_new; });
      if (!may_guess && middle - first != end - middle) continue;
      for (auto a = first, b = middle; a != middle && b != end; ++a, ++b) pair(a->entry, b->entry);
    }
  }

  static Indices count_matched_leaves(const std::vector<Entry>& entries, auto is_matched) {
    Indices counts(entries.size());
    for (size_t i = entries.size() - 1; i > 0; --i) {
      if (entries[i].child_count == 0 && is_matched(i)) counts[i] = 1;
      counts[entries[i].parent] += counts[i];
    }
    return counts;
  }

  /// Bottom up. A node's match is an ancestor of the match of its largest child: at first one of the same operation
  /// with as many matched leaves, and else any with a like number.
  void match_inner_nodes(bool is_exact) {
    const auto old_counts = count_matched_leaves(old_, [&](size_t i) { return is_taken_[i]; });
    const auto new_counts = count_matched_leaves(new_, [&](size_t i) { return old_of_[i] != kNone; });
    auto nearest = old_of_;
    for (std::uint32_t i = new_.size() - 1; i > 0; --i) {
      const auto count = new_counts[i];
      if (count == 0 || old_of_[i] != kNone) continue;
      const auto children = new_counts.begin() + new_[i].first_child;
      nearest[i] = nearest[std::max_element(children, children + new_[i].child_count) - new_counts.begin()];
      for (auto above = old_[nearest[i]].parent; above != 0 && old_counts[above] < 2 * count;
           above = old_[above].parent) {
        const bool fits =
            is_exact ? old_counts[above] == count && old_[above].shape == new_[i].shape : 2 * old_counts[above] > count;
        if (!fits || is_taken_[above]) continue;
        pair(nearest[i] = above, i);
        break;
      }
    }
  }

  /// Top down, for subtrees in which nothing has matched, such as a polygon whose points have all changed.
  void match_remaining_children() {
    const auto children_of = [](const Entry& entry) {
      Indices children(entry.child_count);
      std::iota(children.begin(), children.end(), entry.first_child);
      return children;
    };
    for (size_t i = 0; i < new_.size(); ++i) {
      const auto children = std::span(old_of_).subspan(new_[i].first_child, new_[i].child_count);
      if (old_of_[i] == kNone || std::ranges::count(children, kNone) == 0) continue;
      match_by(children_of(old_[old_of_[i]]), children_of(new_[i]), false, &Entry::names, &Entry::kind,
               &Entry::transform);
    }
  }

  const std::vector<Entry>& old_;
  const std::vector<Entry>& new_;
  Indices old_of_;
  std::vector<bool> is_taken_;
};

NodeIds::NodeIds(const Node& tree, const NodeIds* previous) : entries_(1) {
  std::vector<const Node*> nodes{&tree};
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    entries_[i].first_child = nodes.size();
    entries_[i].child_count = nodes[i]->children.size();
    const Entry parent = entries_[i];
    for (const auto& child : nodes[i]->children) {
      const bool is_moved = child->transform != glm::dmat4(1);
      const auto transform = is_moved ? hash_values(0, child->transform) : 0;
      nodes.push_back(child.get());
      entries_.push_back(
          {.parent = i,
           .kind = child->shape.index(),
           .shape = hash_shape(child->shape, 0),
           .names = child->name.empty() ? parent.names : hash_bytes(child->name, parent.names),
           .transform = is_moved                  ? transform
                        : parent.child_count == 1 ? parent.transform
                                                  : 0,
           .world_transform = is_moved ? hash_values(parent.world_transform, transform) : parent.world_transform});
    }
  }
  for (std::vector<std::uint32_t> stack{0}; !stack.empty();) {
    const auto index = stack.back();
    stack.pop_back();
    if (entries_[index].child_count == 0) leaves_.push_back(index);
    for (auto child = entries_[index].child_count; child-- > 0;) stack.push_back(entries_[index].first_child + child);
  }

  const auto matcher = previous != nullptr ? std::optional(Matcher(*previous, *this)) : std::nullopt;
  if (previous != nullptr) next_id_ = previous->next_id_;
  for (std::uint32_t i = 0; i < entries_.size(); ++i) {
    const auto old = matcher ? matcher->old_of(i) : Matcher::kNone;
    if (i > 0) entries_[i].id = old != Matcher::kNone ? previous->entries_[old].id : next_id_++;
    entries_by_id_.emplace_back(entries_[i].id, i);
  }
  std::ranges::sort(entries_by_id_);
}

NodeId NodeIds::id_of(const NodePath& path) const {
  size_t index = 0;
  for (const auto child : path) index = entries_.at(index).first_child + child;
  return entries_.at(index).id;
}

std::optional<NodePath> NodeIds::path_of(NodeId id) const {
  const auto found = std::ranges::lower_bound(entries_by_id_, std::pair(id, 0U));
  if (found == entries_by_id_.end() || found->first != id) return std::nullopt;
  NodePath path;
  for (auto i = found->second; i != 0; i = entries_[i].parent)
    path.push_back(i - entries_[entries_[i].parent].first_child);
  std::ranges::reverse(path);
  return path;
}

}  // namespace kerf
