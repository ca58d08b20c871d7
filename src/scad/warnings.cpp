#include "scad/warnings.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "scad/program_cache.hpp"
#include "scene/limits.hpp"
#include "util/os.hpp"

namespace kerf::scad {
namespace fs = std::filesystem;
namespace {

/// Past this many, warnings are no longer counted either.
constexpr size_t kMostCounted = 100'000;

/// The entry of `folder` that `file` is or lies in. Empty if there is none.
fs::path entry_holding(const fs::path& file, const fs::path& folder) {
  const auto relative =
      os::absolute(file).lexically_normal().lexically_relative((fs::current_path() / folder).lexically_normal());
  return relative.empty() || *relative.begin() == ".." ? fs::path() : *relative.begin();
}

}  // namespace

std::string describe_more_places(size_t count) {
  return count == 0 ? "" : fmt::format(" (and at {} more place{})", count, count == 1 ? "" : "s");
}

bool Warnings::is_library(const SourceFile& file) {
  const auto [known, is_new] = is_library_.try_emplace(&file);
  if (is_new && file.path.has_parent_path() && file.path.parent_path() != model_.parent_path()) {
    known->second = std::ranges::any_of(os::openscad_library_folders(), [&](const fs::path& folder) {
      const auto entry = entry_holding(file.path, folder);
      return !entry.empty() && entry != entry_holding(model_, folder);
    });
  }
  return known->second;
}

void Warnings::add(const Location& location, std::string text, bool is_note, std::span<const Site> calls,
                   const Hint& hint) {
  if (shown_.size() > limits::kScadWarnings) return;
  const auto [seen, is_new] = seen_.emplace(Place(location.file, location.first), text);
  if (!is_new) return;
  if (seen_.size() > kMostCounted) seen_.erase(seen);
  if (const auto same = by_text_.find(text); same != by_text_.end()) return void(++shown_[same->second].folded);

  const bool is_from_library = is_library(*location.file);
  const Location* own_call = nullptr;
  if (is_from_library) {
    const auto own =
        std::find_if(calls.rbegin(), calls.rend(), [&](Site call) { return !is_library(*call.location->file); });
    if (own != calls.rend()) own_call = own->location;
    const auto place = own_call != nullptr ? Place(own_call->file, own_call->first) : Place(location.file, 0);
    const auto [first, is_first] = by_call_.try_emplace({place, is_note}, shown_.size());
    if (!is_first) return void(++shown_[first->second].folded);
  }
  by_text_[text] = shown_.size();
  shown_.push_back({.position = messages_.size(), .is_from_library = is_from_library});
  if (hint) text += hint();
  if (own_call != nullptr) text = fmt::format("in {}: {}", location.text(), text);
  if (shown_.size() > limits::kScadWarnings) text = "there are more warnings, which are not shown";
  messages_.push_back({(own_call != nullptr ? *own_call : location).text(), std::move(text), false, is_note});
}

void Warnings::add_missing_library(const LibraryName& library) {
  std::vector<std::string> folders;
  for (const auto& folder : library_search_path(*library.location.file))
    folders.push_back(os::lexically_normal(fs::current_path() / folder / "").parent_path().string());
  auto text = fmt::format("cannot find <{}> in {}; install it in one of these, or name its folder in OPENSCADPATH",
                          library.name, fmt::join(folders, ", "));
  if (missing_.size() < limits::kScadWarnings && std::ranges::count(missing_, text, &Diagnostic::text) == 0)
    missing_.push_back({library.location.text(), std::move(text)});
}

size_t Warnings::finish() {
  for (const auto& [position, folded, is_from_library] : shown_) {
    if (folded == 0) continue;
    messages_[position].text +=
        is_from_library ? fmt::format(" (and {} more from libraries)", folded) : describe_more_places(folded);
  }
  messages_.insert(messages_.begin(), missing_.begin(), missing_.end());
  return missing_.size();
}

}  // namespace kerf::scad
