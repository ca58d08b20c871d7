#include "viewer/viewer.hpp"

#include <imgui.h>

#include <utility>

#include <fmt/core.h>
#include "analysis/measuring.hpp"
#include "util/files.hpp"
#include "util/os.hpp"
#include "viewer/actions.hpp"
#include "viewer/file_actions.hpp"
#include "viewer/panels/interface.hpp"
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

/// On round numbers, with a margin around the subject.
std::optional<PrintBed> bed_under(const Scene& scene) {
  if (!scene.subject.finite()) return std::nullopt;
  const double extent = max_component(scene.subject.size()) * scene.millimeters_per_unit;
  const double decade = std::pow(10, std::floor(std::log10(std::max(extent, 1e-9) / 3)));
  const double spacing = (extent > 15 * decade ? 5 : 1) * decade / scene.millimeters_per_unit;
  const auto around = scene.subject.grown(glm::dvec3(0.3 * spacing));
  return PrintBed{spacing * glm::floor(around.low / spacing), spacing * glm::ceil(around.high / spacing),
                  scene.ground.value_or(scene.subject.low.z), spacing};
}

/// The window's main loop: a client of a session.
class Viewer {
 public:
  /// A timed run neither reads nor writes the user's preferences.
  explicit Viewer(const Options& options)
      : options_(options),
        ui_{.preferences = options.frame_limit ? Preferences() : load_preferences(), .paused = options.paused},
        window_(options.keeps_size ? ui_.preferences.size.value_or(options.session.render.size)
                                   : options.session.render.size,
                sizing(), options.panel_scale, !options.frame_limit),
        display_(window_.renderer(), options.readback),
        session_(session_options()) {
    workspace_.open(options.file);
  }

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
      lay_out();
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
  [[nodiscard]] Window::Sizing sizing() const {
    if (!options_.keeps_size || options_.frame_limit) return Window::Sizing::exact;
    return ui_.preferences.size ? Window::Sizing::fitted : Window::Sizing::scaled;
  }

  SessionOptions session_options() {
    auto session = options_.session;
    session.render.size = window_.pixel_size();
    session.render.denoise = options_.denoise.value_or(!options_.frame_limit);
    const Layout layout(window_.size(), {.left = !options_.frame_limit, .right = !options_.frame_limit},
                        ui_.preferences);
    session.framing_aspect = framing_aspect_ = first_framing_aspect_ = layout.framing_aspect();
    session.adaptive_resolution = session.draws_while_compiling = !options_.frame_limit;
    session.display = &display_;
    session.on_update = Window::wake;
    return session;
  }

