#include "viewer/viewer.hpp"

#include <imgui.h>

#include <utility>

#include <fmt/core.h>
#include "util/files.hpp"
#include "viewer/file_actions.hpp"
#include "viewer/panels/interface.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/platform/keyboard.hpp"
#include "viewer/platform/texture_display.hpp"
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

/// The window's main loop: a client of a session.
class Viewer {
 public:
  /// A timed run neither reads nor writes the user's preferences.
  explicit Viewer(const Options& options)
      : options_(options),
        ui_{.preferences = options.frame_limit ? Preferences() : load_preferences(), .paused = options.paused},
        window_(options.keeps_size ? ui_.preferences.size.value_or(options.session.render.size)
                                   : options.session.render.size,
                options.keeps_size && !ui_.preferences.size && !options.frame_limit, options.panel_scale,
                !options.frame_limit),
        display_(window_.renderer(), options.readback),
        session_(options.file, session_options()) {}

  /// The session may have to wait for a compiler.
  ~Viewer() { window_.hide(); }
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;

  Summary run() {
    while (!closing_) {
      handle_events();
      advance();
      update_scene();
      if (interface_.update()) redraws_ = kRedrawsAfterInput;
      update_frames();
      update_activity();
      const auto& messages = workspace_.messages;
      const std::tuple notices(messages.size(), messages.empty() ? "" : messages.back().text,
                               workspace_.confirmation());
      if (std::exchange(notices_, notices) != notices) redraws_ = kRedrawsAfterInput;
      closing_ = files_.may_close() ||
                 (options_.frame_limit && (frames_.frames() >= *options_.frame_limit || frames_.converged()));
      if (redraws_ > 0 || closing_ || files_.is_rendering()) draw();
    }
    if (!workspace_.is_open() && !workspace_.failure().empty()) throw Error(workspace_.failure());
    ui_.preferences.size = window_.size();
    if (!options_.frame_limit) store_preferences(ui_.preferences);
    return summary();
  }

 private:
  SessionOptions session_options() {
    auto session = options_.session;
    session.render.size = window_.pixel_size();
    session.render.denoise = options_.denoise.value_or(!options_.frame_limit);
    session.framing_aspect = options_.frame_limit ? aspect_of(window_.size()) : aspect_between_panels(window_.size());
    session.adaptive_resolution = session.draws_while_compiling = !options_.frame_limit;
    session.display = &display_;
    session.on_update = Window::wake;
    return session;
  }

