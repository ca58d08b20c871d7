#include "scad_geometry/preparation.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/mesh/model.hpp"
#include "scad/warnings.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"
#include "util/overloaded.hpp"

namespace kerf::scad {
namespace {

/// Hashes an operation's arguments, and checks their numbers.
struct FieldScan {
  const Element& element;
  std::uint64_t hash;
  std::optional<std::string>& oversized;
  bool is_finite = true;

  void operator()(std::string_view name, const auto& value) {
    if (name != "$fn" && name != "$fa" && name != "$fs") check(value);
    add(name);
    add(value);
  }

  template <class T>
  void add(const T& value) {
    if constexpr (std::is_same_v<T, IndexLists>) {
      for (const auto& list : value) add(list);
    } else if constexpr (std::ranges::contiguous_range<T>) {
      hash = hash_bytes(bytes_of<typename T::value_type>(value), hash);
    } else {
      hash = hash_values(hash, value);
    }
  }

  template <class T>
  void check(const T& value) {
    if constexpr (std::is_same_v<T, double>) {
      is_finite &= std::isfinite(value);
      if (!std::isfinite(value) || std::abs(value) <= limits::kMagnitude) return;
      const auto past = [&](double limit) {
        return fmt::format("{}: {:g} is past the limit of {:g}", element.location.text(), value, limit);
      };
      if (std::abs(value) > limits::kOperandMagnitude) throw Error(past(limits::kOperandMagnitude));
      if (!oversized) oversized = past(limits::kMagnitude);
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, IndexLists>) {
      return;
    } else if constexpr (std::ranges::range<T>) {
      for (const auto& item : value) check(item);
    } else if constexpr (requires { T::length(); }) {
      for (int i = 0; i < T::length(); ++i) check(value[i]);
    }
  }
};

bool has_size(const Operation& operation, double least) {
  const auto is_length = [=](double value) { return value >= least && std::isfinite(value); };
  return std::visit(
      Overloaded{[&]<int kDimension>(const op::Box<kDimension>& box) {
                   return is_length(box.size.x) && is_length(box.size.y) && is_length(box.size[kDimension - 1]);
                 },
                 [&]<int kDimension>(const op::Ball<kDimension>& ball) { return is_length(ball.radius); },
                 [&](const op::Cylinder& c) {
                   return is_length(c.height) && is_length(c.radius + c.top_radius) && c.radius >= 0 &&
                          c.top_radius >= 0;
                 },
                 [](const op::LinearExtrude& extrusion) { return extrusion.height > 0 && extrusion.direction.z > 0; },
                 [](const auto& /*other*/) { return true; }},
      operation);
}

class Preparer {
 public:
  Preparer(const Evaluation& evaluation, const std::stop_token& stop, std::vector<Diagnostic>& warnings)
      : evaluation_(evaluation), stop_(stop), warnings_(warnings) {}

  std::optional<std::string> oversized;

  /// With `needs_no_volume`, the element is an operand of a hull, a sum or a shadow, where a point or a plate counts.
  void visit(Element& element, int dimension, bool needs_no_volume) {
    if (!accept(element, dimension, needs_no_volume)) return make_empty(element);
    const auto* projection = element.as<op::Projection>();
    needs_no_volume = element.is(op::Plain::hull) || element.is(op::Plain::minkowski) ||
                      (projection != nullptr ? !projection->cut : needs_no_volume);
    std::erase_if(element.children, [](const Element& child) { return child.modifiers.background; });
    for (auto& child : element.children) {
      visit(child, element.child_dimension(), needs_no_volume);
      element.hash = hash_values(element.hash, child.hash);
    }
  }

  void finish() {
    for (auto& warning : warnings_) warning.text += describe_more_places(places_.at(warning.text).size() - 1);
    if (places_.size() > limits::kWarnings)
      warnings_.push_back(
          {.text = fmt::format("and {} more like these", places_.size() - limits::kWarnings), .is_note = true});
  }

 private:
  // `visit` recurses as deep as the model nests, so large locals are kept out of it.
  [[gnu::noinline]] static void make_empty(Element& element) {
    element = {.name = element.name, .location = element.location};
  }