  void handle_events() {
    // Only after a frame does ImGui know whether a press was on a panel.
    if (const auto press = std::exchange(press_, std::nullopt)) mouse_.apply(*press);
    // Some of SDL's drivers look for events only once a millisecond, which the device would spend idle.
    if (frames_.busy()) session_.await_frame(kLongestInputDelay);
    const bool settling = workspace_.is_open() && !frames_.converged() && session_.render_error().empty();
    const int wait = frames_.busy() ? 0 : redraws_ > 0 || flying_ || settling ? kTickMilliseconds : kIdleMilliseconds;
    for (auto event = window_.next_event(wait); event; event = window_.next_event(0)) {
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
    flying_ = keyboard_.fly(flying_ ? std::min(seconds, kLongestFlightStep) : 0);
    const bool reads_time = workspace_.is_open() && workspace_.built()->scene.reads_time;
    const bool runs = frames_.shown() && (frames_.shown()->scene->compiled.moves() || reads_time) && !ui_.paused &&
                      !mouse_.is_dragging_gizmo();
    if (runs && clock_runs_) settings_.view.time += seconds * ui_.speed;
    clock_runs_ = runs;
    if (reads_time && (settings_.view.time != 0 || workspace_.special_variables.contains("$t")))
      workspace_.special_variables["$t"] = fmt::format("{:.6f}", glm::fract(settings_.view.time / kAnimationPeriod));
  }

  /// A timed run keeps the size and the framing that it was asked for, and has no bed.
  void lay_out() {
    auto panels = interface_.panels();
    panels.is_over_picture |= options_.frame_limit.has_value();
    const auto before = std::exchange(ui_.layout, {window_.size(), panels, ui_.preferences});
    if (before.free.low != ui_.layout.free.low || before.free.high != ui_.layout.free.high)
      redraws_ = kRedrawsAfterInput;
    auto& view = settings_.view;
    const auto picture = window_.in_pixels(ui_.layout.picture);
    view.size = {picture.w, picture.h};
    if (!workspace_.is_open() || options_.frame_limit) return;
    const auto& scene = workspace_.built()->scene;
    view.bed = context_.shows_bed() ? bed_under(scene) : std::nullopt;
    // A model that fills the picture goes on doing so.
    if (!context_.has_model() || framing_aspect_ == ui_.layout.framing_aspect()) return;
    const auto framed =
        framing(view.camera, scene.subject, std::exchange(framing_aspect_, ui_.layout.framing_aspect()));
    if (glm::distance(framed.eye, view.camera.eye) < 1e-6 * glm::distance(framed.eye, framed.target))
      frame_all(context_);
  }

  void update_scene() {
    const auto update = session_.update_scene();
    if (update != Workspace::Update::none) redraws_ = kRedrawsAfterInput;
    if (update == Workspace::Update::failure) {
      // A model that is being edited may be temporarily broken.
      const bool may_be_mended = extension_of(options_.file) == ".scad" && std::filesystem::exists(options_.file);
      if (options_.frame_limit || (!workspace_.is_open() && !may_be_mended)) throw Error(workspace_.failure());
    }
    if (update != Workspace::Update::file) return;
    const auto& built = *workspace_.built();
    pick_devices(settings_.device.choice, built.devices);  // Throws before the panel would.
    settings_.view.mode = options_.mode.value_or(built.is_model ? Mode::path : Mode::preview);
    settings_.view.edges = options_.edges.value_or(built.is_model && !options_.frame_limit);
    framing_aspect_ = first_framing_aspect_;
    ui_.paused |= built.scene.reads_time && !built.compiled.moves();
    settings_.preview_in_motion = built.is_model && !options_.mode;
    if (options_.frame_limit) return;
    if (!workspace_.file().empty()) note_recent(workspace_.file());
    lay_out();
    // The session has framed such a view for the whole window.
    const auto& asked = options_.session.render;
    if (built.is_model && !asked.viewpoint && (asked.side || asked.orthographic)) frame_all(context_);
  }

  void update_frames() {
    for (const auto& pick : session_.take_picks()) {
      mouse_.receive(pick);
      redraws_ = kRedrawsAfterInput;
    }
    if (session_.update_frames()) redraws_ = std::max(redraws_, 1);
    const bool can_go_on = !options_.frame_limit && (frames_.shown() || workspace_.is_unsaved());
    if (!session_.render_error().empty() && !can_go_on) throw Error(session_.render_error());
  }

  /// With the time that it has taken, in half seconds, which shows that it goes on.
  void update_activity() {
    auto activity = session_.activity();
    if (activity_.empty()) since_active_.lap();
    if (!activity.empty()) activity += fmt::format("... {:.1f} s", std::floor(since_active_.milliseconds() / 500) / 2);
    if (std::exchange(activity_, activity) != activity) redraws_ = kRedrawsAfterInput;
  }

  void take_screenshot(const std::filesystem::path& file) try {
    save_picture(window_.capture(ui_.layout.picture), file);
    workspace_.confirm("Wrote " + file.string());
  } catch (const Error& error) {
    workspace_.messages.push_back(Message::error(error.what()));
  }

  void draw() {
    redraws_ = std::max(redraws_ - 1, 0);
    const auto name = workspace_.is_open() ? workspace_.file() : options_.file;
    window_.set_title((workspace_.is_unsaved() ? "* " : "") + (name.empty() ? "" : name.filename().string() + " - ") +
                      "kerf");
    const auto screenshot = files_.take_screenshot_file();
    if (screenshot) redraws_ = kRedrawsAfterInput;
    const Stopwatch layout;
    window_.begin_frame();
    interface_.draw(activity_, screenshot.has_value());
    summary_.panels_ms.add(layout.milliseconds());

    const Stopwatch blit;
    window_.draw(display_.texture(), ui_.layout.picture);
    if (screenshot) take_screenshot(*screenshot);
    if (closing_ && !options_.screenshot.empty())
      save_picture(window_.capture({{0, 0}, ui_.layout.bottom_bar.high}), options_.screenshot);
    window_.present();
    session_.note_presented(blit.milliseconds());
    if (window_.update_fonts()) redraws_ = kRedrawsAfterInput;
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
        std::tuple(frames_.frames(), frames_.samples(), session_.compiles());
    summary.stats = session_.stats();
    if (const auto* node = workspace_.selected()) summary.selection = label_of(*node);
    if (const auto path = workspace_.selected_path()) summary.selection_source = workspace_.source_of(*path);
    const double millimeters = shown.scene->scene.millimeters_per_unit;
    if (const auto& picked = workspace_.measured; picked.size() == 2) {
      const auto ends = measure(picked[0], picked[1]).ends;
      summary.measured = millimeters * (ends[1] - ends[0]);
    }
    for (const auto& landmark : workspace_.measured) summary.diameters.push_back(millimeters * landmark.diameter);
    return summary;
  }

  const Options& options_;
  UiState ui_;
  Window window_;
  TextureDisplay display_;
  double first_framing_aspect_ = 1;  ///< In which the session frames each file.
  double framing_aspect_ = 1;        ///< In which the camera has last been framed.
  LiveSession session_;
  Workspace& workspace_ = session_.workspace();
  SessionSettings& settings_ = session_.settings();
  const FrameScheduler& frames_ = session_.frames();
  FileActions files_{workspace_, settings_};
  ViewerContext context_{workspace_, settings_, ui_, files_, display_};
  Keyboard keyboard_{context_};
  Mouse mouse_{context_, session_};
  Interface interface_{context_, session_, Window::wake};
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

void run(const Options& options, const std::function<void(const Summary&)>& on_closed) try {
  Viewer viewer(options);
  on_closed(viewer.run());
} catch (const std::exception& error) {
  if (!options.frame_limit && !os::stderr_has_reader()) Window::show_error(error.what());
  throw;
}

}  // namespace kerf::viewer
