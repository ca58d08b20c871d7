#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <variant>

#include "analysis/inspection.hpp"
#include "compile/compiled_scene.hpp"
#include "kerf/device.hpp"
#include "loading/loader.hpp"
#include "scad/variables.hpp"
#include "session/document.hpp"
#include "session/file_watch.hpp"
#include "util/timing.hpp"

namespace kerf {

/// What to build.
struct BuildRequest {
  std::filesystem::path file;  ///< Empty: the showcase.
  Document::Text text;         ///< The document's text. If null, the file is opened and a document is made from it.
  bool smooth = false;
  InspectionById inspection;
  std::vector<std::string> special_variables;  ///< Definitions of `$t` and `$preview`, which are no edits.
  bool operator==(const BuildRequest&) const = default;
};

using VariablesByFile = std::map<std::filesystem::path, std::vector<scad::Variable>>;

/// A scene with its defaults, and its compiled form.
struct BuiltScene {
  BuildRequest request;
  Stopwatch since_start;
  double build_ms = 0;
  double ready_ms = 0;      ///< Since the start, with the wait for an earlier build.
  bool read_files = false;  ///< False if it is an edit of what was read before.
  NodePtr tree;             ///< The group of its objects, as written.
  /// That tree as it is shown, but in millimeters. It stays the same pointer while only the inspection changes.
  NodePtr checked_tree;
  std::shared_ptr<const NodeIds> ids;  ///< The ids of that tree's nodes.
  Inspection inspection;               ///< The request's inspection, as paths in that tree.
  Scene scene;
  CompiledScene compiled;
  std::vector<DeviceInfo> devices;
  VariablesByFile variables;  ///< The variables of each OpenSCAD file.
  bool is_model = false;
};

struct Failure {
  std::string message;
};

struct BuildResult {
  BuildRequest request;
  std::variant<std::shared_ptr<const BuiltScene>, Failure> outcome;
  std::optional<Document> document;  ///< Set if the request opened a file.
};

/// Builds the latest request in the background, and again whenever a file that it has read changes.
class SceneBuilder {
 public:
  /// `wake` is called from another thread when a result is ready.
  SceneBuilder(LoadOptions options, double aspect, std::function<void()> wake);

  void submit(BuildRequest request);
  /// Records that the open file now holds this text.
  void adopt(const Document::Text& text);

  /// Cancels the current load, if any. Its result is then a failure.
  void cancel() { cancelled_ = true; }

  /// Whether it has been busy for long enough to show a progress notice.
  [[nodiscard]] bool is_loading() const { return loading_; }
  std::optional<BuildResult> take_result();

  /// Whether a load has read that file since the document was opened.
  [[nodiscard]] bool has_read(const std::filesystem::path& file) const { return watch_.watches(file); }

 private:
  void supervise(const std::stop_token& stop);
  void execute(const BuildRequest& request, Stopwatch since_start, const std::stop_token& stop);
  BuildResult load(const BuildRequest& request, Stopwatch since_start, const std::stop_token& stop);
  void forget_files();
  Scene read(const BuildRequest& request, const LoadOptions& options, BuildResult& result);

  LoadOptions options_;
  double aspect_;
  std::function<void()> wake_;

  FileWatch watch_;

  // Used only by the loading thread.
  FileCache cache_;
  std::shared_ptr<const BuiltScene> last_good_ = std::make_shared<BuiltScene>();
  FileCache::Models last_good_models_;
  bool is_outdated_ = true;  ///< A file has changed since `last_good_` was built.

  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> loading_ = false;
  std::mutex mutex_;
  std::condition_variable_any requested_;
  std::optional<BuildRequest> request_;
  std::optional<Stopwatch> due_since_;
  std::optional<BuildResult> result_;

  std::jthread thread_;
};

}  // namespace kerf
