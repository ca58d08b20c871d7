// `render --frames`. A frame depends on its number and the flags alone, so any process may draw any frame.
#include <fmt/core.h>

#include <glm/gtc/quaternion.hpp>
#include <set>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "compile/defaults.hpp"
#include "io/image/clip.hpp"
#include "io/image/images.hpp"
#include "kerf/session.hpp"
#include "render/view.hpp"
#include "util/files.hpp"

namespace kerf::cli {
namespace fs = std::filesystem;
namespace {

/// The number takes the place of "%04d" or "####" in the name, or else goes before the extension.
fs::path numbered(const fs::path& pattern, int frame) {
  const auto name = pattern.filename().string();
  const auto fill = [&](size_t start, size_t end, size_t digits) {
    return pattern.parent_path() / fmt::format("{}{:0{}}{}", name.substr(0, start), frame, digits, name.substr(end));
  };
  for (size_t at = 0; at < name.size(); ++at) {
    const size_t end = std::min(name.find_first_not_of(name[at] == '#' ? "#" : "0123456789", at + 1), name.size());
    if (name[at] == '#') return fill(at, end, end - at);
    const auto width = name.substr(at + 1, end - at - 1);
    if (name[at] == '%' && name[end] == 'd' && width.size() <= (width.starts_with('0') ? 2 : 1))
      return fill(at, end + 1, width.empty() ? 1 : width.back() - '0');
  }
  return pattern.parent_path() /
         fmt::format("{}_{:04}{}", pattern.stem().string(), frame, pattern.extension().string());
}

/// The scene as a function of time. The camera and the ground are fixed, even if the model changes with `$t`.
class AnimatedScene {
 public:
  explicit AnimatedScene(const RenderCommand& command) : command_(command) {
    auto first = load(command.load, 0);
    changes_ = first.reads_time;
    const bool has_camera = first.camera.has_value();
    first_frame_ = prepare(first);
    if (changes_) {
      for (const double phase : {0.25, 0.5, 0.75}) first_frame_.subject.add(prepare(load(command.load, phase)).subject);
      first.subject = first_frame_.subject;
      first_frame_ = prepare(first);
    }
    if (command.animation.turntable && !has_camera && !first_frame_.subject.empty()) {
      const double radius = glm::length(glm::dvec2(first_frame_.subject.size())) / 2;
      const auto middle = first_frame_.subject.center();
      // The bounding box of that circle is wider than the model ever appears.
      const auto turning =
          Bounds{middle, middle}.grown({0.85 * radius, 0.85 * radius, first_frame_.subject.size().z / 2});
      first_frame_.camera = framing(*first_frame_.camera, turning, aspect());
    }
    view_ = view_of(first_frame_, command.options);
  }

  [[nodiscard]] bool changes() const { return changes_; }

  [[nodiscard]] RenderOptions options_at(int frame) const {
    auto options = command_.options;
    options.time = time_of(frame);
    options.section.reset();  // It is part of the scene, so that it does not turn with the camera.
    if (command_.animation.turntable) {
      const auto& camera = view_.camera;
      const auto eye = camera.target + glm::angleAxis(glm::radians(360 * phase_of(frame)), glm::normalize(camera.up)) *
                                           (camera.eye - camera.target);
      options.viewpoint = {{eye.x, eye.y, eye.z}, {camera.target.x, camera.target.y, camera.target.z}};
    }
    return options;
  }

  Scene scene_at(int frame) {
    auto scene = first_frame_;
    if (changes_) {
      scene = load(command_.load, phase_of(frame));
      scene.subject = first_frame_.subject;
      scene = prepare(scene);
      scene.camera = first_frame_.camera;
    }
    if (const auto& section = command_.options.section)
      apply_section(scene, section_plane(*section, first_frame_, view_.camera));
    for (const auto& warning : scene.warnings) {
      if (warnings_.insert(warning.text).second) print_warning(warning);
    }
    return scene;
  }