  void handle_events() {
    // Only after a frame does ImGui know whether a press was on a panel.
    if (const auto press = std::exchange(press_, std::nullopt)) mouse_.apply(*press);
    // Some of SDL's drivers look for events only once a millisecond, which the device would spend idle.
    if (frames_.busy()) impl_.thread.await_reply(kLongestInputDelay);
    const bool settling = workspace_.is_open() && !frames_.converged() && impl_.render_error().empty();
    const int wait = frames_.busy() ? 0 : redraws_ > 0 || flying_ || settling ? kTickMilliseconds : kIdleMilliseconds;
    for (auto event = Window::next_event(wait); event; event = Window::next_event(0)) {
      redraws_ =
          std::max(redraws_, event->type == SDL_USEREVENT && frames_.busy() && !ui_.show_lab ? 1 : kRedrawsAfterInput);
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

  /// Advances the clock and the camera by the elapsed time.
  void advance() {
    const double seconds = 1e-3 * clock_.lap();
    settings_.view.size = window_.pixel_size();
    flying_ = keyboard_.fly(flying_ ? std::min(seconds, kLongestFlightStep) : 0);
    const bool reads_time = workspace_.is_open() && workspace_.built()->scene.reads_time;
    const bool runs = frames_.shown() && (frames_.shown()->scene->compiled.moves() || reads_time) && !ui_.paused &&
                      !mouse_.is_dragging_gizmo();
    if (runs && clock_runs_) settings_.view.time += seconds * ui_.speed;
    clock_runs_ = runs;
    if (reads_time && (settings_.view.time != 0 || workspace_.special_variables.contains("$t")))
      workspace_.special_variables["$t"] = fmt::format("{:.6f}", glm::fract(settings_.view.time / kAnimationPeriod));
  }

  void update_scene() {
    const auto update = impl_.update_scene();
    if (update != Workspace::Update::none) redraws_ = kRedrawsAfterInput;
    if (update == Workspace::Update::failure) {
      // A model that is being edited may be temporarily broken.
      const bool may_be_mended = extension_of(options_.file) == ".scad" && std::filesystem::exists(options_.file);
      if (options_.frame_limit || (!workspace_.is_open() && !may_be_mended)) throw Error(workspace_.failure());
    }
    if (update != Workspace::Update::file) return;
    const auto& built = *workspace_.built();
    pick_devices(settings_.device.choice, built.devices);  // Throws before the panel would.
    settings_.view.size = window_.pixel_size();
    settings_.view.mode = options_.mode.value_or(built.is_model ? Mode::path : Mode::preview);
    settings_.view.edges = options_.edges.value_or(built.is_model && !options_.frame_limit);
    ui_.paused |= built.scene.reads_time && !built.compiled.moves();
    settings_.preview_in_motion = built.is_model && !options_.mode;
    if (!options_.frame_limit && !workspace_.file().empty()) note_recent(workspace_.file());
  }

  void update_frames() {
    for (const auto& pick : impl_.thread.take_picks()) {
      mouse_.receive(pick);
      redraws_ = kRedrawsAfterInput;
    }
    if (impl_.update_frames()) redraws_ = std::max(redraws_, 1);
    const bool can_go_on = !options_.frame_limit && (frames_.shown() || workspace_.is_unsaved());
    if (!impl_.render_error().empty() && !can_go_on) throw Error(impl_.render_error());
  }

  /// With the time that it has taken, in half seconds, which shows that it goes on.
  void update_activity() {
    auto activity = impl_.thread.activity();
    if (activity_.empty()) since_active_.lap();
    if (!activity.empty()) activity += fmt::format("... {:.1f} s", std::floor(since_active_.milliseconds() / 500) / 2);
    if (std::exchange(activity_, activity) != activity) redraws_ = kRedrawsAfterInput;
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
    if (screenshot) redraws_ = kRedrawsAfterInput;
    const Stopwatch layout;
    Window::begin_frame();
    interface_.draw(activity_, screenshot.has_value());
    summary_.panels_ms.add(layout.milliseconds());

    const Stopwatch blit;
    window_.draw(display_.texture());
    if (screenshot) take_screenshot(*screenshot);
    if (closing_ && !options_.screenshot.empty()) save_picture(window_.capture(), options_.screenshot);
    window_.present();
    frames_.presented(blit.milliseconds());
    if (Window::update_fonts()) redraws_ = kRedrawsAfterInput;
  }

  Summary summary() {
    auto& summary = summary_;
    summary.messages = texts_of(workspace_.messages);
    if (!frames_.shown()) return summary;
    const auto& shown = *frames_.shown();
    summary.device = names_of(pick_devices(shown.device.choice, shown.scene->devices));
    summary.shares = shares_of(frames_);
    summary.local_size = frames_.local_size();
    std::tie(summary.size, summary.camera, summary.file) =
        std::tie(shown.view.size, shown.view.camera, workspace_.file());
    std::tie(summary.frames, summary.samples, summary.compiles) =
        std::tuple(frames_.frames(), frames_.samples(), impl_.thread.compiles());
    summary.stats = impl_.stats;
    if (const auto* node = workspace_.selected()) summary.selection = label_of(*node);
    if (const auto path = workspace_.selected_path()) summary.selection_source = workspace_.source_of(*path);
    if (workspace_.measured.size() == 2)
      summary.measured = shown.scene->scene.millimeters_per_unit * (workspace_.measured[1] - workspace_.measured[0]);
    return summary;
  }

  const Options& options_;
  UiState ui_;
  Window window_;
  TextureDisplay display_;
  Session session_;
  Session::Impl& impl_ = session_.impl();
  Workspace& workspace_ = impl_.workspace;
  SessionSettings& settings_ = impl_.settings;
  FrameScheduler& frames_ = impl_.frames;
  FileActions files_{workspace_, settings_};
  ViewerContext context_{workspace_, settings_, ui_, files_, display_};
  Keyboard keyboard_{context_};
  Mouse mouse_{context_, impl_.thread, frames_};
  Interface interface_{context_, impl_, Window::wake};
  std::optional<SDL_Event> press_;
  std::string activity_;
  std::tuple<size_t, std::string, std::string> notices_;
  Summary summary_;
  Stopwatch clock_, since_active_;
  bool clock_runs_ = false;
  bool flying_ = false;

  bool closing_ = false;
  int redraws_ = kRedrawsAfterInput;
};

}  // namespace

void run(const Options& options, const std::function<void(const Summary&)>& on_closed) {
  Viewer viewer(options);
  on_closed(viewer.run());
}

}  // namespace kerf::viewer
