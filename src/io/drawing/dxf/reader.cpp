#include "io/drawing/dxf/reader.hpp"

#include <algorithm>
#include <numbers>
#include <optional>

#include "io/drawing/chaining.hpp"
#include "io/drawing/dxf/spline.hpp"
#include "scene/degrees.hpp"

namespace kerf::drawings {
namespace {

using DxfRecords = std::span<const DxfRecord>;

glm::dvec3 normal_of(const DxfRecord& entity) {
  const glm::dvec3 normal{entity.number(210), entity.number(220), entity.number(230, 1)};
  return glm::length(normal) > 0 ? glm::normalize(normal) : glm::dvec3(0, 0, 1);
}

/// From the entity's own coordinates, by DXF's "arbitrary axis algorithm". CAD programs mirror an arc by its normal.
glm::dmat3 object_frame(const DxfRecord& entity) {
  const auto normal = normal_of(entity);
  const bool is_near_z = std::max(std::abs(normal.x), std::abs(normal.y)) < 1.0 / 64;
  const auto x = glm::normalize(glm::cross(is_near_z ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1), normal));
  return affine({glm::dvec2(x), glm::dvec2(glm::cross(normal, x))});
}

/// Counter-clockwise from one angle to another. `turn` is a whole one.
double sweep_between(double start, double end, double turn) {
  return end >= start ? end - start : end - start + turn * std::ceil((start - end) / turn);
}

/// Turns entities into lines.
class DxfTracer {
 public:
  DxfTracer(const DxfFile& file, const DxfOptions& options, Ledger& ledger) : options_(options), ledger_(ledger) {
    const auto records = file.section("BLOCKS");
    for (auto start = records.begin(); start != records.end(); ++start) {
      if (start->type() != "BLOCK") continue;
      const auto end = std::ranges::find(start, records.end(), "ENDBLK", &DxfRecord::type);
      blocks_[start->text(kDxfName)] = {.start = &*start, .entities = {start + 1, end}};
      start = end - 1;
    }
  }

  /// As in OpenSCAD, the layer and the scale count only outside blocks.
  std::vector<Polyline> trace(DxfRecords entities) {
    std::vector<Polyline> lines;
    for (; !entities.empty(); entities = entities.subspan(1)) {
      const auto& entity = entities.front();
      if (depth_ == 0 && !options_.layer.empty() && entity.text(kDxfLayer) != options_.layer) continue;
      ledger_.spend(2);
      if (entity.type() == "INSERT") {
        insert_block(entity, lines);
      } else if (auto line = trace_first(entities); line.size() > 1) {
        lines.push_back(std::move(line));
      }
    }
    return lines;
  }

 private:
  enum { kRadius = 40, kBulge = 42, kEndAngle = 51 };

  struct Block {
    const DxfRecord* start;
    DxfRecords entities;
    std::optional<std::vector<Polyline>> lines;
  };
  /// The bulge is the tangent of a quarter of the angle of the arc to the next vertex.
  struct Vertex {
    glm::dvec2 point;
    double bulge = 0;
  };

  Polyline trace_first(DxfRecords entities) {
    const auto& entity = entities.front();
    const auto type = entity.type();
    if (type == "LINE") return {entity.point(0), entity.point(1)};
    if (type == "CIRCLE" || type == "ARC") return trace_circle(entity);
    if (type == "ELLIPSE") return trace_ellipse(entity);
    if (type == "LWPOLYLINE") return trace_polyline(entity, own_vertices(entity));
    if (type == "SPLINE") return trace_spline(entity, options_.fineness.curve_segments, ledger_);
    constexpr int kMeshFlags = 16 | 64;
    if (type == "POLYLINE" && (entity.flags() & kMeshFlags) == 0)
      return trace_polyline(entity, leading_vertices(entities.subspan(1)));
    constexpr std::array<std::string_view, 6> kWithoutShape{"VERTEX",   "SEQEND", "DIMENSION",
                                                            "VIEWPORT", "POINT",  "ATTDEF"};
    if (std::ranges::count(kWithoutShape, type) == 0) {
      ledger_.warn(entity.location(), fmt::format("{:.40} is left out{}", type == "POLYLINE" ? "a mesh" : type,
                                                  type.ends_with("TEXT") ? "; explode it to lines" : ""));
    }
    return {};
  }

