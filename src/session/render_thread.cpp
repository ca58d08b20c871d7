#include "session/render_thread.hpp"

#include <algorithm>
#include <utility>

#include "device/device_choice.hpp"
#include "render/still.hpp"

namespace kerf {
namespace {

std::string describe_compiling(const Device& device) { return "Compiling kernels for " + device.info().name; }

}  // namespace

RenderThread::RenderThread(FairMutex& device_mutex, std::function<void()> wake)
    : device_mutex_(device_mutex),
      wake_(std::move(wake)),
      programs_(std::make_shared<ProgramStore>([this] {
        const std::scoped_lock lock(mutex_);
        requested_.notify_one();
        if (!activity_.empty()) wake_();
      })),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

RenderThread::~RenderThread() { programs_->cancel(); }

void RenderThread::draw(const FrameRequest& request) {
  const std::scoped_lock lock(mutex_);
  request_ = request;
  requested_.notify_one();
}

void RenderThread::request_pick(const PickRay& ray) {
  const std::scoped_lock lock(mutex_);
  pick_rays_.push_back(ray);
  requested_.notify_one();
}

std::vector<PickResult> RenderThread::take_picks() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(picks_, {});
}

bool RenderThread::can_pick() const {
  const std::scoped_lock lock(mutex_);
  return !awaits_picking();
}

bool RenderThread::awaits_picking() const {
  return picking_ && programs_->state_of(*picking_) == ProgramStore::State::pending;
}

void RenderThread::prepare_picking() {
  const std::array picking{picking_program(renderer_->device(), renderer_->features())};
  programs_->build_next(picking);
  const std::scoped_lock lock(mutex_);
  picking_ = picking[0];
}

PickResult RenderThread::pick_now(const PickRay& ray) try {
  const std::scoped_lock lock(renderer_mutex_);
  const double distance = renderer_ ? renderer_->distance_along(ray.origin, ray.direction) : INFINITY;
  return {ray, std::isfinite(distance) ? std::optional(ray.origin + distance * ray.direction) : std::nullopt};
} catch (const std::exception&) {
  return {ray};  // The next frame will say what is wrong.
}

void RenderThread::await_reply(std::chrono::milliseconds longest) {
  std::unique_lock lock(mutex_);
  replied_.wait_for(lock, longest, [&] { return reply_.has_value(); });
}

std::optional<Reply> RenderThread::take_reply() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(reply_, std::nullopt);
}

std::string RenderThread::activity() const {
  const std::scoped_lock lock(mutex_);
  return activity_.empty() && awaits_picking() ? describe_compiling(picking_->device) : activity_;
}

void RenderThread::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto has_pick = [&] { return !pick_rays_.empty() && !awaits_picking(); };
  while (requested_.wait(lock, stop, [&] { return request_ || has_pick(); })) {
    if (has_pick()) {
      const auto ray = pick_rays_.front();
      pick_rays_.pop_front();
      lock.unlock();
      const auto pick = pick_now(ray);
      lock.lock();
      picks_.push_back(pick);
      wake_();
      continue;
    }
    const auto request = *std::exchange(request_, std::nullopt);
    lock.unlock();
    Reply reply;
    try {
      reply = draw_now(request);
    } catch (const std::exception& error) {
      reply = Failure{error.what()};
    }
    lock.lock();
    if (const auto* frame = std::get_if<FrameReady>(&reply); frame == nullptr || !frame->stand_in) activity_.clear();
    reply_ = std::move(reply);
    replied_.notify_one();
    wake_();
  }
}

void RenderThread::announce(std::string activity) {
  const std::scoped_lock lock(mutex_);
  activity_ = std::move(activity);
  wake_();
}

void RenderThread::compile(Renderer& renderer, const View& view) {
  announce(describe_compiling(renderer.device()));
  ++compiles_;
  renderer.prepare(view);
}

bool RenderThread::needs_devices(const FrameRequest& request) const {
  return !renderer_ || request.device.choice != set_up_for_.device.choice ||
         request.device_generation != set_up_for_.device_generation;
}

bool RenderThread::needs_renderer(const FrameRequest& request) const {
  return needs_devices(request) || request.device.queue_order != set_up_for_.device.queue_order ||
         request.kernel_generation != set_up_for_.kernel_generation;
}

StandIns RenderThread::stand_ins_for(const FrameRequest& request, const std::vector<Device>& devices) const {
  return {*programs_, devices, request.device,
          features_of(request.scene->compiled) | (needs_renderer(request) ? 0 : renderer_->features())};
}

std::vector<Device> RenderThread::devices_for(const FrameRequest& request) {
  if (std::exchange(stored_generation_, request.kernel_generation) != request.kernel_generation ||
      needs_devices(request)) {
    const std::scoped_lock lock(mutex_);
    programs_->forget();
    picking_.reset();
  }
  if (!needs_devices(request)) return devices_;
  announce("Opening the device");
  auto devices = open_devices(request.device.choice);
  // A driver that is new is checked meanwhile, on the core that is left.
  const auto first = stand_ins_for(request, devices)
                         .programs_of(request.draws_while_compiling ? StandIns::simplest(request.view) : request.view);
  programs_->build_next(std::span(first).first(std::min(first.size(), ProgramStore::most_threads() - 1)));
  std::ranges::copy(skipped_device_warnings(request.device.choice), std::back_inserter(warnings_));
  for (const auto& device : devices) std::ranges::copy(driver_warnings(device.info()), std::back_inserter(warnings_));
  since_opened_.lap();
  return devices;
}

