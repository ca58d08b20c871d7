#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "io/json/value.hpp"
#include "scene/scene.hpp"
#include "scene/tree.hpp"

namespace kerf {

/// The view settings that are saved with a scene.
struct ViewState {
  Camera camera;
  std::string environment;
  bool smooth = false;
  std::vector<std::string> definitions;
};

/// An editable scene file. Edits change the JSON and the scene is loaded from that, so what is saved is what was seen.
/// Values are addressed by JSON Pointer.
class Document {
 public:
  using Text = std::shared_ptr<const std::string>;

  /// `file` is a valid scene, and `scene` what was read from it. Its `define` entries for the variables of
  /// `overriding` are left out.
  static Document of_scene(const std::shared_ptr<const JsonFile>& file, Scene scene,
                           const std::vector<std::string>& overriding = {});
  /// A scene that refers to a model, and shows it as it shows by itself.
  static Document around_model(const std::filesystem::path& file, Scene model);

  /// A new object after every change.
  [[nodiscard]] const Text& text() const { return text_; }
  /// The file that its paths start from.
  [[nodiscard]] const std::filesystem::path& origin() const { return origin_; }
  /// Where it may be saved without asking; empty if it needs a new name.
  [[nodiscard]] const std::filesystem::path& save_path() const { return save_path_; }
  void clear_save_path() { save_path_.clear(); }
  [[nodiscard]] bool is_unsaved() const { return text_ != saved_; }

  [[nodiscard]] bool has(const std::string& pointer) const;
  /// A number or a list of them. Like the next three, it is empty if there is no value at the pointer.
  [[nodiscard]] std::vector<double> numbers(const std::string& pointer) const;
  [[nodiscard]] std::string string(const std::string& pointer) const;
  [[nodiscard]] std::string json(const std::string& pointer) const;
  /// The pointers to a list's items, or the keys of an object.
  [[nodiscard]] std::vector<std::string> children_of(const std::string& pointer) const;

  /// The pointer to a node, or to the file node that it comes from, and that node's path.
  [[nodiscard]] std::pair<std::string, NodePath> owner_of(const NodePath& path) const;

  /// The source span of a node in the file as it was last read or saved, by its path at that time.
  [[nodiscard]] SourceSpan span_on_disk(const NodePath& path) const;

  /// Numbers keep 15 digits: all that were typed, and none of the noise of arithmetic.
  void set(const std::string& pointer, const std::vector<double>& numbers);
  void set(const std::string& pointer, const std::string& string);
  void set_json(const std::string& pointer, const std::string& json);
  /// Undo restores `before`, since the user may have orbited far from the document's own camera.
  void set_camera(const Camera& before, const Camera& after);
  [[nodiscard]] std::optional<Camera> camera() const;
  void erase(const std::string& pointer);

  /// Ends the current undo step.
  void end_step() { step_is_open_ = false; }
  bool undo() { return step_history(past_, future_); }
  bool redo() { return step_history(future_, past_); }

  /// Throws rather than replace anything but a scene without comments.
  void save(const std::filesystem::path& file, const ViewState& view_state);

 private:
  using Json = nlohmann::ordered_json;

  Document(std::filesystem::path origin, Json json);
  [[nodiscard]] const Json* find(const std::string& pointer) const;
  void put(const std::string& pointer, Json value);
  void note_change();
  bool step_history(std::deque<Text>& from, std::deque<Text>& to);

  std::filesystem::path origin_, save_path_;
  std::shared_ptr<const JsonFile> on_disk_;  ///< Null around a model that has not been saved.
  std::shared_ptr<Json> json_;
  Text text_, saved_;
  std::deque<Text> past_, future_;
  bool step_is_open_ = false;
};

/// The pointer to a member, with its name escaped.
std::string member_pointer(const std::string& object, const std::string& name);

}  // namespace kerf
