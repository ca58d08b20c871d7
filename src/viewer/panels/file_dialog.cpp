#include "viewer/panels/file_dialog.hpp"

#include <imgui.h>

#include <algorithm>
#include <utility>

#include "util/files.hpp"
#include "util/os.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace fs = std::filesystem;

FileDialog::FileDialog(Request request) : request_(std::move(request)) {
  for (const auto& [name, folder] : os::usual_places()) places_.emplace_back(name, folder);
  const auto add_place = [&](const fs::path& folder) {
    std::error_code ignored;
    const bool is_new = std::ranges::none_of(places_, [&](const auto& place) { return place.second == folder; });
    if (is_new && os::is_absolute(folder) && fs::is_directory(folder, ignored))
      places_.emplace_back(folder.filename().string(), folder);
  };
  add_place(request_.start.parent_path());
  for (const auto& file : recent_files()) add_place(file.parent_path());
  type(request_.start);
}

void FileDialog::type(const fs::path& path) {
  text_ = {};
  path.string().copy(text_.data(), text_.size() - 1);
  takes_focus_ = true;
}

fs::path FileDialog::typed() const {
  std::string_view path = text_.data();
  // As Windows' "Copy as path" gives it.
  if (path.size() > 1 && path.starts_with('"') && path.ends_with('"')) path = path.substr(1, path.size() - 2);
  if (path.starts_with("~/") && !os::home_folder().empty()) return os::home_folder() / path.substr(2);
  return os::is_absolute(path) ? path : folder_ / path;
}

void FileDialog::list_folder() {
  // A name that is typed without a folder is in the one that is listed.
  std::error_code ignored;
  const auto folder =
      os::is_absolute(text_.data()) || text_[0] == '~' ? os::lexically_normal(typed().parent_path()) : folder_;
  if ((folder == folder_ && !entries_.empty()) || !fs::is_directory(folder, ignored)) return;
  folder_ = folder;
  message_.clear();
  entries_ = {"../"};
  for (fs::directory_iterator entry(folder, ignored); entry != fs::directory_iterator(); entry.increment(ignored)) {
    const auto name = entry->path().filename().string();
    const bool is_folder = entry->is_directory(ignored);
    if (!name.starts_with('.') &&
        (is_folder || std::ranges::count(request_.kinds[kind_].extensions, extension_of(name)) > 0))
      entries_.push_back(is_folder ? name + "/" : name);
  }
  std::ranges::sort(entries_, {}, [](const std::string& name) { return std::pair(!name.ends_with('/'), name); });
}

void FileDialog::enter_folder(const fs::path& folder) { type(folder / (writes() ? typed().filename() : "")); }

void FileDialog::draw_places(float width, float height) {
  ImGui::BeginChild("places", {width, height});
  for (const auto& [name, folder] : places_) {
    ImGui::PushID(folder.string().c_str());
    if (selectable(name, folder == folder_)) enter_folder(folder);
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", with_glyphs(folder.string().c_str()));
    ImGui::PopID();
  }
  ImGui::EndChild();
}

void FileDialog::draw_kinds() {
  const auto& kinds = request_.kinds;
  // The format follows a name that is typed.
  const auto has_typed = [&](const FileKind& kind) {
    return std::ranges::count(kind.extensions, extension_of(typed())) > 0;
  };
  const auto of_typed = writes() ? std::ranges::find_if(kinds, has_typed) : kinds.end();
  auto chosen = of_typed == kinds.end() ? kind_ : static_cast<size_t>(of_typed - kinds.begin());
  std::vector<std::string> names(kinds.size());
  std::ranges::transform(kinds, names.begin(), &FileKind::name);
  if (choose(writes() ? "Format" : "Show", chosen, names) && writes()) {
    auto path = typed();
    type(of_typed == kinds.end() ? path += kinds[chosen].extensions[0]
                                 : path.replace_extension(kinds[chosen].extensions[0]));
  }
  if (std::exchange(kind_, chosen) != chosen) entries_.clear();
}

bool FileDialog::draw_entries(float width, float height) {
  bool accepts = false;
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ImGui::GetColorU32(ImGuiCol_Header));
  ImGui::BeginChild("entries", {width, height}, true);
  ImGui::PopStyleColor();
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()), ImGui::GetTextLineHeightWithSpacing());
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const auto path = os::lexically_normal(folder_ / entries_[i]);
      ImGui::PushID(i);
      if (selectable(entries_[i], path == typed(), ImGuiSelectableFlags_AllowDoubleClick)) {
        const bool is_folder = !path.has_filename();
        // The second half of a double click would land in the new folder.
        if (is_folder && !ImGui::IsMouseDoubleClicked(0)) enter_folder(path);
        if (!is_folder) type(path);
        accepts = !is_folder && ImGui::IsMouseDoubleClicked(0) && path == typed();
      }
      ImGui::PopID();
    }
  }
  ImGui::EndChild();
  return accepts;
}

bool FileDialog::accept() try {
  auto path = typed();
  if (fs::is_directory(path) || !path.has_filename()) {
    type(path / "");
    return false;
  }
  if (writes()) {
    if (!path.has_extension()) type(path += request_.kinds[kind_].extensions[0]);
    request_.protect(path);
    if (fs::exists(path) && std::exchange(may_replace_, path) != path) {
      message_ = path.filename().string() + " is there already.";
      takes_focus_ = true;
      return false;
    }
  }
  request_.use(path);
  return true;
} catch (const std::exception& error) {
  message_ = error.what();
  takes_focus_ = true;
  return false;
}

bool FileDialog::draw() {
  list_folder();
  const float width = 2.4F * column_width();
  const float height = 11 * ImGui::GetTextLineHeightWithSpacing();
  text(request_.title);
  draw_places(0.24F * width, height);
  ImGui::SameLine();
  bool accepts = draw_entries(0.76F * width - ImGui::GetStyle().ItemSpacing.x, height);
  ImGui::SetNextItemWidth(width);
  if (std::exchange(takes_focus_, false)) focus_next_item();
  with_glyphs(text_.data());
  accepts |= ImGui::InputText("##path", text_.data(), text_.size(),
                              ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (request_.draw_more) request_.draw_more();
  ImGui::SetNextItemWidth(0.55F * width);
  draw_kinds();
  const ImVec2 button(0.14F * width, 0);
  ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + width - 2 * button.x - ImGui::GetStyle().ItemSpacing.x);
  const bool cancels = ImGui::Button("Cancel", button);
  ImGui::SameLine();
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(ImGuiCol_SliderGrab));
  accepts |= ImGui::Button(!writes() ? "Open" : may_replace_ == typed() ? "Replace" : "Save", button);
  ImGui::PopStyleColor();
  // Its line is always there, so that nothing moves under the pointer.
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width);
  colored(kWarningColor, message_);
  ImGui::PopTextWrapPos();
  return cancels || (accepts && accept());
}

}  // namespace kerf::viewer
