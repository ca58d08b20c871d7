#include "viewer/panels/check_panel.hpp"

#include <fmt/ranges.h>
#include <imgui.h>

#include "analysis/check/text.hpp"
#include "analysis/parts.hpp"
#include "render/overlay.hpp"
#include "viewer/actions.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace {

void draw_swatch(size_t index, const std::string& meaning) {
  const auto& color = kMapColors.at(index);
  const float line = ImGui::GetFontSize();
  const auto corner = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + 0.1F * line},
                                            {corner.x + 0.8F * line, corner.y + 0.9F * line},
                                            IM_COL32(color.r, color.g, color.b, 255));
  ImGui::SetCursorScreenPos({corner.x + 1.2F * line, corner.y});
  note(meaning);
}

void draw_map_choice(MapKind& map) {
  ImGui::AlignTextToFramePadding();
  note("Map");
  for (const auto& [label, kind] :
       {std::pair("Off", MapKind::none), {"Walls", MapKind::walls}, {"Overhangs", MapKind::overhangs}}) {
    ImGui::SameLine();
    if (ImGui::RadioButton(label, map == kind)) map = kind;
  }
  if (map != MapKind::none) draw_swatch(1, map == MapKind::walls ? "too thin" : "needs support");
  if (map != MapKind::overhangs) return;
  ImGui::SameLine(0, ImGui::GetFontSize());
  draw_swatch(2, "a short bridge");
}

std::string counted(size_t count, const char* one, const char* many) {
  return fmt::format("{}{} {}", count, count == CheckReport::kMostListed ? "+" : "", count == 1 ? one : many);
}

}  // namespace

CheckPanel::Result CheckPanel::run(const Request& request, const std::stop_token& stop) {
  auto mapped = checking::check_tree(request.tree, request.is_model,
                                     {.wall = request.wall,
                                      .overhang = request.overhang,
                                      .stop = stop,
                                      .bridge = request.bridge,
                                      .parts = present_part_names(*request.tree, request.parts)});
  for (auto* corners : {&mapped.thin, &mapped.unsupported, &mapped.bridges}) {
    for (auto& corner : *corners) corner /= request.millimeters_per_unit;
  }
  return {std::move(mapped.report), std::make_shared<SurfaceMap>(SurfaceMap{std::move(mapped.thin)}),
          std::make_shared<SurfaceMap>(SurfaceMap{std::move(mapped.unsupported), std::move(mapped.bridges)}),
          part_candidates(*request.tree)};
}

bool CheckPanel::update(const ViewerContext& context) {
  auto& inspection = context.workspace.inspection;
  auto& map = context.ui.map;
  const bool is_on = context.workspace.is_open() && inspection.by_part;
  if (is_on) {
    const auto& built = *context.workspace.built();
    std::tie(request_.tree, request_.is_model, request_.millimeters_per_unit, request_.parts) =
        std::tie(built.checked_tree, built.is_model, built.scene.millimeters_per_unit, inspection.part_names);
    job_.submit(request_);
  }
  const auto before = std::exchange(outcome_, is_on ? job_.outcome() : nullptr);
  if (outcome_ != before) visited_.reset();
  if (!is_on || inspection.explosion != 0) map = MapKind::none;
  const bool has_map = map != MapKind::none && report() != nullptr && outcome_->request.tree == request_.tree;
  inspection.map = !has_map ? nullptr : map == MapKind::walls ? outcome_->result->walls : outcome_->result->overhangs;
  context.settings.view.map = map != MapKind::none;
  return outcome_ != before;
}

