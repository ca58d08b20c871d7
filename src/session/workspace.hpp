#pragma once

#include "analysis/snapping.hpp"
#include "exporting/export.hpp"
#include "render/view.hpp"
#include "session/scene_builder.hpp"

namespace kerf {

/// The open document, its selection and inspection, and the scene that was last built from them.
class Workspace {
 public:
  Workspace(const LoadOptions& options, double aspect, std::function<void()> wake);

  /// Opens in the background. The current document stays until that succeeds, or if it is edited meanwhile.
  void open(const std::filesystem::path& file);
  void save(const std::filesystem::path& file, const View& view);

  enum class Update { none, failure, scene, file };
  /// Requests a build if anything has changed, and takes a finished one.
  Update update(bool smooth);

  void cancel_load() { builder_.cancel(); }
  [[nodiscard]] bool is_loading() const { return builder_.is_loading(); }

  /// Whether the result of the latest request is still to come.
  [[nodiscard]] bool is_building() const { return is_building_; }

  /// The next three need an open file.
  [[nodiscard]] bool is_open() const { return built_ != nullptr; }
  Document& document() { return document_.value(); }
  [[nodiscard]] const std::shared_ptr<const BuiltScene>& built() const { return built_; }
  /// Where the selection is in the built tree.
  [[nodiscard]] std::optional<NodePath> selected_path() const {
    return selection ? built_->ids->path_of(*selection) : std::nullopt;
  }
  /// Null if there is no selection.
  [[nodiscard]] const Node* selected() const {
    return selection ? node_at(*built_->tree, selected_path().value()) : nullptr;
  }
  [[nodiscard]] SourceSpan source_of(const NodePath& path) const;

  [[nodiscard]] bool is_unsaved() const { return document_ && document_->is_unsaved(); }
  /// The file that was last opened or saved.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] const std::filesystem::path& file_being_loaded() const { return requested_.file; }
  [[nodiscard]] const std::vector<std::string>& definitions() const { return options_.definitions; }
  /// Those for the model at a node of the document, with all its definitions.
  [[nodiscard]] LoadOptions options_of(const std::string& node) const;
  /// That model, at that node of the tree, as it is placed and as it would be printed: with `$preview` false.
  /// With no model, the whole scene.
  [[nodiscard]] ExportRequest make_export_request(const std::filesystem::path& model, const NodePath& path) const;
  /// Whether the scene reads that file.
  [[nodiscard]] bool reads(const std::filesystem::path& file) const { return builder_.has_read(file); }
  /// Throws if it does.
  void protect_input(const std::filesystem::path& output) const;
  /// The error of the latest load, if it failed.
  [[nodiscard]] const std::string& failure() const { return failure_; }

  /// Shows a status message for a few seconds.
  void confirm(std::string what) {
    confirmation_ = std::move(what);
    since_confirmed_.lap();
  }
  [[nodiscard]] const std::string& confirmation() const { return confirmation_; }

  std::map<std::string, std::string> special_variables;  ///< The literals that the window gives `$t` and `$preview`.
  InspectionById inspection;
  std::map<NodeId, Document::Text> text_when_hidden;  ///< The document as it was when each was hidden.
  std::optional<NodeId> selection;
  std::vector<Landmark> measured;  ///< Up to two.
  Messages messages;

 private:
  Update take(BuildResult result);
  void forget_missing_nodes();
  [[nodiscard]] std::vector<std::string> special_definitions() const;
  void watch(const std::filesystem::path& file);
  void follow_file();
  [[nodiscard]] std::string conflict_message() const;
  void replace_load_messages(const Messages& latest);

  LoadOptions options_;
  std::filesystem::path file_;
  std::optional<Document> document_;
  std::shared_ptr<const BuiltScene> built_;
  std::shared_ptr<const NodeIds> ids_on_disk_;  ///< When the document was last read or saved.
  std::string failure_, confirmation_;
  Stopwatch since_confirmed_;
  Messages load_messages_;

  BuildRequest requested_;
  bool smooth_;
  bool opening_ = false;
  bool is_building_ = false;
  Document::Text
      replaceable_text_;  ///< The document's text when an open began. It is replaced only if it is still the same.
  FileWatch watch_;       ///< Of the scene file itself.
  Stopwatch since_poll_;
  SceneBuilder builder_;
};

}  // namespace kerf
