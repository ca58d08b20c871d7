#include "session/live_session.hpp"

#include "compile/defaults.hpp"
#include "render/look.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf {

LiveSession::LiveSession(SessionOptions options)
    : options_(std::move(options)),
      workspace_(options_.load, options_.framing_aspect.value_or(aspect_of(options_.render.size)), [this] { wake(); }),
      thread_(device_mutex_, [this] { wake(); }),
      frames_(thread_, options_.display != nullptr ? *options_.display : static_cast<DisplayDriver&>(*this), settings_,
              stats_.frames) {
  validate(options_.render.look);
  settings_.adaptive_resolution = options_.adaptive_resolution;
  settings_.draws_while_compiling = options_.draws_while_compiling;
  settings_.smooth = options_.load.smooth;
  std::error_code ignored;  // The first frame reports what is wrong with the folder.
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(options_.render.device.kernel_folder, ignored)) {
    const auto extension = extension_of(entry);
    if (extension == ".cl" || extension == ".h") kernel_watch_.add(entry, FileWatch::Time::clock::now());
  }
}

void LiveSession::wake() {
  {
    const std::scoped_lock lock(mutex_);
    is_woken_ = true;
  }
  woken_.notify_one();
  if (options_.on_update) options_.on_update();
}

void LiveSession::await_update() {
  std::unique_lock lock(mutex_);
  woken_.wait_for(lock, FileWatch::kPollingInterval, [&] { return std::exchange(is_woken_, false); });
}

void LiveSession::end_frame(Size size, std::span<const std::byte> pixels) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(pixels.data());
  frame_.picture.size = size;
  frame_.picture.pixels.assign(first, first + pixels.size());
}

void LiveSession::apply_options(const Scene& scene) {
  const auto& render = options_.render;
  settings_.view = view_of(scene, render);
  settings_.look = render.look;
  settings_.device = render.device;
  settings_.sample_limit = render.samples;
  settings_.lists_launches = render.on_launch != nullptr;
}

void LiveSession::set_scene(const Scene& scene) {
  if (workspace_.is_open() || workspace_.is_building()) fail("a session that has opened a file takes no other scene");
  const auto& render = options_.render;
  const auto built = std::make_shared<BuiltScene>(BuiltScene{.read_files = true});
  built->scene = with_defaults(scene, options_.framing_aspect.value_or(aspect_of(render.size)), render.stop);
  apply_options(built->scene);
  if (render.section) apply_section(built->scene, section_plane(*render.section, built->scene, settings_.view.camera));
  workspace_.messages = built->scene.warnings;
  if (render.on_warning)
    std::ranges::for_each(std::span(workspace_.messages).subspan(scene.warnings.size()), render.on_warning,
                          &Message::text);
  pick_devices(render.device.choice);  // Fails before the long part.
  built->compiled = compile_scene(built->scene, frames_.scene() ? &frames_.scene()->compiled : nullptr, render.stop);
  frames_.set_scene(built);
  fixed_scene_ = scene;
  // Kernels that were compiled for an earlier scene's features might round differently.
  settings_.kernel_generation = ++kernel_edits_;
}

void LiveSession::set_options(const RenderOptions& options) {
  validate(options.look);
  await_scene();
  const auto view = view_of(frames_.scene()->scene, options);
  const auto cut = options.section ? std::optional(section_plane(*options.section, frames_.scene()->scene, view.camera))
                                   : std::nullopt;
  const bool had_section = std::exchange(options_.render, options).section.has_value();
  if (fixed_scene_ && (had_section || cut)) return set_scene(Scene(*fixed_scene_));
  apply_options(frames_.scene()->scene);
  workspace_.inspection.cut = cut;
}

/// The options' view is for the first file. A later one keeps only how it is drawn.
void LiveSession::start_view(const Scene& scene) {
  if (const auto& view = settings_.view; frames_.scene()) {
    settings_.view =
        view_of(scene, {.size = view.size, .mode = view.mode, .bounces = view.bounces, .denoise = view.denoise});
    return;
  }
  apply_options(scene);
  if (!options_.render.section) return;
  workspace_.inspection.cut = section_plane(*options_.render.section, scene, settings_.view.camera);
  awaits_section_ = true;
}