void CheckPanel::draw(const ViewerContext& context) {
  auto& inspection = context.workspace.inspection;
  if (!inspection.by_part) return;
  const bool is_current = outcome_ && outcome_->request == request_;
  if (!section("Check", true, context.ui.preferences, is_current ? "Check###Check" : "Checking...###Check")) return;
  // What follows changes its height with the choice.
  draw_part_choice(context);
  if (report() != nullptr) {
    draw_report(*report(), context);
  } else if (outcome_) {
    paragraph(outcome_->failure);
  }
  ImGui::Separator();
  const auto map = context.ui.map;
  draw_map_choice(context.ui.map);
  if (context.ui.map != map) inspection.explosion = 0;
  if (report() != nullptr && report()->parts.size() > 1)
    ImGui::SliderFloat("Explode", &inspection.explosion, 0, 2, "%.2f", ImGuiSliderFlags_AlwaysClamp);
  if (ImGui::TreeNodeEx("Limits and density", ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth))
    draw_limits(context);
}

void CheckPanel::draw_limits(const ViewerContext& context) {
  const auto edit = [](const char* label, double& value, double most, double speed, const std::string& format) {
    if (std::vector values{value}; drag(label, values, 0, most, speed, format.c_str())) value = values[0];
  };
  edit("Least wall", request_.wall, 1e6, 0.01, "%.5g" + context.unit());
  edit("Overhang", request_.overhang, 90, 0.2, "%.0f°");
  edit("Bridge", request_.bridge, 1e6, 0.1, "%.5g" + context.unit());
  edit("Density", density_, 1e6, 0.01, "%.3g g/cm³");
}

void CheckPanel::draw_part_choice(const ViewerContext& context) const {
  auto& chosen = context.workspace.inspection.part_names;
  if (!begin_combo("Parts", chosen.empty() ? "Automatic" : fmt::format("{}", fmt::join(chosen, ", ")))) return;
  if (selectable("Automatic", chosen.empty())) chosen.clear();
  for (const auto& name : report() != nullptr ? outcome_->result->part_candidates : std::vector<std::string>()) {
    ImGui::PushID(name.c_str());
    if (bool is_part = std::ranges::count(chosen, name) > 0; ImGui::Checkbox(with_glyphs(name.c_str()), &is_part))
      is_part ? chosen.push_back(name) : void(std::erase(chosen, name));
    ImGui::PopID();
  }
  ImGui::EndCombo();
}

