#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kerf/node.hpp"
#include "kerf/render.hpp"
#include "kerf/scene.hpp"

namespace kerf {

/// Host memory for sRGB RGBA pixels.
struct PixelTarget {
  std::byte* pixels = nullptr;
  std::size_t pitch = 0;  ///< Bytes from one row to the next.
};

/// Takes a session's frames in place of `Frame::picture`, such as into a window's texture. It is called on the thread
/// that uses the session. Up to two frames are open at a time.
class DisplayDriver {
 public:
  virtual ~DisplayDriver() = default;
  /// Returns memory for the device to write the frame to, or none to have the session provide it.
  virtual PixelTarget begin_frame(Size size) = 0;
  /// The older open frame is done. If the session has provided the memory, `pixels` holds its packed rows.
  virtual void end_frame(Size size, std::span<const std::byte> pixels) = 0;
  /// The only open frame will not arrive.
  virtual void cancel_frame() {}
};

struct SessionOptions {
  LoadOptions load;
  /// The first view, the look and the devices. Frames stop at `samples`: by default 4,096 in `path`, 16 in `preview`.
  RenderOptions render;
  std::optional<double>
      framing_aspect;  ///< Width over height of what a file with no camera is framed in. Unset: the frame's.
  bool adaptive_resolution = false;  ///< While the view changes, frames that would take over 50 ms are made smaller.
  DisplayDriver* display = nullptr;  ///< It must outlive the session.
  std::function<void()> on_update;   ///< Called from another thread when `update` has something to do.
  /// While kernels are being compiled, `update` gives frames of a simpler view, or of the scene before the edit.
  bool draws_while_compiling = false;
};

struct Frame {
  Picture picture;  ///< Its size and pixels only.
  int samples = 0;
  bool converged = false;          ///< No more samples will be added.
  std::size_t uploaded_bytes = 0;  ///< Sent to the devices for the latest change to the scene.
};

struct NodeInfo {
  NodeId id = 0;
  NodeId parent = 0;  ///< Zero for an entry of the scene's `objects`.
  std::string label;  ///< Its name, or such as "cylinder r 2, h 10".
  SourceSpan source;
};

/// A live scene: it is edited, reloaded when its files change, and drawn progressively. Loading and drawing run on
/// threads of its own; the session itself belongs to one thread. All members throw `Error`.
///
/// Every member but `update` and `messages` first waits until the changes so far are built, as far as it needs them.
class Session {
 public:
  /// Starts loading any file that `load_scene` reads.
  explicit Session(const std::filesystem::path& file, SessionOptions options = {});
  /// Such a scene can be replaced, but not edited.
  explicit Session(const Scene& scene, SessionOptions options = {});
  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;
  ~Session();

  /// For a session that was made from a scene. The view starts again from the options.
  void set_scene(const Scene& scene);
  /// Replaces `SessionOptions::render`, and with it the camera.
  void set_options(const RenderOptions& options);
  [[nodiscard]] Viewpoint camera();
  void set_camera(const Viewpoint& viewpoint);

  // Edits change the scene's JSON, at a JSON Pointer such as "/materials/gold/color". A bare model has a small scene
  // around it. Each edit is one step to undo; one that leaves the scene invalid makes the next frame throw.
  /// As JSON; empty if there is nothing there.
  [[nodiscard]] std::string get(const std::string& pointer);
  void set(const std::string& pointer, const std::string& json);
  void erase(const std::string& pointer);
  bool undo();
  bool redo();
  /// Writes a `.json` scene, with the camera where it is.
  void save(const std::filesystem::path& file);

  /// Depth first, with the nodes inside included files.
  [[nodiscard]] std::vector<NodeInfo> nodes();
  /// That is no edit: it is neither saved nor undone.
  void set_hidden(NodeId node, bool hidden);

  /// Waits for a frame that shows every change so far and, until the picture has converged, has more samples than the
  /// last. It stays valid until the next call of this or of `update`.
  const Frame& next_frame();
  /// Never waits: starts what is due, and returns a frame if one has arrived, or null. Failures go to `messages`.
  const Frame* update();
  /// A finished picture, as `kerf::render` makes it. It runs, and calls the options' callbacks, on this thread.
  Picture render();

  /// The warnings and errors that now apply.
  [[nodiscard]] std::vector<std::string> messages() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace kerf