  [[nodiscard]] double sides(double radius) const {
    return options_.fineness.sides(radius * (depth_ == 0 ? options_.scale : 1));
  }

  Polyline trace_arc(const Arc& arc, double segments) {
    Polyline points{arc.point_at(0)};
    add_inner_points(arc, segments, points, ledger_);
    points.push_back(arc.point_at(1));
    return points;
  }

  Polyline trace_circle(const DxfRecord& entity) {
    const double radius = entity.number(kRadius);
    Arc arc{entity.point(0), glm::dmat2(radius)};
    if (entity.type() == "ARC") {
      arc.start = entity.number(kDxfAngle);
      arc.sweep = sweep_between(arc.start, entity.number(kEndAngle), 360);
    }
    auto points = trace_arc(arc, sides(radius) * arc.sweep / 360);
    transform_points(points, object_frame(entity));
    return points;
  }

  Polyline trace_ellipse(const DxfRecord& entity) {
    enum { kRatio = 40, kStart = 41, kEnd = 42 };
    constexpr double kTurn = 2 * std::numbers::pi;
    const auto major = entity.point(1);
    const glm::dvec2 minor(glm::cross(normal_of(entity), glm::dvec3(major, 0)) * entity.number(kRatio, 1));
    const double start = entity.number(kStart);
    const double sweep = sweep_between(start, entity.number(kEnd, kTurn), kTurn);
    return trace_arc({entity.point(0), {major, minor}, glm::degrees(start), glm::degrees(sweep)},
                     sides(glm::length(major)) * sweep / kTurn);
  }

  static std::vector<Vertex> own_vertices(const DxfRecord& entity) {
    std::vector<Vertex> vertices;
    for (const auto& group : entity.groups) {
      if (group.code == kDxfPoint) vertices.push_back({{entity.number(group), 0}});
      if (vertices.empty()) continue;
      if (group.code == kDxfPoint + 10) vertices.back().point.y = entity.number(group);
      if (group.code == kBulge) vertices.back().bulge = entity.number(group);
    }
    return vertices;
  }

  static std::vector<Vertex> leading_vertices(DxfRecords records) {
    constexpr int kIsSplineControl = 16;
    std::vector<Vertex> vertices;
    for (const auto& record : records) {
      if (record.type() != "VERTEX") break;
      if ((record.flags() & kIsSplineControl) == 0) vertices.push_back({record.point(0), record.number(kBulge)});
    }
    return vertices;
  }

  Polyline trace_polyline(const DxfRecord& entity, std::vector<Vertex> vertices) {
    constexpr double kLeastBulge = 1e-6;
    if ((entity.flags() & 1) != 0 && !vertices.empty()) vertices.push_back(vertices.front());
    ledger_.spend(static_cast<double>(vertices.size()));
    Polyline points;
    for (size_t i = 0; i < vertices.size(); ++i) {
      const auto& [from, bulge] = vertices[i];
      points.push_back(from);
      if (i + 1 == vertices.size() || std::abs(bulge) < kLeastBulge) continue;
      const auto half = (vertices[i + 1].point - from) / 2.0;
      const auto spoke = glm::dvec2(half.y, -half.x) * (1 / bulge - bulge) / 2.0 - half;
      const Arc arc{from - spoke, {spoke, {-spoke.y, spoke.x}}, 0, 4 * atan_degrees(bulge)};
      add_inner_points(arc, sides(glm::length(spoke)) * std::abs(arc.sweep) / 360, points, ledger_);
    }
    transform_points(points, object_frame(entity));
    return points;
  }

