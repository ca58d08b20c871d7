#include "io/drawing/svg/reader.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "io/drawing/svg/paths.hpp"
#include "io/drawing/svg/viewport.hpp"
#include "modeling/region.hpp"
#include "modeling/tessellation.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kerf::drawings {
namespace {

/// Their children are drawn only through a reference, if at all.
bool is_svg_resource(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"defs", "symbol", "clipPath", "mask", "marker", "pattern", "metadata", "foreignObject", "font"});
  return std::ranges::count(kNames, name) != 0;
}

struct IdIndex : pugi::xml_tree_walker {
  std::unordered_map<std::string_view, pugi::xml_node> elements;

  bool for_each(pugi::xml_node& node) override {
    if (const auto id = attribute_of(node, "id"); !id.empty()) elements.emplace(id, node);
    return true;
  }
};

class SvgReader {
 public:
  SvgReader(const std::filesystem::path& file, const SvgOptions& options)
      : file_(file.string()),
        options_(options),
        xml_(file_, decode_text(read_file(file, limits::kSceneFileBytes), file)),
        ledger_(file_, options.stop) {}

  Drawing read() try {
    auto root = xml_.root();
    if (local_name(root.name()) != "svg") xml_.fail_at(root, "not an SVG file: expected svg");
    root.traverse(ids_);
    const auto page = lay_out_page(root, options_.dpi, options_.as_snapshot);
    Context context{.matrix = page.placement, .is_drawn = !options_.id && !options_.layer};
    select(root, context);
    visit_children(root, context);
    if (shapes_.empty()) ledger_.warn(file_, "it has no shapes" + describe_selection());
    // OpenSCAD still applies the corner of the viewBox.
    if (options_.center && !shapes_.empty()) move_shapes(page.view_shift - glm::dvec2(bounds_.center()));
    return {std::move(shapes_), ledger_.warnings()};
  } catch (const SvgError& error) {
    xml_.fail_at(xml_.root(), error.what());
  }

 private:
  // What takes about as long as a point.
  static constexpr double kBytesPerPoint = 256;
  static constexpr double kPointsPerElement = 10;

  /// What an element gets from those around it.
  struct Context {
    glm::dmat3 matrix;
    bool is_drawn;
    bool is_in_layer = false;
    int depth = 0;
  };

  [[nodiscard]] std::string describe_selection() const {
    return (options_.id ? fmt::format(" with the id \"{}\"", *options_.id) : "") +
           (options_.layer ? fmt::format(" in the layer \"{}\"", *options_.layer) : "");
  }

  /// What is asked for by name is drawn even if it is hidden, but not what is hidden within it.
  void select(pugi::xml_node element, Context& context) const {
    const bool is_layer =
        attribute_of(element, "groupmode") == "layer" && options_.layer == attribute_of(element, "label");
    context.is_in_layer |= is_layer;
    const auto id = find_attribute(element, "id");
    if (options_.id ? !id.empty() && *options_.id == id.value() && (context.is_in_layer || !options_.layer)
                    : is_layer) {
      context.is_drawn = true;
    } else if (options_.as_snapshot && property_of(element, "display") == "none") {
      context.is_drawn = false;
    }
  }

  void visit_children(pugi::xml_node parent, const Context& context) {
    for (const auto child : parent) {
      ledger_.spend(1);
      if (child.type() == pugi::node_element && !is_svg_resource(local_name(child.name()))) visit(child, context);
    }
  }

  /// `placer` is the `use` that refers to the element.
  void visit(pugi::xml_node element, Context context, pugi::xml_node placer = {}) try {
    if (++context.depth > limits::kReferenceDepth)
      xml_.fail_at(element, fmt::format("it contains itself, or is nested more than {} deep", limits::kReferenceDepth));
    const auto name = local_name(element.name());
    // Each copy is parsed again.
    ledger_.spend(kPointsPerElement);
    for (const auto attribute : element.attributes())
      ledger_.spend(0.25 + static_cast<double>(std::strlen(attribute.value())) / kBytesPerPoint);
    select(element, context);
    context.matrix *= parse_transform(attribute_of(element, "transform"));
    if (name == "svg" || name == "symbol") context.matrix *= inner_viewport(element, placer);
    if (context.is_drawn) warn_of_effects(element);
    if (name == "use") return visit_copy(element, context);
    if (name == "text" || name == "flowRoot" || name == "image") {
      if (context.is_drawn)
        warn(element, name == "image" ? "an image is left out" : "text is left out; convert it to paths");
      return;
    }
    const auto subpaths = context.is_drawn ? trace_shape(element, options_.fineness, ledger_) : std::nullopt;
    subpaths ? add_shape(element, *subpaths, context.matrix) : visit_children(element, context);
  } catch (const SvgError& error) {
    warn(element, fmt::format("{} is left out: {}", local_name(element.name()), error.what()));
  }

