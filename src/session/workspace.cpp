#include "session/workspace.hpp"

#include <set>
#include <utility>

#include "scad/random_numbers.hpp"
#include "session/edits.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf {
namespace fs = std::filesystem;
namespace {

constexpr double kConfirmingMilliseconds = 8000;

std::string without_section(const SectionPlane& cut) {
  const auto plane = glm::dvec4(cut.normal, cut.offset) + 0.0;
  return fmt::format(", without the section. To render that too, add --section={:g},{:g},{:g},{:g}", plane.x, plane.y,
                     plane.z, plane.w);
}

/// One seed serves every load of a session, and its exports.
LoadOptions fix_rands_seed(LoadOptions options) {
  if (!options.rands_seed) options.rands_seed = scad::draw_rands_seed();
  return options;
}

}  // namespace

Workspace::Workspace(const LoadOptions& options, double aspect, std::function<void()> wake)
    : options_(fix_rands_seed(options)), smooth_(options.smooth), builder_(options_, aspect, std::move(wake)) {}

void Workspace::open(const fs::path& file) {
  opening_ = is_building_ = true;
  replaceable_text_ = document_ ? document_->text() : nullptr;
  if (!document_) watch(file);
  builder_.submit(
      requested_ = {file, nullptr, smooth_, file == file_ ? inspection : InspectionById(), special_definitions()});
}

void Workspace::save(const fs::path& file, const View& view) {
  if (!failure_.empty() && fs::exists(file)) {
    fail("{}: the scene does not load just now, so it replaces no file. Undo, or choose a new name", file.string());
  }
  protect_input(file);
  auto stored = definitions();
  if (built_->scene.reads_rands_seed && options_.rands_seed && !value_among(stored, std::string(scad::kRandsSeed)))
    stored.push_back(fmt::format("{}={}", scad::kRandsSeed, *options_.rands_seed));
  document_->save(file, {view.camera, built_->scene.environments.at(view.environment).name, smooth_, stored});
  ids_on_disk_ = built_->ids;
  std::erase(messages, conflict_message());
  watch(file_ = file);
  confirm("Saved " + file.string() + (inspection.cut ? without_section(*inspection.cut) : ""));
}

SourceSpan Workspace::source_of(const NodePath& path) const {
  if (const auto& own = node_at(*built_->tree, path)->source; own.file && document_->owner_of(path).second != path)
    return own;
  const auto on_disk = ids_on_disk_->path_of(built_->ids->id_of(path));
  return on_disk ? document_->span_on_disk(*on_disk) : SourceSpan();
}

std::vector<std::string> Workspace::special_definitions() const {
  std::vector<std::string> all;
  for (const auto& [name, literal] : special_variables) all.push_back(fmt::format("{}={}", name, literal));
  return all;
}

LoadOptions Workspace::options_of(const std::string& node) const {
  auto options = options_;
  for (const auto& more : {special_definitions(), definitions_of(document_.value(), node)})
    std::ranges::copy(more, std::back_inserter(options.definitions));
  for (const auto& each : definitions_of(*document_, node)) options.parameters.emplace_back(defined_name(each));
  return options;
}

ExportRequest Workspace::make_export_request(const fs::path& model, const NodePath& path) const {
  if (model.empty()) {
    const auto scene =
        std::make_shared<Scene>(Scene{.kind = built_->is_model ? Scene::Kind::z_up_model : Scene::Kind::composed,
                                      .root = {.children = {built_->tree}},
                                      .materials = built_->scene.materials,
                                      .millimeters_per_unit = built_->scene.millimeters_per_unit});
    return {.file = file(), .scene = scene};
  }
  const auto [pointer, owner] = document_.value().owner_of(path);
  ExportRequest request{model, options_of(pointer), transform_at(*built_->tree, owner, 0)};
  request.options.definitions.emplace_back("$preview=false");
  request.options.smooth = smooth_ || document_->string(pointer + "/smooth") == "true";
  return request;
}

void Workspace::protect_input(const fs::path& output) const {
  if (reads(output)) fail("{}: the scene reads this file, so it is not replaced; choose another name", output.string());
}

void Workspace::forget_missing_nodes() {
  const auto is_missing = [&](NodeId id) { return !built_->ids->path_of(id); };
  std::erase_if(inspection.hidden, is_missing);
  if (is_missing(inspection.isolated)) inspection.isolated = NodeIds::kRoot;
  if (selection && is_missing(*selection)) selection.reset();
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
  if (since_poll_.milliseconds() < FileWatch::kPollingInterval.count()) return;
  since_poll_.lap();
  if (!watch_.poll()) return;
  // Even if it cannot be read just now, what is there must not be saved over.
  if (document_) document_->clear_save_path();
  if (!is_unsaved()) return open(document_ ? file_ : requested_.file);
  std::erase(messages, conflict_message());
  messages.push_back(conflict_message());
}

Workspace::Update Workspace::update(bool smooth) {
  if (std::exchange(smooth_, smooth) != smooth && opening_) open(requested_.file);
  follow_file();
  if (since_confirmed_.milliseconds() > kConfirmingMilliseconds) confirmation_.clear();
  if (document_ && document_->text() != replaceable_text_) opening_ = false;
  auto result = builder_.take_result();
  const auto outcome = result ? take(std::move(*result)) : Update::none;
  if (document_ && !opening_) {
    if (BuildRequest request{document_->origin(), document_->text(), smooth, inspection, special_definitions()};
        request != requested_) {
      builder_.submit(requested_ = std::move(request));
      is_building_ = true;
    }
  }
  return outcome;
}

Workspace::Update Workspace::take(BuildResult result) {
  const bool opens = !result.request.text;
  // A file changed just as it had been opened.
  if (opens && !opening_) requested_ = {};
  if (opens != opening_ || result.request.file != requested_.file) return Update::none;
  is_building_ = result.request != requested_;
  if (const auto* failure = std::get_if<Failure>(&result.outcome)) {
    failure_ = failure->message;
    if (opens && document_ && result.request.file != file_) {
      opening_ = false;
      messages.push_back(Message::error(std::exchange(failure_, "")));
    } else {
      replace_load_messages({Message::error(failure_)});
    }
    return Update::failure;
  }
  failure_.clear();
  const auto before = std::exchange(built_, std::get<std::shared_ptr<const BuiltScene>>(result.outcome));
  // The measured points may no longer lie on the scene.
  if (built_->read_files || built_->request.text != before->request.text) measured.clear();
  const bool is_new = opens && (!document_ || result.request.file != file_);
  if (opens) {
    document_ = std::move(result.document);
    ids_on_disk_ = built_->ids;
    opening_ = false;
    requested_.text = document_->text();
    builder_.adopt(requested_.text);
  }
  if (is_new) {
    watch(file_ = result.request.file);
    inspection = result.request.inspection;
    selection.reset();
    text_when_hidden.clear();
    messages = load_messages_ = {};
  }
  forget_missing_nodes();
  replace_load_messages(built_->scene.warnings);
  return is_new ? Update::file : Update::scene;
}

/// Dismissed warnings stay dismissed until the list changes.
void Workspace::replace_load_messages(const Messages& latest) {
  if (latest == load_messages_) return;
  const std::set<Message> own(load_messages_.begin(), load_messages_.end());
  std::erase_if(messages, [&](const Message& each) { return own.contains(each); });
  load_messages_ = latest;
  messages.insert(messages.end(), latest.begin(), latest.end());
}

}  // namespace kerf
