#include "session/workspace.hpp"

#include <utility>

#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf::viewer {
namespace fs = std::filesystem;
namespace {

constexpr double kConfirmingMilliseconds = 8000;
constexpr double kPollingMilliseconds = 25;

std::string without_section(const Cut& cut) {
  const auto plane = glm::dvec4(cut.normal, cut.offset) + 0.0;
  return fmt::format(", without the section. To render that too, add --section={:g},{:g},{:g},{:g}", plane.x, plane.y,
                     plane.z, plane.w);
}

}  // namespace

void Workspace::open(const fs::path& file) {
  opening_ = true;
  given_up_ = document_ ? document_->text() : nullptr;
  if (!document_) watch(file);
  live_.place(
      ordered_ = {file, nullptr, smooth_, file == file_ ? inspection : edit::Inspection{.grid = inspection.grid}});
}

void Workspace::save(const fs::path& file, edit::Viewing viewing) {
  if (!failure_.empty() && fs::exists(file)) {
    fail("{}: the scene does not load just now, so it replaces no file. Undo, or choose a new name", file.string());
  }
  viewing.definitions = definitions_;
  document_->save(file, viewing);
  std::erase(messages, conflict_message());
  watch(file_ = file);
  confirm("Saved " + file.string() + (inspection.cut ? without_section(*inspection.cut) : ""));
}

void Workspace::watch(const fs::path& file) {
  watch_.clear();
  if (extension_of(file) == ".json") watch_.add(file, FileWatch::Time::clock::now());
}

std::string Workspace::conflict_message() const {
  return file_.string() +
         " has changed on disk. Your changes are kept: save them under another name, or open it again.";
}

void Workspace::follow_file() {
  if (since_poll_.milliseconds() < kPollingMilliseconds) return;
  since_poll_.lap();
  if (!watch_.poll()) return;
  // Even if it cannot be read just now, what is there must not be saved over.
  if (document_) document_->leave_home();
  if (!is_unsaved()) return open(document_ ? file_ : ordered_.file);
  std::erase(messages, conflict_message());
  messages.push_back(conflict_message());
}

Workspace::News Workspace::update(bool smooth) {
  if (std::exchange(smooth_, smooth) != smooth && opening_) open(ordered_.file);
  follow_file();
  if (since_confirmed_.milliseconds() > kConfirmingMilliseconds) confirmation_.clear();
  if (document_ && document_->text() != given_up_) opening_ = false;
  auto result = live_.take_result();
  const auto news = result ? take(std::move(*result)) : News::none;
  if (document_ && !opening_) {
    if (Order order{document_->origin(), document_->text(), smooth, inspection}; order != ordered_)
      live_.place(ordered_ = std::move(order));
  }
  return news;
}

Workspace::News Workspace::take(LoadResult result) {
  const bool opens = !result.order.text;
  // A file changed just as it had been opened.
  if (opens && !opening_) ordered_ = {};
  if (opens != opening_ || result.order.file != ordered_.file) return News::none;
  if (const auto* failure = std::get_if<Failure>(&result.outcome)) {
    failure_ = failure->message;
    if (opens && document_ && result.order.file != file_) {
      opening_ = false;
      messages.push_back(std::exchange(failure_, ""));
    } else {
      replace_load_messages({failure_});
    }
    return News::failure;
  }
  failure_.clear();
  const auto before = std::exchange(loaded_, std::get<std::shared_ptr<const LoadedScene>>(result.outcome));
  // Its points may no longer be on the scene.
  if (loaded_->read_files || loaded_->order.text != before->order.text) measured.clear();
  const bool is_new = opens && (!document_ || result.order.file != file_);
  if (opens) {
    document_ = std::move(result.document);
    opening_ = false;
    ordered_.text = document_->text();
    live_.adopt(ordered_.text);
  }
  if (is_new) {
    watch(file_ = result.order.file);
    inspection = result.order.inspection;
    selection.reset();
    hidden_since.clear();
    messages = load_messages_ = {};
  }
  if (selected() == nullptr) selection.reset();
  replace_load_messages(loaded_->scene.warnings);
  return is_new ? News::file : News::scene;
}

/// Those that were dismissed stay so, for as long as nothing else is to be said.
void Workspace::replace_load_messages(const std::vector<std::string>& latest) {
  if (latest == load_messages_) return;
  for (const auto& old : std::exchange(load_messages_, latest)) std::erase(messages, old);
  messages.insert(messages.end(), latest.begin(), latest.end());
}

}  // namespace kerf::viewer
