#include "viewer/viewer.hpp"

#include <imgui.h>

#include <utility>

#include "base/files.hpp"
#include "render/look.hpp"
#include "viewer/control_panel.hpp"
#include "viewer/frame_loop.hpp"
#include "viewer/input.hpp"
#include "viewer/overlay.hpp"
#include "viewer/window.hpp"

namespace kerf::viewer {
namespace {

/// ImGui needs a few frames to answer an event and lay itself out again.
constexpr int kRedrawsAfterInput = 3;
constexpr int kTickMilliseconds = 16;
constexpr int kIdleMilliseconds = 500;
constexpr std::chrono::milliseconds kLongestInputDelay(8);
constexpr double kLongestFlightStep = 0.1;

std::string title_of(const Options& options) {
  return options.file.empty() ? "kerf" : options.file.filename().string() + " - kerf";
}

class Viewer {
 public:
  explicit Viewer(const Options& options)
      : options_(options),
        window_(title_of(options), options.picture.size, options.panel_scale, !options.frame_limit),
        thread_(std::make_unique<RenderThread>(Window::wake)),
        frames_(*thread_, window_.renderer(), options.picture.samples),
        live_(options.file, options.load, 1.0 * window_.pixel_size().width / window_.pixel_size().height,
              Window::wake) {}

  /// The thread may be writing to a texture, so it goes first. It may also be compiling, so the window goes before it.
  ~Viewer() {
    window_.hide();
    thread_.reset();
  }
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;

  Summary run() {
    while (!closing_) {
      handle_events();
      advance();
      if (loaded_) live_.set_smooth(settings_.smooth);
      if (const auto result = live_.take_result()) take_load(*result);
      if (auto reply = thread_->take_reply()) std::visit([&](const auto& each) { receive(each); }, *reply);
      if (loaded_) frames_.request(settings_);
      if (options_.frame_limit && (frames_.frames() >= *options_.frame_limit || frames_.converged())) closing_ = true;
      if (redraws_ > 0 || closing_) draw();
    }
    if (!loaded_ && !failure_.empty()) throw Error(failure_);
    return summary();
  }

 private:
  void handle_events() {
    // Some of SDL's drivers look for events only once a millisecond, which the device would spend idle.
    if (frames_.busy()) thread_->await_reply(kLongestInputDelay);
    const bool settling = loaded_ && !frames_.converged();
    const int wait = frames_.busy() ? 0 : redraws_ > 0 || flying_ || settling ? kTickMilliseconds : kIdleMilliseconds;
    for (auto event = Window::next_event(wait); event; event = Window::next_event(0)) {
      redraws_ = std::max(redraws_, event->type == SDL_USEREVENT ? 1 : kRedrawsAfterInput);
      if (event->type == SDL_QUIT) closing_ = true;
      if (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_ESCAPE) live_.cancel();
      if (loaded_) apply_event(*event, loaded_->scene, settings_);
      // This ImGui samples keys and buttons once a frame, so each change needs a frame of its own.
      if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP || event->type == SDL_MOUSEBUTTONDOWN) break;
    }
  }

  /// Moves the clock and the camera on by the time that has passed.
  void advance() {
    const double seconds = 1e-3 * clock_.lap();
    settings_.view.size = window_.pixel_size();
    flying_ = apply_held_keys(flying_ ? std::min(seconds, kLongestFlightStep) : 0, settings_.view.camera);
    const bool runs = loaded_ && loaded_->flat.moves() && !settings_.paused && frames_.frames() > 0;
    if (runs && clock_runs_) settings_.view.time += seconds * settings_.speed;
    clock_runs_ = runs;
  }

  void start_with(const LoadedScene& loaded) {
    auto picture = options_.picture;
    picture.size = window_.pixel_size();
    picture.mode = options_.mode.value_or(loaded.is_model ? Mode::path : Mode::preview);
    picture.denoise = options_.denoise.value_or(!options_.frame_limit);
    picture.device.choice = std::to_string(pick_device(picture.device.choice, loaded.devices).index);
    picture.device.local_size = picture.device.local_size.value_or(Renderer::kDefaultLocalSize);
    settings_ = {.view = view_of(loaded.scene, picture),
                 .look = picture.look,
                 .device = picture.device,
                 .readback = options_.readback,
                 .paused = options_.paused,
                 .adaptive_resolution = !options_.frame_limit,
                 .preview_in_motion = loaded.is_model && !options_.mode,
                 .smooth = options_.load.smooth};
  }

  void show(const std::shared_ptr<const LoadedScene>& loaded) {
    loaded_ = loaded;
    settings_.view.environment = std::min(settings_.view.environment, loaded->scene.environments.size() - 1);
    frames_.set_scene(loaded);
    redraws_ = kRedrawsAfterInput;
  }

