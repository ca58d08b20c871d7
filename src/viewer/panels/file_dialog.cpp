#include "viewer/panels/file_dialog.hpp"

#include <imgui.h>

#include <algorithm>
#include <utility>

#include "util/os.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace fs = std::filesystem;

FileDialog::FileDialog(Request request) : request_(std::move(request)) { type(request_.start); }

void FileDialog::type(const fs::path& path) {
  text_ = {};
  path.string().copy(text_.data(), text_.size() - 1);
  takes_focus_ = true;
}

fs::path FileDialog::typed() const {
  const std::string_view path = text_.data();

  if (path.starts_with("~/") && !os::home_folder().empty()) return os::home_folder() / path.substr(2);
  return folder_ / path;
}

void FileDialog::list_folder() {
  // A name that is typed without a folder is in the one that is listed.
  if (text_[0] != '/' && text_[0] != '~') return;
  std::error_code ignored;
  const auto folder = typed().parent_path().lexically_normal();
  if (folder == folder_ || !fs::is_directory(folder, ignored)) return;
  folder_ = folder;
  message_.clear();
  entries_ = {"../"};
  for (fs::directory_iterator entry(folder, ignored); entry != fs::directory_iterator(); entry.increment(ignored)) {
    const auto name = entry->path().filename().string();
    const bool is_folder = entry->is_directory(ignored);
    if (!name.starts_with('.') && (is_folder || request_.filter(name)))
      entries_.push_back(is_folder ? name + "/" : name);
  }
  std::ranges::sort(entries_, {}, [](const std::string& name) { return std::pair(!name.ends_with('/'), name); });
}

bool FileDialog::draw_entries() {
  bool accepts = false;
  ImGui::BeginChild("entries", {2 * column_width(), 10 * ImGui::GetTextLineHeightWithSpacing()});
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()), ImGui::GetTextLineHeightWithSpacing());
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const auto path = (folder_ / entries_[i]).lexically_normal();
      ImGui::PushID(i);
      if (selectable(entries_[i], path == typed(), ImGuiSelectableFlags_AllowDoubleClick)) {
        const bool is_folder = !path.has_filename();
        // The second half of a double click would land in the new folder.
        if (!is_folder || !ImGui::IsMouseDoubleClicked(0))
          type(is_folder && request_.extension != nullptr ? path / typed().filename() : path);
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
  if (request_.extension != nullptr) {
    if (!path.has_extension()) path += request_.extension;
    request_.protect(path);
    if (fs::exists(path) && std::exchange(may_replace_, path) != path) {
      message_ = path.filename().string() + " is there already. Do that again to replace it.";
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
  text(request_.title);
  bool accepts = draw_entries();
  ImGui::SetNextItemWidth(2 * column_width());
  if (std::exchange(takes_focus_, false)) focus_next_item();
  with_glyphs(text_.data());
  accepts |= ImGui::InputText("##path", text_.data(), text_.size(),
                              ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (request_.draw_more) request_.draw_more();
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + 2 * column_width());
  if (!message_.empty()) ImGui::TextColored({1, 0.75F, 0.47F, 1}, "%s", with_glyphs(message_.c_str()));
  ImGui::PopTextWrapPos();
  accepts |= ImGui::Button(request_.extension != nullptr ? "Save" : "Open");
  ImGui::SameLine();
  return ImGui::Button("Cancel") || (accepts && accept());
}

}  // namespace kerf::viewer