  const std::vector<Polyline>& lines_of(Block& block) {
    if (block.lines) return *block.lines;
    if (++depth_ > limits::kReferenceDepth) {
      fail("{}: the block \"{:.40}\" contains itself, or is nested more than {} deep", block.start->location(),
           block.start->text(kDxfName), limits::kReferenceDepth);
    }
    if (block.start->point(0) != glm::dvec2(0))
      ledger_.warn(block.start->location(), "a block's base point is ignored, as in OpenSCAD; explode the block");
    block.lines = trace(block.entities);
    --depth_;
    return *block.lines;
  }

  void insert_block(const DxfRecord& entity, std::vector<Polyline>& lines) {
    enum { kScaleX = 41, kScaleY = 42, kColumnStep = 44, kRowStep = 45, kColumns = 70, kRows = 71 };
    const auto found = blocks_.find(entity.text(kDxfName));
    if (found == blocks_.end())
      return ledger_.warn(entity.location(), fmt::format("there is no block \"{:.40}\"", entity.text(kDxfName)));
    const auto& own = lines_of(found->second);
    const glm::ivec2 counts(std::max(entity.number(kColumns), 1.0), std::max(entity.number(kRows), 1.0));
    double points = 1;
    for (const auto& line : own) points += static_cast<double>(line.size());
    ledger_.spend(points * counts.x * counts.y);

    const auto frame = object_frame(entity) * moving(entity.point(0)) * turning(entity.number(kDxfAngle));
    const auto stretch = scaling({entity.number(kScaleX, 1), entity.number(kScaleY, 1)});
    const glm::dvec2 steps{entity.number(kColumnStep), entity.number(kRowStep)};
    for (int i = 0; i < counts.x * counts.y; ++i) {
      const auto matrix = frame * moving(steps * glm::dvec2(i % counts.x, i / counts.x)) * stretch;
      for (const auto& line : own) transform_points(lines.emplace_back(line), matrix);
    }
  }

  const DxfOptions& options_;
  Ledger& ledger_;
  std::map<std::string_view, Block> blocks_;
  int depth_ = 0;
};

}  // namespace

Drawing read_dxf(const std::filesystem::path& file, const DxfOptions& options) {
  // Ends that coincide are joined first, which keeps details that are finer than the gaps that OpenSCAD bridges.
  constexpr std::array kSpacings{0x1p-26, 0x1p-10};
  const DxfFile records(file);
  Ledger ledger(file.string(), options.stop);
  auto lines = DxfTracer(records, options, ledger).trace(records.section("ENTITIES"));
  if (lines.empty())
    ledger.warn(file.string(), options.layer.empty() ? "it has no lines"
                                                     : fmt::format("the layer \"{}\" has no lines", options.layer));
  for (auto& line : lines) {
    transform_points(line, scaling(glm::dvec2(options.scale)) * moving(-options.origin));
    if (!is_in_range(line)) fail("{}: a point is past the limit of {:g}", file.string(), limits::kMagnitude);
  }
  std::vector<Outline> loops;
  for (const double spacing : kSpacings) {
    throw_if_stopped(options.stop);
    for (auto& chain : chain_lines(std::exchange(lines, {}), spacing))
      (chain.front() == chain.back() ? loops : lines).push_back(std::move(chain));
  }
  for (auto& loop : loops) loop.pop_back();
  for (auto& line : lines) {
    const auto end = line.back() / options.scale + options.origin;
    // The profile of a revolve is often left open along its axis.
    const bool ends_on_axis = std::abs(line.front().x) + std::abs(line.back().x) < kSpacings.back();
    if (line.size() == 2 || !ends_on_axis)
      ledger.warn(fmt::format("{}: at ({:g}, {:g})", file.string(), end.x, end.y),
                  line.size() == 2 ? "a line is part of no outline, and is left out"
                                   : "an outline is open, and is closed by a straight line");
    loops.push_back(std::move(line));
  }
  return {{std::move(loops)}, ledger.warnings()};
}

}  // namespace kerf::drawings