void CheckPanel::draw_findings(const std::string& title, const std::string& passed, std::uint32_t color,
                               const std::vector<Row>& rows, Visit visit, const ViewerContext& context) {
  constexpr size_t kRowsShown = 5;
  if (rows.empty()) return passed.empty() ? void() : colored(kPassColor, passed);
  ImGui::PushID(static_cast<int>(color + static_cast<std::uint32_t>(visit)));
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  const int flags = ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth |
                    (color == kErrorColor || color == kWarningColor ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  const bool is_open = ImGui::TreeNodeEx("title", flags, "%s", title.c_str());
  ImGui::PopStyleColor();
  draw_rows("rows", is_open ? rows.size() : 0, kRowsShown, [&](size_t i) {
    const auto& [what, figure, place] = rows[i];
    const auto corner = ImGui::GetCursorScreenPos();
    const float room = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(figure.c_str()).x;
    const bool is_clicked = ImGui::Selectable("##row", visited_ == place.at, ImGuiSelectableFlags_AllowDoubleClick);
    if (ImGui::IsItemHovered()) {
      const auto source = place.source.file ? "\nDouble-click to open " + short_place(place.source) : "";
      ImGui::SetTooltip("%s", with_glyphs((what + source).c_str()));
    }
    auto& drawing = *ImGui::GetWindowDrawList();
    const ImVec4 clip(corner.x, corner.y, corner.x + room - ImGui::GetStyle().ItemSpacing.x,
                      corner.y + ImGui::GetFrameHeight());
    drawing.AddText(nullptr, 0, corner, ImGui::GetColorU32(ImGuiCol_Text), with_glyphs(what.c_str()), nullptr, 0,
                    &clip);
    drawing.AddText({corner.x + room, corner.y}, ImGui::GetColorU32(ImGuiCol_TextDisabled), figure.c_str());
    if (!is_clicked) return;
    if (ImGui::IsMouseDoubleClicked(0)) return open_in_editor(place.source, context.workspace);
    // An overhang shows from below, and all else best from above.
    auto& camera = context.settings.view.camera;
    const auto level = glm::cross(axes_of(camera).right, {0, 0, 1});
    camera.eye = camera.target + level + glm::dvec3(0, 0, visit == Visit::from_below ? -0.6 : 0.6);
    // A wall that faces the eye must not be cut away.
    const double margin = visit == Visit::cut_wall ? 1.5 * request_.wall : 0;
    fly_to(as_vector(place.at), visit == Visit::outside ? std::nullopt : std::optional(margin), context);
    context.ui.map = visit == Visit::cut_wall     ? MapKind::walls
                     : visit == Visit::from_below ? MapKind::overhangs
                                                  : MapKind::none;
    visited_ = place.at;
  });
  ImGui::PopID();
}

void CheckPanel::draw_report(const CheckReport& report, const ViewerContext& context) {
  const auto figure = [&](double value, const char* power) { return format_figure(value, 3) + context.unit(power); };
  const auto line_of = [](const CheckReport::Place& place) {
    return place.source.file ? fmt::format("line {}", place.source.line) : "";
  };
  const auto rows_of = [](const auto& items, const auto& row_of) {
    std::vector<Row> rows(items.size());
    std::ranges::transform(items, rows.begin(), row_of);
    return rows;
  };
  const auto plain = ImGui::GetColorU32(ImGuiCol_Text);
  draw_figure("Volume", to_string(report.volume) + context.unit("³"));
  draw_figure("Mass", format_figure(mass_of(report.volume, density_).value, 3) + " g");
  draw_figure("Area", to_string(report.area) + context.unit("²"));
  if (const auto& thinnest = report.walls.thinnest) draw_figure("Thinnest wall", figure(thinnest->value, ""));
  ImGui::Separator();

  const auto clashes = rows_of(report.clashes, [&](auto& each) {
    return Row{names_of(report, each), figure(each.amount.value, "³"), {each.at, report.parts[each.parts[1]].source}};
  });
  draw_findings(counted(clashes.size(), "clash", "clashes"),
                report.parts.size() > 1 ? fmt::format("None of its {} parts clash", report.parts.size()) : "",
                kErrorColor, clashes, Visit::cut, context);
  const auto walls = rows_of(report.walls.regions, [&](auto& each) {
    return Row{fmt::format("{} thick, {}", figure(each.thinnest, ""), figure(each.area, "²")), line_of(each), each};
  });
  draw_findings(counted(walls.size(), "thin wall", "thin walls"),
                "No wall is under " + figure(outcome_->request.wall, ""), kWarningColor, walls, Visit::cut_wall,
                context);
  const auto overhangs = rows_of(report.overhangs, [&](auto& each) {
    return Row{figure(each.area, "²") + " at z " + figure(each.at[2], ""), line_of(each), each};
  });
  draw_findings(counted(overhangs.size(), "overhang", "overhangs"), "No overhang needs support", kWarningColor,
                overhangs, Visit::from_below, context);
  const auto islands = rows_of(report.islands, [&](auto& each) {
    return Row{figure(each.at[2] - report.low[2], "") + " above the bed", line_of(each), each};
  });
  draw_findings(counted(islands.size(), "piece starts in the air", "pieces start in the air"), "", kErrorColor, islands,
                Visit::from_below, context);
  const auto gaps = rows_of(report.gaps, [&](auto& each) {
    return Row{names_of(report, each), each.amount.value > 0 ? figure(each.amount.value, "") : "touch", {each.at}};
  });
  draw_findings(counted(gaps.size(), "gap", "gaps"), "", plain, gaps, Visit::cut, context);
  const auto bodies = rows_of(report.bodies, [&](auto& each) {
    return Row{figure(each.volume, "³"), line_of(each), each};
  });
  draw_findings(fmt::format("{} separate bodies", bodies.size()), "It is one connected body", plain,
                bodies.size() > 1 ? bodies : std::vector<Row>(), Visit::outside, context);
}

}  // namespace kerf::viewer
