#include "viewer/viewer.hpp"

#include <imgui.h>

#include <utility>

#include "render/look.hpp"
#include "util/files.hpp"
#include "viewer/file_actions.hpp"
#include "viewer/panels/interface.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/platform/keyboard.hpp"
#include "viewer/platform/window.hpp"
#include "viewer/tools/mouse.hpp"

namespace kerf::viewer {
namespace {

/// ImGui needs a few frames to answer an event and lay itself out again.
constexpr int kRedrawsAfterInput = 3;
constexpr int kTickMilliseconds = 16;
constexpr int kIdleMilliseconds = 100;
constexpr std::chrono::milliseconds kLongestInputDelay(8);
constexpr double kLongestFlightStep = 0.1;
constexpr size_t kMaxTimesKept = 240;

void note_time(double milliseconds, std::vector<double>& times) {
  if (times.size() == kMaxTimesKept) times.erase(times.begin());
  times.push_back(milliseconds);
}

class Viewer {
 public:
  /// A timed run neither reads nor writes the user's preferences.
  explicit Viewer(const Options& options)
      : options_(options),
        settings_{.smooth = options.load.smooth,
                  .preferences = options.frame_limit ? Preferences() : load_preferences()},
        window_(options.keeps_size ? settings_.preferences.size.value_or(options.picture.size) : options.picture.size,
                options.keeps_size && !settings_.preferences.size && !options.frame_limit, options.panel_scale,
                !options.frame_limit),
        thread_(std::make_unique<RenderThread>(device_mutex_, Window::wake)),
        frames_(*thread_, window_.renderer(), options.picture.samples, options.picture.on_launch != nullptr),
        workspace_(options.load,
                   options.frame_limit ? 1.0 * window_.size().width / window_.size().height
                                       : aspect_between_panels(window_.size()),
                   Window::wake) {
    workspace_.open(options.file);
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
      apply_update(workspace_.update(settings_.smooth));
      for (const auto& pick : thread_->take_picks()) receive(pick);
      if (auto reply = thread_->take_reply()) std::visit([&](const auto& each) { receive(each); }, *reply);
      if (kernel_watch_.poll()) settings_.kernel_generation = ++kernel_edits_;
      request_frame();
      const std::pair notices(workspace_.messages.size(), workspace_.confirmation());
      if (std::exchange(notices_, notices) != notices) redraws_ = kRedrawsAfterInput;
      closing_ = files_.may_close() ||
                 (options_.frame_limit && (frames_.frames() >= *options_.frame_limit || frames_.converged()));
      if (redraws_ > 0 || closing_ || files_.is_rendering()) draw();
    }
    if (!workspace_.is_open() && !workspace_.failure().empty()) throw Error(workspace_.failure());
    settings_.preferences.size = window_.size();
    if (!options_.frame_limit) store_preferences(settings_.preferences);
    return summary();
  }

 private:
  /// What failed in the hands of the device. Drawing goes on once one of these has changed.
  using Stall = std::tuple<DeviceOptions, int, std::shared_ptr<const BuiltScene>, Size>;
  [[nodiscard]] Stall circumstances() const {
    return {settings_.device, settings_.device_generation, workspace_.built(), settings_.view.size};
  }

  void watch_kernels() {
    std::error_code ignored;  // The first frame says what is wrong with the folder.
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(options_.picture.device.kernel_folder, ignored)) {
      const auto extension = extension_of(entry);
      if (extension == ".cl" || extension == ".h") kernel_watch_.add(entry, FileWatch::Time::clock::now());
    }
  }

