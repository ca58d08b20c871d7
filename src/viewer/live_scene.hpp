#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <variant>

#include "accel/flat_scene.hpp"
#include "base/timing.hpp"
#include "kerf/device.hpp"
#include "viewer/file_watch.hpp"

namespace kerf::viewer {

/// A staged and built scene, and the devices that could draw it.
struct LoadedScene {
  Stopwatch since_start;
  Scene scene;
  FlatScene flat;
  std::vector<DeviceInfo> devices;
  bool is_model = false;
  bool has_openscad = false;
};

struct Failure {
  std::string message;
};

using LoadResult = std::variant<std::shared_ptr<const LoadedScene>, Failure>;

/// Loads a file in the background, and again whenever it or a file that it reads has changed.
class LiveScene {
 public:
  /// An empty `file` is the showcase. `wake` is called from another thread when there is news.
  LiveScene(std::filesystem::path file, LoadOptions options, double aspect, std::function<void()> wake);

  /// A change loads the file again.
  void set_smooth(bool smooth) { smooth_ = smooth; }

  /// Ends the load that is under way, if any. Its result is a failure.
  void cancel() { cancelled_ = true; }

  [[nodiscard]] bool is_loading() const { return loading_; }
  std::optional<LoadResult> take_result();

 private:
  void supervise(const std::stop_token& stop);
  LoadResult load(const std::stop_token& stop, bool smooth);

  std::filesystem::path file_;
  LoadOptions options_;
  double aspect_;
  std::function<void()> wake_;
  FileWatch watch_;
  std::shared_ptr<const LoadedScene> last_good_;

  std::atomic<bool> smooth_;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> loading_ = true;
  std::mutex mutex_;
  std::optional<LoadResult> result_;

  std::jthread thread_;
};

}  // namespace kerf::viewer