 private:
  [[nodiscard]] double aspect() const { return aspect_of(command_.options.size); }
  [[nodiscard]] Scene prepare(const Scene& scene) const { return with_defaults(scene, aspect()); }
  [[nodiscard]] double time_of(int frame) const {
    return command_.options.time + frame / command_.animation.frames_per_second;
  }
  [[nodiscard]] double phase_of(int frame) const { return glm::fract(time_of(frame) / command_.animation.period); }

  [[nodiscard]] Scene load(LoadOptions options, double phase) const {
    options.definitions.insert(options.definitions.begin(), fmt::format("$t={}", phase));
    return *load_scene(command_.file, options);
  }

  const RenderCommand& command_;
  bool changes_ = false;
  Scene first_frame_;
  View view_;
  std::set<std::string> warnings_;
};

/// Starts nothing until the first frame is asked for.
class FrameRenderer {
 public:
  explicit FrameRenderer(const RenderCommand& command) : command_(command) {}

  Picture render(int frame) {
    if (!animated_) {
      animated_.emplace(command_);
      print_driver_warnings(command_.options.device.choice);
      session_.emplace(animated_->scene_at(frame), SessionOptions{.render = animated_->options_at(frame)});
    } else {
      session_->set_options(animated_->options_at(frame));
      if (animated_->changes()) session_->set_scene(animated_->scene_at(frame));
    }
    return session_->render();
  }

 private:
  const RenderCommand& command_;
  std::optional<AnimatedScene> animated_;
  std::optional<Session> session_;
};

void write_numbered_files(const RenderCommand& command, int first, int last) {
  FrameRenderer renderer(command);
  int skipped = 0;
  for (int frame = first; frame <= last; ++frame) {
    const Stopwatch stopwatch;
    const auto file = numbered(command.output, frame);
    // Files are written atomically.
    if (fs::is_regular_file(file) && fs::file_size(file) > 0) {
      ++skipped;
      continue;
    }
    require_savable(file);
    save_picture(renderer.render(frame), file);
    print_to_stderr("wrote {} in {:.1f} s\n", file.string(), 1e-3 * stopwatch.milliseconds());
  }
  if (skipped > 0)
    print_to_stderr("skipped {} of {} frames, which are there already; delete them to draw them again\n", skipped,
                    last - first + 1);
}

void write_clip(const RenderCommand& command, int first, int last) {
  const Stopwatch stopwatch;
  const int count = last - first + 1;
  Clip clip{command.options.size, command.animation.frames_per_second};
  require_savable(clip, count, command.output);
  FrameRenderer renderer(command);
  ProgressBar bar("frames");
  for (int frame = first; frame <= last; ++frame) {
    clip.frames.push_back(renderer.render(frame).pixels);
    bar.show(frame - first + 1, count);
  }
  save_clip(clip, command.output);
  print_to_stderr("wrote {} in {:.1f} s\n", command.output.string(), 1e-3 * stopwatch.milliseconds());
}

}  // namespace

void render_frames(const RenderCommand& command) {
  const auto& animation = command.animation;
  const double frames_in_period = std::clamp(std::round(animation.period * animation.frames_per_second), 1.0, 1e9);
  const auto [first, last] = animation.frames.value_or(FrameRange{0, static_cast<int>(frames_in_period) - 1});
  if (command.output.has_parent_path()) create_folder(command.output.parent_path());
  (is_clip_file(command.output) ? write_clip : write_numbered_files)(command, first, last);
  const double seconds = (last + 1.0) / animation.frames_per_second;
  if (animation.turntable && first == 0 && last > 0 && seconds < 0.999 * animation.period) {
    print_to_stderr("these frames are {:.0f}% of a turn; with --period {:g} they would be a whole one\n",
                    100 * seconds / animation.period, seconds);
  }
}

}  // namespace kerf::cli