  /// A reload keeps the camera and every setting. If it fails, the last good scene stays.
  void take_load(const LoadResult& result) {
    if (const auto* failure = std::get_if<Failure>(&result)) {
      // A model that is being edited may well be broken just now.
      const bool may_be_mended =
          extension_of(options_.file) == ".scad" && std::filesystem::exists(options_.file) && !options_.frame_limit;
      if (!loaded_ && !may_be_mended) throw Error(failure->message);
      failure_ = failure->message;
      messages_ = {failure->message};
      redraws_ = kRedrawsAfterInput;
      return;
    }
    const auto& loaded = std::get<std::shared_ptr<const LoadedScene>>(result);
    if (!loaded_) start_with(*loaded);
    if (loaded_ && loaded_->scene.subject.empty() && !options_.picture.viewpoint)
      settings_.view.camera = *loaded->scene.camera;
    messages_ = loaded->scene.warnings;
    show(loaded);
  }

  void receive(const FrameReady& frame) {
    const auto before = frames_.shown() ? frames_.shown()->scene : nullptr;
    if (!before) first_picture_ms_ = frame.device_open_ms;
    frames_.receive(frame, settings_);
    if (const auto& scene = frames_.shown()->scene; scene != before) {
      ++loads_;
      last_load_ms_ = scene->since_start.milliseconds();
    }
    redraws_ = std::max(redraws_, 1);
  }

  void receive(Stopped /*stopped*/) { frames_.abandon(); }

  /// Goes back to what last worked. If nothing is different from that, there is no way to go on.
  void receive(const Failure& failure) {
    frames_.abandon();
    const auto& working = frames_.shown();
    if (!working || (working->scene == loaded_ && working->device == settings_.device &&
                     working->view.mode == settings_.view.mode && working->view.denoise == settings_.view.denoise)) {
      throw Error(failure.message);
    }
    if (working->device == settings_.device) {
      settings_.view.mode = working->view.mode;
      settings_.view.denoise = working->view.denoise;
    }
    settings_.device = working->device;
    messages_.push_back(failure.message);
    show(working->scene);
  }

  void draw() {
    redraws_ = std::max(redraws_ - 1, 0);
    Window::begin_frame();
    if (settings_.show_panels && frames_.shown()) {
      draw_timings(frames_.history(),
                   {device_name(), frames_.shown()->view.size, frames_.samples(), frames_.converged()});
    }
    if (settings_.show_panels && loaded_) controls_.draw(*loaded_, settings_, messages_);
    const bool loading = live_.is_loading();
    const auto activity = loading ? "Loading " + options_.file.filename().string() : thread_->activity();
    if (std::exchange(activity_, activity) != activity) redraws_ = kRedrawsAfterInput;
    if (draw_notices(activity, loading, messages_)) live_.cancel();

    const Stopwatch blit;
    window_.draw(frames_.texture());
    if (closing_ && !options_.screenshot.empty()) save_picture(window_.capture(), options_.screenshot);
    window_.present();
    frames_.presented(blit.milliseconds());
  }

  [[nodiscard]] std::string device_name() const {
    return pick_device(frames_.shown()->device.choice, loaded_->devices).name;
  }

  [[nodiscard]] Summary summary() const {
    if (!frames_.shown()) return {.messages = messages_};
    const auto& shown = *frames_.shown();
    return {.device = device_name(),
            .local_size = shown.device.local_size.value(),
            .size = shown.view.size,
            .camera = shown.view.camera,
            .frames = frames_.frames(),
            .samples = frames_.samples(),
            .loads = loads_,
            .last_load_ms = last_load_ms_,
            .first_picture_ms = first_picture_ms_,
            .medians = frames_.history().medians(),
            .messages = messages_};
  }

  const Options& options_;
  Window window_;
  std::unique_ptr<RenderThread> thread_;
  FrameLoop frames_;
  LiveScene live_;
  ControlPanel controls_;

  std::shared_ptr<const LoadedScene> loaded_;
  int loads_ = 0;
  double last_load_ms_ = 0;
  double first_picture_ms_ = 0;
  Settings settings_;
  std::vector<std::string> messages_;
  std::string failure_;  ///< Of the latest load that failed.
  std::string activity_;
  Stopwatch clock_;
  bool clock_runs_ = false;
  bool flying_ = false;
  bool closing_ = false;
  int redraws_ = kRedrawsAfterInput;
};

}  // namespace

Summary run(const Options& options) {
  validate(options.picture.look);
  return Viewer(options).run();
}

}  // namespace kerf::viewer
