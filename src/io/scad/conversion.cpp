#include "io/scad/conversion.hpp"

#include <fmt/core.h>

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <map>

#include "io/scad/primitives.hpp"
#include "io/scad/revolve.hpp"
#include "util/fail.hpp"

namespace kerf::scad {
namespace {

constexpr size_t kMaxWarnings = 20;

/// The state that a call inherits from its ancestors.
struct Context {
  int dimension;
  bool colored = false;  ///< In OpenSCAD the outermost color wins.
};

// `convert` recurses as deep as the file nests, so large locals are kept out of it.
class Converter {
 public:
  Converter(const Source& source, const MeshedNodes& meshed, const LoadOptions& options, Scene& scene)
      : source_(source), meshed_(meshed), options_(options), scene_(scene) {}

  /// Never null: what is empty still counts as an operand.
  NodePtr convert(const Call& call, Context context) {
    if (call.dimension == 0) return nothing_;
    if (call.dimension != context.dimension)
      return skip_with_warning(call, "is left out, as OpenSCAD does not mix 2D and 3D");
    if (const auto found = meshed_.find(&call); found != meshed_.end())
      return found->second ? with_source(found->second, call) : nothing_;
    if (call.children.empty()) return primitive(call);

    const auto node = begin_operation(call, context);
    if (!node) return skip_with_warning(call, "is left out, as it is flattened or not finite");
    for (const auto& child : call.children) node->children.push_back(convert(child, context));
    return call.name == "rotate_extrude" ? revolve(call, *node) : node;
  }

  void finish() {
    if (warnings_ > kMaxWarnings)
      scene_.warnings.push_back(fmt::format("and {} more like these", warnings_ - kMaxWarnings));
  }

 private:
  [[nodiscard, gnu::noinline]] NodePtr with_source(const NodePtr& node, const Call& call) const {
    auto copy = std::make_shared<Node>(*node);
    copy->source = source_.span_of(call);
    return copy;
  }

  [[gnu::noinline]] NodePtr primitive(const Call& call) {
    throw_if_stopped(options_.stop);
    const auto node = primitive_of(call.name, Parameters(source_, call), options_);
    return node ? with_source(node, call)
                : skip_with_warning(call, "is empty, as a size is zero, negative or not finite");
  }

  /// The node that will hold the call's children, which get `context` as it is left. Null if nothing comes of them.
  [[gnu::noinline]] std::shared_ptr<Node> begin_operation(const Call& call, Context& context) {
    auto node = std::make_shared<Node>(Node{.shape = call.name == "difference"     ? CsgOp::subtract
                                                     : call.name == "intersection" ? CsgOp::intersect
                                                                                   : CsgOp::unite});
    node->source = source_.span_of(call);
    if (call.name == "multmatrix") node->transform = matrix_of(Parameters(source_, call), context.dimension == 2);
    if (call.name == "linear_extrude") node->transform = stretch_of(Parameters(source_, call));
    if (call.name == "color" && !context.colored) {
      node->material = material_of(Parameters(source_, call));
      context.colored = node->material.has_value();
    }
    // An extrusion has one color, or none.
    if (call.name.ends_with("_extrude")) context = {2, true};
    return is_singular(node->transform) || !std::isfinite(glm::length(node->transform[3])) ? nullptr : node;
  }

  static glm::dmat4 matrix_of(const Parameters& parameters, bool flat) {
    const auto& rows = parameters.list(parameters[""], 3);
    glm::dmat4 matrix(1);
    for (int row = 0; row < 3; ++row) {
      const auto entries = parameters.vector<glm::dvec4>(rows[row]);
      for (int column = 0; column < 4; ++column) {
        if (!flat || (row != 2 && column != 2)) matrix[column][row] = entries[column];
      }
    }
    return matrix;
  }

  static glm::dmat4 stretch_of(const Parameters& parameters) {
    const double height = std::max(parameters.number("height"), 0.0);
    const double bottom = parameters.number_or("center", 0) != 0 ? -height / 2 : 0;
    return glm::scale(glm::translate(glm::dmat4(1), {0, 0, bottom}), {1, 1, height});
  }

  /// A negative channel means that none was given.
  std::optional<MaterialId> material_of(const Parameters& parameters) {
    const auto given = parameters.vector<glm::dvec4>(parameters[""]);
    const bool has_color = given.r >= 0 && given.g >= 0 && given.b >= 0;
    const bool translucent = given.a >= 0 && given.a < 1;
    if (!has_color && !translucent) return std::nullopt;
    Material material = kModelMaterial;
    const auto steps = [](double channel) {
      return static_cast<float>(std::round(std::min(channel, 1.0) * 255) / 255);
    };
    if (has_color) material.color = glm::convertSRGBToLinear(glm::vec3(steps(given.r), steps(given.g), steps(given.b)));
    if (translucent) material.alpha = steps(given.a);
    const auto [known, is_new] =
        materials_.try_emplace({material.color.r, material.color.g, material.color.b, material.alpha});
    if (is_new) known->second = scene_.add_material(material);
    return known->second;
  }

  [[gnu::noinline]] NodePtr revolve(const Call& call, const Node& sheet) {
    const Parameters parameters(source_, call);
    const auto sides_at = [&](double radius) { return sides_of(parameters, radius, options_.smooth); };
    const auto solid = revolved(sheet, arc_of(parameters), sides_at, options_.stop);
    return solid ? with_source(solid, call)
                 : skip_with_warning(call, "is left out, as its shape lies on both sides of the axis");
  }

  [[gnu::noinline]] NodePtr skip_with_warning(const Call& call, std::string_view why) {
    if (++warnings_ <= kMaxWarnings) {
      scene_.warnings.push_back(fmt::format("{}: {} {}", source_.location_of(call.name), call.name, why));
    }
    return nothing_;
  }

  const Source& source_;
  const MeshedNodes& meshed_;
  const LoadOptions& options_;
  Scene& scene_;
  const NodePtr nothing_ = make_node({.shape = CsgOp::unite});
  std::map<std::array<float, 4>, MaterialId> materials_;
  size_t warnings_ = 0;
};

}  // namespace

NodePtr convert(const Source& source, const MeshedNodes& meshed, const LoadOptions& options, Scene& scene) {
  Converter converter(source, meshed, options, scene);
  auto solid = converter.convert(source.root(), {source.root().dimension});
  converter.finish();
  return solid;
}

}  // namespace kerf::scad