  void visit_copy(pugi::xml_node use, Context context) {
    const auto link = attribute_of(use, "href");
    const auto found = link.starts_with('#') ? ids_.elements.find(link.substr(1)) : ids_.elements.end();
    if (found == ids_.elements.end()) throw SvgError(fmt::format("this file has no element \"{:.40}\"", link));
    context.matrix *= moving({user_length(use, "x"), user_length(use, "y")});
    visit(found->second, context, use);
  }

  void warn_of_effects(pugi::xml_node element) {
    for (const char* effect : {"clip-path", "mask"}) {
      if (property_of(element, effect).starts_with("url")) warn(element, fmt::format("{} is ignored", effect));
    }
  }

  void add_shape(pugi::xml_node element, const std::vector<Subpath>& subpaths, const glm::dmat3& matrix) {
    const auto require_in_range = [](const Polyline& points) {
      if (!is_in_range(points)) throw SvgError(fmt::format("a point is past the limit of {:g}", limits::kMagnitude));
    };
    std::vector<Outline> outlines;
    for (const auto& [points, is_closed] : subpaths) {
      require_in_range(points);
      if (points.size() > 1)
        modeling::append(outlines, is_closed ? modeling::Region{points} : stroke_of(element, points));
    }
    for (auto& outline : outlines) {
      transform_points(outline, matrix);
      require_in_range(outline);
    }
    if (outlines.empty()) return;
    bounds_.add(modeling::bounds_of(outlines));
    shapes_.push_back(std::move(outlines));
  }

  /// OpenSCAD takes a width of 1 unless a bare number is given.
  modeling::Region stroke_of(pugi::xml_node element, const Polyline& points) {
    using modeling::Cap;
    using modeling::Join;
    const auto width = parse_length(property_of(element, "stroke-width"));
    const bool has_width = width && width->unit.empty() && width->value > 0 && width->value <= limits::kMagnitude;
    const auto join = property_of(element, "stroke-linejoin");
    auto cap = property_of(element, "stroke-linecap");
    if (cap.empty()) cap = options_.as_snapshot ? "butt" : "square";
    constexpr double kMostPointsPerRoundJoin = 64;
    if (join == "round") modeling::require_few_points(kMostPointsPerRoundJoin * static_cast<double>(points.size()));
    modeling::require_few_crossings({points}, options_.stop);
    auto region = modeling::stroke(points, has_width ? width->value : 1,
                                   join == "round"   ? Join::round
                                   : join == "bevel" ? Join::chamfer
                                                     : Join::miter,
                                   cap == "round"  ? Cap::round
                                   : cap == "butt" ? Cap::butt
                                                   : Cap::square);
    for (const auto& outline : region) ledger_.spend(static_cast<double>(outline.size()));
    return region;
  }

  void move_shapes(const glm::dvec2& offset) {
    for (auto& shape : shapes_) {
      for (auto& outline : shape) transform_points(outline, moving(offset));
    }
  }

  void warn(pugi::xml_node element, const std::string& text) { ledger_.warn(xml_.location(element), text); }

  std::string file_;
  const SvgOptions& options_;
  XmlFile xml_;
  Ledger ledger_;
  IdIndex ids_;
  std::vector<std::vector<Outline>> shapes_;
  Bounds bounds_;
};

}  // namespace

Drawing read_svg(const std::filesystem::path& file, const SvgOptions& options) {
  return SvgReader(file, options).read();
}

}  // namespace kerf::drawings