/// A reload keeps the camera, and the environment unless the scene now chooses another.
void LiveSession::carry_view_over(const Scene& before, const Scene& after) {
  if (before.subject.empty() && workspace_.built()->read_files && !options_.render.viewpoint)
    settings_.view.camera = *after.camera;
  const auto& all = after.environments;
  const bool same_choice = before.environments[before.environment].name == all[after.environment].name;
  const auto kept = std::ranges::find(all, before.environments.at(settings_.view.environment).name, &Environment::name);
  settings_.view.environment = same_choice && kept != all.end() ? kept - all.begin() : after.environment;
}

Workspace::Update LiveSession::update_scene() {
  using enum Workspace::Update;
  const auto update = workspace_.update(settings_.smooth);
  if (update != none) awaits_section_ = false;
  if (update == none || update == failure) return update;
  const auto& built = workspace_.built();
  if (update == scene && built->read_files) stats_.model_rebuilds.add(built->ready_ms);
  frames_.scene() && update == scene ? carry_view_over(frames_.scene()->scene, built->scene) : start_view(built->scene);
  frames_.set_scene(built);
  return update;
}

void LiveSession::await_scene() {
  for (update_scene(); workspace_.is_building() || awaits_section_; update_scene()) await_update();
  if (!workspace_.failure().empty()) throw Error(workspace_.failure());
  // The options did not suit the file, and that has been thrown once already.
  if (!frames_.scene()) apply_options(workspace_.built()->scene);
}

bool LiveSession::update_frames() {
  const int before = frames_.frames();
  if (const auto reply = thread_.take_reply()) std::visit([&](const auto& each) { receive(each); }, *reply);
  if (kernel_watch_.poll()) settings_.kernel_generation = ++kernel_edits_;
  if (stalled_at_ && *stalled_at_ != circumstances()) {
    stalled_at_.reset();
    ++settings_.device_generation;
  }
  try {
    if (frames_.scene() && !stalled_at_ && !awaits_section_) frames_.request();
  } catch (const Error& error) {
    stalled_at_ = circumstances();
    report(error.what());
  }
  frame_.converged = frames_.converged();
  return frames_.frames() > before;
}

void LiveSession::receive(const FrameReady& ready) {
  const auto before = frames_.shown();
  frames_.receive(ready);
  const auto& shown = *frames_.shown();
  frame_.samples = ready.report.samples;
  frame_.uploaded_bytes = ready.uploaded_bytes;
  std::ranges::copy(ready.warnings, std::back_inserter(workspace_.messages));
  if (const auto& on_launch = options_.render.on_launch) std::ranges::for_each(ready.report.launches, on_launch);

  if (!before) stats_.first_picture_ms = ready.device_open_ms;
  const bool has_new_kernels = before && shown.kernel_generation != before->kernel_generation;
  stats_.kernel_reloads += has_new_kernels ? 1 : 0;
  if (has_new_kernels || (before && shown.device_generation != before->device_generation))
    std::erase(workspace_.messages, Message::error(device_message_));
  if (before && shown.scene == before->scene) return;
  const double waited = shown.scene->since_start.milliseconds();
  if (shown.scene->read_files) {
    stats_.last_load_ms = waited;
    ++stats_.loads;
  } else {
    stats_.edits.add({waited, shown.scene->build_ms, static_cast<double>(ready.uploaded_bytes)});
  }
}

/// Goes back to the settings that last worked, if there are others.
void LiveSession::receive(const Failure& failure) {
  frames_.abandon();
  const auto& working = frames_.shown();
  const auto device_of = [](auto& each) { return std::tie(each.device, each.kernel_generation); };
  const auto drawing_of = [](auto& each) {
    return std::tie(each.view.mode, each.view.denoise, each.view.heat, each.view.edges, each.view.map, each.view.bed);
  };
  const bool is_same_scene = working && working->scene == frames_.scene();
  if (working && (is_same_scene || !fixed_scene_) && device_of(*working) != device_of(settings_)) {
    device_of(settings_) = device_of(*working);
  } else if (is_same_scene && drawing_of(*working) != drawing_of(settings_)) {
    drawing_of(settings_) = drawing_of(*working);
  } else {
    stalled_at_ = circumstances();
  }
  report(failure.message);
}

void LiveSession::report(const std::string& message) {
  std::erase(workspace_.messages, Message::error(std::exchange(device_message_, message)));
  workspace_.messages.push_back(Message::error(message));
}

Picture LiveSession::render() {
  await_scene();
  while (frames_.busy() && !thread_.take_reply()) await_update();
  frames_.abandon();
  return thread_.render_now({settings_, frames_.scene()}, options_.render);
}

}  // namespace kerf