  [[gnu::noinline]] bool accept(Element& element, int dimension, bool needs_no_volume) {
    throw_if_stopped(stop_);
    if (element.dimension == 0) return false;
    if (const auto* import = element.as<op::Import>(); import != nullptr && element.dimension != dimension &&
                                                       element.dimension == 3 &&
                                                       !meshes::is_mesh_extension(extension_of(import->file)))
      return refuse(element, fmt::format("is left out, as \"{}\" is no .svg or .dxf", import->file));
    if (element.dimension != dimension) return refuse(element, "is left out, as OpenSCAD does not mix 2D and 3D");
    FieldScan scan{element, hash_bytes(name_of(element.operation), evaluation_.rules->is_snapshot ? 1 : 0), oversized};
    for_each_field(element.operation, [&](std::string_view name, const auto& value) {
      if constexpr (std::is_same_v<decltype(value), const double&>) {
        if (name == "$fn" && value > limits::kSides && std::isfinite(value))
          fail("{}: $fn = {} is past the limit of {}", element.location.text(), value, limits::kSides);
      }
      scan(name, value);
    });
    // OpenSCAD drops a flattened outline wherever it is.
    const bool may_be_flat = needs_no_volume && dimension == 3;
    if (element.as<op::Transform>() != nullptr && (!scan.is_finite || (!may_be_flat && is_singular(element.matrix()))))
      return refuse(element, "is left out, as it is flattened or not finite", scan.is_finite && dimension == 3);
    if (!has_size(element.operation, needs_no_volume ? std::numeric_limits<double>::min() : 1 / limits::kMagnitude))
      return refuse(element, "is empty, as a size is zero, negative or not finite", true);
    if (!scan.is_finite && element.as<op::Color>() == nullptr)
      return refuse(element, fmt::format("is left out, as it has {} that is malformed or not finite",
                                         element.takes_children() ? "a number" : "a point"));
    if (const auto* file = element.file()) {
      const auto contents = hash_of(*file);
      if (!contents) return refuse(element, fmt::format("is left out, as there is no file \"{}\"", *file));
      scan.add(*contents);
    }
    for (const auto& font : evaluation_.fonts) {
      if (element.as<op::Text>() != nullptr) scan.add(hash_of(font.string()).value_or(0));
    }
    element.hash = scan.hash;
    return true;
  }

  std::optional<std::uint64_t> hash_of(const std::string& file) {
    const auto [entry, is_new] = file_hashes_.try_emplace(file);
    if (std::error_code ignored; is_new && std::filesystem::is_regular_file(file, ignored))
      entry->second = hash_bytes(read_file(file, limits::kSceneFileBytes));
    return entry->second;
  }

  bool refuse(const Element& element, std::string_view why, bool is_note = false) {
    const auto name = element.name != nullptr ? element.name->text : name_of(element.operation);
    Diagnostic warning{element.location.text(), fmt::format("{} {}", name, why), false, is_note};
    const auto [known, is_new] = places_.try_emplace(warning.text);
    known->second.insert(warning.location);
    if (is_new && places_.size() <= limits::kWarnings) warnings_.push_back(std::move(warning));
    return false;
  }

  const Evaluation& evaluation_;
  const std::stop_token& stop_;
  std::vector<Diagnostic>& warnings_;
  std::map<std::string, std::set<std::string>> places_;  ///< Of each warning's text.
  std::map<std::string, std::optional<std::uint64_t>> file_hashes_;
};

class MarkSearch {
 public:
  std::vector<MarkedElement> found;

  void visit(const Element& element, bool cuts, bool is_shown) {
    is_shown = enter(element, cuts, is_shown);
    const Element* first = nullptr;
    for (const auto& child : element.children) {
      if (first == nullptr && !child.modifiers.background) first = &child;
      visit(child, cuts || (element.is(op::Plain::difference) && &child != first), is_shown);
    }
    transforms_.pop_back();
  }

 private:
  /// Returns whether its children are part of something that is already marked.
  [[gnu::noinline]] bool enter(const Element& element, bool cuts, bool is_shown) {
    using enum Overlay::Kind;
    const auto& modifiers = element.modifiers;
    const bool is_marked = modifiers.background || (modifiers.highlight && !is_shown);
    if (is_marked && element.dimension != 0)
      found.push_back({element, transforms_.back(),
                       !modifiers.highlight ? background
                       : cuts               ? highlighted_cutter
                                            : highlight});
    const auto* transform = element.as<op::Transform>();
    transforms_.push_back(transform != nullptr ? transforms_.back() * transform->matrix : transforms_.back());
    return is_shown || modifiers.highlight;
  }

  std::vector<glm::dmat4> transforms_{glm::dmat4(1)};
};

}  // namespace

std::optional<std::string> prepare(Element& root, const Evaluation& evaluation, const std::stop_token& stop,
                                   std::vector<Diagnostic>& warnings) {
  Preparer preparer(evaluation, stop, warnings);
  preparer.visit(root, root.dimension, false);
  preparer.finish();
  return preparer.oversized;
}

std::vector<MarkedElement> marked_elements(const Element& root) {
  MarkSearch search;
  search.visit(root, false, false);
  std::erase_if(search.found, [](const MarkedElement& each) {
    return is_singular(each.transform) || !(glm::length(each.transform[3]) < limits::kMagnitude);
  });
  return std::move(search.found);
}

}  // namespace kerf::scad