FrameRequest RenderThread::choose_drawable(const FrameRequest& request, const std::vector<Device>& devices) {
  const auto& before = set_up_for_;
  const bool keeps_programs =
      !needs_renderer(request) && request.device == before.device &&
      request.tuning_generation == before.tuning_generation &&
      (request.scene == before.scene || (features_of(request.scene->compiled) & ~renderer_->features()) == 0);
  if (!request.draws_while_compiling || (keeps_programs && renderer_->is_ready_for(request.view))) return request;

  const auto stand_ins = stand_ins_for(request, devices);
  const auto view = stand_ins.find_drawable(request.view);
  if (view != request.view) announce(describe_compiling(devices[0]));
  auto drawn = request;
  if (!view && !needs_devices(request) && request.scene->request.file == before.scene->request.file) {
    programs_->build_next(stand_ins.programs_of(request.view));
    if (request.scene != before.scene) programs_->build_next(stand_ins.programs_of(StandIns::simplest(request.view)));
    static_cast<FrameSettings&>(drawn) = before;
    drawn.scene = before.scene;
    std::tie(drawn.view.camera, drawn.view.size, drawn.view.time, drawn.look) =
        std::tie(request.view.camera, request.view.size, request.view.time, request.look);
    return drawn;
  }
  drawn.view = view.value_or(StandIns::simplest(request.view));
  // Until there is something to show, nothing else is started.
  programs_->build_now(stand_ins.programs_of(drawn.view));
  programs_->build_next(stand_ins.programs_of(request.view));
  programs_->build_last(stand_ins.spare_programs());
  return drawn;
}

void RenderThread::set_up(const FrameRequest& request, std::vector<Device> devices) {
  const auto& options = request.device;
  const auto& before = set_up_for_;
  if (needs_renderer(request)) {
    // The old renderer stays until the new one has its kernels.
    auto renderer = std::make_unique<Renderer>(devices, request.scene->compiled, options, programs_);
    compile(*renderer, request.view);
    renderer_ = std::move(renderer);
    uploaded_bytes_ = renderer_->scene_bytes();
    devices_ = std::move(devices);
    filling_ = showing_ = nullptr;
  } else {
    if (request.scene != before.scene)
      uploaded_bytes_ = renderer_->set_scene(
          request.scene->compiled, request.scene->read_files ? Renderer::Change::other : Renderer::Change::adjusted);
    if (options != before.device || request.tuning_generation != before.tuning_generation) {
      renderer_->set_tuning([&](const DeviceInfo& device) { return tuning_for(device, options); });
    }
  }
  set_up_for_ = request;
}

Reply RenderThread::draw_now(const FrameRequest& asked) {
  const std::scoped_lock lock(renderer_mutex_);
  const auto devices = devices_for(asked);
  const int builds_before = builds();
  const auto request = choose_drawable(asked, devices);
  const bool stands_in = request != asked || request.scene != asked.scene;
  set_up(request, devices);
  if (request.draws_while_compiling) prepare_picking();
  if (!renderer_->is_ready_for(request.view)) compile(*renderer_, request.view);
  const std::scoped_lock device_lock(device_mutex_);
  const bool pinned = request.target.pixels == nullptr;
  const auto report = renderer_->draw(request.view, request.batch, request.look,
                                      pinned ? pinned_target(request.view.size) : request.target);
  if (!report) return Stopped{};
  if (pinned) std::swap(filling_, showing_);
  return FrameReady{*report,
                    pinned ? showing_ : nullptr,
                    request.since_asked.milliseconds() - report->kernels() - report->readback,
                    since_opened_.milliseconds(),
                    renderer_->tuning().local_size_of("trace"),
                    std::exchange(warnings_, {}),
                    uploaded_bytes_,
                    stands_in ? std::optional(StandIn{request, builds_before}) : std::nullopt};
}

Picture RenderThread::render_now(const FrameRequest& request, const RenderOptions& options) {
  const std::scoped_lock lock(renderer_mutex_);
  set_up(request, devices_for(request));
  announce("");
  if (options.on_warning) std::ranges::for_each(std::exchange(warnings_, {}), options.on_warning);
  auto picture = render_still(*renderer_, request.view, options);
  renderer_->restart();
  return picture;
}

PixelTarget RenderThread::pinned_target(Size size) {
  const size_t pitch = size_t{4} * size.width;
  if (const size_t bytes = pitch * size.height; !filling_ || filling_->bytes().size() < bytes) {
    filling_ = std::make_shared<PinnedMemory>(renderer_->device(), bytes);
  }
  return {filling_->bytes().data(), pitch};
}

}  // namespace kerf
