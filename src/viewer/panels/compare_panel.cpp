#include "viewer/panels/compare_panel.hpp"

#include <imgui.h>

#include "analysis/check/text.hpp"
#include "analysis/parts.hpp"
#include "exporting/solid_export.hpp"
#include "modeling/distant_bodies.hpp"
#include "viewer/actions.hpp"
#include "viewer/file_actions.hpp"
#include "viewer/panels/widgets.hpp"

namespace kerf::viewer {
namespace {

void draw_change(const char* title, std::uint32_t color, const SolidChange& change, const ViewerContext& context) {
  colored(color, title);
  text_at_right(change.regions.empty() ? "nothing" : format_figure(change.volume) + context.unit("³"));
  draw_rows(title, change.regions.size(), 4, [&](size_t i) {
    const auto& region = change.regions[i];
    if (selectable(to_string(as_point(region.bounds.size()), kDiffTolerance / 3, " × ") + context.unit()))
      fly_to(region.center, std::nullopt, context);
  });
}

}  // namespace

ComparePanel::Result ComparePanel::run(const Request& request, const std::stop_token& stop) {
  const auto mesh_of = [&](const NodePtr& tree) {
    std::vector<std::string> unused_warnings;
    return modeling::mesh_distant_bodies(whole_solid(tree, request.is_model, unused_warnings), kDiffTolerance / 2,
                                         {stop});
  };
  const auto read = [&] {
    const ExportRequest other{.file = request.file,
                              .options = {.stop = stop},
                              .tolerance = kDiffTolerance / 2,
                              .on_message = [](const Message&) {}};
    return SolidExport(*load_scene(other.file, other.options), other).exact_mesh();
  };
  const auto now = mesh_of(request.now);
  auto diff = diff_solids(request.file.empty() ? mesh_of(request.before) : read(), now, kDiffTolerance, stop);
  auto scene = std::make_shared<Scene>(make_diff_scene(now, diff));
  return {std::move(diff), std::move(scene)};
}

bool ComparePanel::update(const ViewerContext& context) {
  auto& workspace = context.workspace;
  if (!workspace.is_open()) return false;
  const auto& built = *workspace.built();
  if (std::exchange(open_file_, workspace.file()) != open_file_ || !saved_) saved_ = saved_before_ = built.checked_tree;
  const bool is_as_saved = !workspace.is_unsaved() && built.request.text == workspace.document().text();
  if (is_as_saved && saved_ != built.checked_tree) saved_before_ = std::exchange(saved_, built.checked_tree);
  request_ = {built.checked_tree, built.checked_tree == saved_ ? saved_before_ : saved_, built.is_model,
              context.ui.compared_file};
  if (context.ui.comparing) job_.submit(request_);
  const auto before = std::exchange(outcome_, context.ui.comparing ? job_.outcome() : nullptr);
  workspace.inspection.changes = outcome_ && outcome_->result ? outcome_->result->scene : nullptr;
  return outcome_ != before;
}

void ComparePanel::draw(const ViewerContext& context) {
  auto& ui = context.ui;
  const bool is_current = outcome_ && outcome_->request == request_;
  if (!ui.comparing ||
      !section("Compare", true, ui.preferences, is_current ? "Compare###Compare" : "Comparing...###Compare"))
    return;
  if (begin_combo("Against", ui.compared_file.empty() ? "The last save" : ui.compared_file.filename().string())) {
    if (selectable("The last save", ui.compared_file.empty())) ui.compared_file.clear();
    ImGui::PushID("other");
    if (selectable("Another file...")) context.files.ask_for_model("Compare with", ui.compared_file);
    ImGui::PopID();
    ImGui::EndCombo();
  }
  if (!outcome_) return;
  if (!outcome_->result) return paragraph(outcome_->failure);
  if (request_.file.empty() && request_.before == request_.now)
    return paragraph("Move a slider, or save the file in your editor, to see what that changes.");
  draw_change("Added", kPassColor, outcome_->result->diff.added, context);
  draw_change("Removed", kErrorColor, outcome_->result->diff.removed, context);
}

}  // namespace kerf::viewer
