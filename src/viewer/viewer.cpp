#include "viewer/viewer.hpp"

#include <imgui.h>

#include <utility>

#include "base/files.hpp"
#include "render/look.hpp"
#include "viewer/control_panel.hpp"
#include "viewer/frame_loop.hpp"
#include "viewer/input.hpp"
#include "viewer/lab_panel.hpp"
#include "viewer/overlay.hpp"
#include "viewer/window.hpp"

namespace kerf::viewer {
namespace {

/// ImGui needs a few frames to answer an event and lay itself out again.
constexpr int kRedrawsAfterInput = 3;
constexpr int kTickMilliseconds = 16;
constexpr int kIdleMilliseconds = 250;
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
        thread_(std::make_unique<RenderThread>(turns_, Window::wake)),
        frames_(*thread_, window_.renderer(), options.picture.samples),
        live_(options.file, options.load, 1.0 * window_.pixel_size().width / window_.pixel_size().height, Window::wake),
        lab_(turns_, Window::wake) {
    watch_kernels();
  }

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
      if (kernel_watch_.poll()) settings_.kernel_edition = ++kernel_edits_;
      if (loaded_) frames_.request(settings_);
      if (options_.frame_limit && (frames_.frames() >= *options_.frame_limit || frames_.converged())) closing_ = true;
      if (redraws_ > 0 || closing_) draw();
    }
    if (!loaded_ && !failure_.empty()) throw Error(failure_);
    return summary();
  }

 private:
  void watch_kernels() {
    std::error_code ignored;  // The first frame says what is wrong with the folder.
    for (const auto& entry : std::filesystem::directory_iterator(options_.picture.device.kernel_folder, ignored)) {
      const auto extension = extension_of(entry);
      if (extension == ".cl" || extension == ".h") kernel_watch_.add(entry, FileWatch::Time::clock::now());
    }
  }

  void handle_events() {
    // Some of SDL's drivers look for events only once a millisecond, which the device would spend idle.
    if (frames_.busy()) thread_->await_reply(kLongestInputDelay);
    const bool settling = loaded_ && !frames_.converged();
    const int wait = frames_.busy() ? 0 : redraws_ > 0 || flying_ || settling ? kTickMilliseconds : kIdleMilliseconds;
    for (auto event = Window::next_event(wait); event; event = Window::next_event(0)) {
      redraws_ = std::max(redraws_, event->type == SDL_USEREVENT && !settings_.show_lab ? 1 : kRedrawsAfterInput);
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
    pick_devices(picture.device.choice, loaded.devices);  // Throws before the panel would.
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
    const int edition = frames_.shown() ? frames_.shown()->kernel_edition : 0;
    frames_.receive(frame, settings_);
    if (const auto& on_launch = options_.picture.on_launch) std::ranges::for_each(frame.report.launches, on_launch);
    if (frames_.shown()->kernel_edition != edition) {
      ++kernel_reloads_;
      messages_ = loaded_->scene.warnings;
    }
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
    if (!working) throw Error(failure.message);
    const auto device_of = [](auto& each) { return std::tie(each.device, each.kernel_edition); };
    const auto program_of = [](auto& each) { return std::tie(each.view.mode, each.view.denoise, each.view.heat); };
    if (device_of(*working) != device_of(settings_)) {
      device_of(settings_) = device_of(*working);
    } else if (program_of(*working) != program_of(settings_) || working->scene != loaded_) {
      program_of(settings_) = program_of(*working);
    } else {
      throw Error(failure.message);
    }
    messages_.push_back(failure.message);
    show(working->scene);
  }

  void draw() {
    redraws_ = std::max(redraws_ - 1, 0);
    Window::begin_frame();
    if (settings_.show_panels && frames_.shown()) {
      draw_timings(frames_.history(), {shares(), frames_.shown()->view.size, frames_.samples(), frames_.converged(),
                                       frames_.shown()->view.heat});
    }
    if (settings_.show_panels && loaded_) controls_.draw(*loaded_, frames_.local_size(), settings_, messages_);
    if (settings_.show_panels && settings_.show_lab && loaded_) lab_.draw(loaded_, frames_.local_size(), settings_);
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

  [[nodiscard]] std::vector<DeviceInfo> devices() const {
    return pick_devices(frames_.shown()->device.choice, loaded_->devices);
  }

  [[nodiscard]] std::vector<DeviceShare> shares() const {
    std::vector<DeviceShare> named;
    for (const auto& device : devices()) named.push_back({device.name, frames_.shares().at(named.size())});
    return named;
  }

  [[nodiscard]] Summary summary() const {
    if (!frames_.shown()) return {.messages = messages_};
    const auto& shown = *frames_.shown();
    return {.device = names_of(devices()),
            .shares = shares(),
            .local_size = frames_.local_size(),
            .size = shown.view.size,
            .camera = shown.view.camera,
            .frames = frames_.frames(),
            .samples = frames_.samples(),
            .loads = loads_,
            .kernel_reloads = kernel_reloads_,
            .last_load_ms = last_load_ms_,
            .first_picture_ms = first_picture_ms_,
            .medians = frames_.history().medians(),
            .messages = messages_};
  }

  const Options& options_;
  Window window_;
  Turns turns_;
  std::unique_ptr<RenderThread> thread_;
  FrameLoop frames_;
  LiveScene live_;
  ControlPanel controls_;
  LabPanel lab_;
  FileWatch kernel_watch_;
  int kernel_edits_ = 0;
  int kernel_reloads_ = 0;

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