  void handle_events() {
    // Only after a frame does ImGui know whether a press was on a panel.
    if (const auto press = std::exchange(press_, std::nullopt)) mouse_.apply(*press);
    // Some of SDL's drivers look for events only once a millisecond, which the device would spend idle.
    if (frames_.busy()) thread_->await_reply(kLongestInputDelay);
    const bool settling = workspace_.is_open() && !frames_.converged() && !stall_;
    const int wait = frames_.busy() ? 0 : redraws_ > 0 || flying_ || settling ? kTickMilliseconds : kIdleMilliseconds;
    for (auto event = Window::next_event(wait); event; event = Window::next_event(0)) {
      redraws_ = std::max(
          redraws_, event->type == SDL_USEREVENT && frames_.busy() && !settings_.show_lab ? 1 : kRedrawsAfterInput);
      if (event->type == SDL_QUIT) files_.close();
      if (event->type == SDL_DROPFILE)
        files_.open(std::unique_ptr<char, void (*)(void*)>(event->drop.file, SDL_free).get());
      if (frames_.shown()) event->type == SDL_MOUSEBUTTONDOWN ? void(press_ = event) : mouse_.apply(*event);
      if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) keyboard_.apply(event->key);
      // This ImGui samples keys and buttons once a frame, so each change needs a frame of its own.
      if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP || event->type == SDL_MOUSEBUTTONDOWN) break;
    }
    if (workspace_.is_open() && !mouse_.is_dragging_gizmo() && !ImGui::IsAnyItemActive())
      workspace_.document().end_step();
  }

  /// Moves the clock and the camera on by the time that has passed.
  void advance() {
    const double seconds = 1e-3 * clock_.lap();
    settings_.view.size = window_.pixel_size();
    flying_ = keyboard_.fly(flying_ ? std::min(seconds, kLongestFlightStep) : 0);
    const bool runs =
        frames_.shown() && frames_.shown()->scene->compiled.moves() && !settings_.paused && !mouse_.is_dragging_gizmo();
    if (runs && clock_runs_) settings_.view.time += seconds * settings_.speed;
    clock_runs_ = runs;
  }

  /// The flags' view is for the first file.
  void start_with(const BuiltScene& built) {
    auto picture = scene_ ? RenderOptions{.bounces = settings_.view.bounces} : options_.picture;
    picture.size = window_.pixel_size();
    picture.mode = options_.mode.value_or(built.is_model ? Mode::path : Mode::preview);
    picture.denoise = scene_ ? settings_.view.denoise : options_.denoise.value_or(!options_.frame_limit);
    settings_.view = view_of(built.scene, picture);
    settings_.preview_in_motion = built.is_model && !options_.mode;
    if (!options_.frame_limit && !workspace_.file().empty()) note_recent(workspace_.file());
    if (scene_) return;
    pick_devices(picture.device.choice, built.devices);  // Throws before the panel would.
    std::tie(settings_.look, settings_.device, settings_.readback, settings_.paused) =
        std::tie(picture.look, picture.device, options_.readback, options_.paused);
    settings_.adaptive_resolution = !options_.frame_limit;
    if (!picture.section) return;
    workspace_.inspection.cut = section_plane(*picture.section, built.scene, settings_.view.camera);
    awaits_section_ = true;
  }

  /// A reload keeps the camera, and the sky unless the scene now chooses another.
  void carry_view_over(const Scene& before, const Scene& after) {
    if (before.subject.empty() && workspace_.built()->read_files && !options_.picture.viewpoint)
      settings_.view.camera = *after.camera;
    const auto& skies = after.environments;
    const bool same_choice = before.environments[before.environment].name == skies[after.environment].name;
    const auto preferences =
        std::ranges::find(skies, before.environments.at(settings_.view.environment).name, &Environment::name);
    settings_.view.environment =
        same_choice && preferences != skies.end() ? preferences - skies.begin() : after.environment;
  }

  void apply_update(Workspace::Update update) {
    if (update == Workspace::Update::none) return;
    redraws_ = kRedrawsAfterInput;
    awaits_section_ = false;
    if (update == Workspace::Update::failure) {
      // A model that is being edited may well be broken just now.
      const bool may_be_mended = extension_of(options_.file) == ".scad" && std::filesystem::exists(options_.file);
      if (options_.frame_limit || (!workspace_.is_open() && !may_be_mended)) throw Error(workspace_.failure());
      return;
    }
    update == Workspace::Update::file ? start_with(*workspace_.built())
                                      : carry_view_over(scene_->scene, workspace_.built()->scene);
    frames_.set_scene(scene_ = workspace_.built());
  }

  void request_frame() {
    if (stall_ && *stall_ != circumstances()) {
      stall_.reset();
      ++settings_.device_generation;
    }
    if (!scene_ || stall_ || awaits_section_) return;
    try {
      frames_.request(settings_);
    } catch (const Error& error) {
      stall(error.what());
    }
  }

  void receive(const PickResult& pick) {
    mouse_.receive(pick);
    redraws_ = kRedrawsAfterInput;
  }

  void receive(const FrameReady& frame) {
    const auto before = frames_.shown();
    frames_.receive(frame, settings_);
    const auto& shown = *frames_.shown();
    std::ranges::copy(frame.warnings, std::back_inserter(workspace_.messages));
    if (!before) summary_.first_picture_ms = frame.device_open_ms;
    // So that the first click finds its kernel built.
    if (!before && !options_.frame_limit) thread_->request_pick({shown.view.camera.eye, {0, 0, 1}});
    if (const auto& on_launch = options_.picture.on_launch) std::ranges::for_each(frame.report.launches, on_launch);
    if (before && std::tie(shown.kernel_generation, shown.device_generation) !=
                      std::tie(before->kernel_generation, before->device_generation)) {
      summary_.kernel_reloads += shown.kernel_generation != before->kernel_generation ? 1 : 0;
      std::erase(workspace_.messages, device_message_);
    }
    if (!before || shown.scene != before->scene) {
      const double waited = shown.scene->since_start.milliseconds();
      if (shown.scene->read_files) {
        summary_.last_load_ms = waited;
        ++summary_.loads;
      } else {
        note_time(waited, edit_times_);
        note_time(shown.scene->build_ms, rebuild_times_);
      }
    }
    redraws_ = std::max(redraws_, 1);
  }

  void receive(Stopped /*stopped*/) { frames_.abandon(); }

  /// Goes back to the settings that last worked, if there are others.
  void receive(const Failure& failure) {
    frames_.abandon();
    const auto& working = frames_.shown();
    const auto device_of = [](auto& each) { return std::tie(each.device, each.kernel_generation); };
    const auto drawing_of = [](auto& each) { return std::tie(each.view.mode, each.view.denoise, each.view.heat); };
    if (working && device_of(*working) != device_of(settings_)) {
      device_of(settings_) = device_of(*working);
    } else if (working && working->scene == scene_ && drawing_of(*working) != drawing_of(settings_)) {
      drawing_of(settings_) = drawing_of(*working);
    } else {
      return stall(failure.message);
    }
    report(failure.message);
  }

  void stall(const std::string& message) {
    if (options_.frame_limit || (!frames_.shown() && !workspace_.is_unsaved())) throw Error(message);
    stall_ = circumstances();
    report(message);
  }

  void report(const std::string& message) {
    std::erase(workspace_.messages, std::exchange(device_message_, message));
    workspace_.messages.push_back(message);
    redraws_ = kRedrawsAfterInput;
  }

  void take_screenshot(const std::filesystem::path& file) try {
    save_picture(window_.capture(), file);
    workspace_.confirm("Wrote " + file.string());
  } catch (const Error& error) {
    workspace_.messages.emplace_back(error.what());
  }

  void draw() {
    redraws_ = std::max(redraws_ - 1, 0);
    const auto name = workspace_.is_open() ? workspace_.file() : options_.file;
    window_.set_title((workspace_.is_unsaved() ? "* " : "") + (name.empty() ? "" : name.filename().string() + " - ") +
                      "kerf");
    const auto screenshot = files_.take_screenshot_file();
    const auto activity = thread_->activity();
    if (std::exchange(activity_, activity) != activity || screenshot) redraws_ = kRedrawsAfterInput;
    const Stopwatch layout;
    Window::begin_frame();
    interface_.draw(activity, stall_.has_value(), screenshot.has_value());
    note_time(layout.milliseconds(), layout_times_);

    const Stopwatch blit;
    window_.draw(frames_.texture());
    if (screenshot) take_screenshot(*screenshot);
    if (closing_ && !options_.screenshot.empty()) save_picture(window_.capture(), options_.screenshot);
    window_.present();
    frames_.presented(blit.milliseconds());
    if (Window::update_fonts()) redraws_ = kRedrawsAfterInput;
  }

  Summary summary() {
    auto& summary = summary_;
    summary.messages = workspace_.messages;
    if (!frames_.shown()) return summary;
    const auto& shown = *frames_.shown();
    summary.device = names_of(pick_devices(shown.device.choice, shown.scene->devices));
    summary.shares = shares_of(frames_);
    summary.local_size = frames_.local_size();
    std::tie(summary.size, summary.camera, summary.file) =
        std::tie(shown.view.size, shown.view.camera, workspace_.file());
    std::tie(summary.frames, summary.samples, summary.compiles) =
        std::tuple(frames_.frames(), frames_.samples(), thread_->compiles());
    summary.medians = frames_.history().medians();
    summary.edit_ms = median(edit_times_);
    summary.rebuild_ms = median(rebuild_times_);
    summary.panels_ms = median(layout_times_);
    if (const auto* node = workspace_.selected()) summary.selection = label_of(*node);
    if (workspace_.measured.size() == 2) summary.measured = workspace_.measured[1] - workspace_.measured[0];
    return summary;
  }

  const Options& options_;
  Settings settings_;
  Window window_;
  FairMutex device_mutex_;
  std::unique_ptr<RenderThread> thread_;
  FrameScheduler frames_;
  Workspace workspace_;
  FileActions files_{workspace_, settings_};
  ViewerContext context_{workspace_, settings_, files_};
  Keyboard keyboard_{context_};
  Mouse mouse_{context_, *thread_, frames_};
  Interface interface_{context_, frames_, device_mutex_, Window::wake};
  FileWatch kernel_watch_;
  int kernel_edits_ = 0;

  std::shared_ptr<const BuiltScene> scene_;
  std::optional<Stall> stall_;
  std::optional<SDL_Event> press_;
  std::string device_message_, activity_;
  std::pair<size_t, std::string> notices_;
  Summary summary_;
  std::vector<double> edit_times_, rebuild_times_, layout_times_;
  Stopwatch clock_;
  bool clock_runs_ = false;
  bool flying_ = false;
  bool awaits_section_ = false;
  bool closing_ = false;
  int redraws_ = kRedrawsAfterInput;
};

}  // namespace

Summary run(const Options& options) {
  validate(options.picture.look);
  return Viewer(options).run();
}

}  // namespace kerf::viewer
