#include "session/render_thread.hpp"

#include <algorithm>
#include <utility>

#include "device/device_choice.hpp"
#include "render/still.hpp"

namespace kerf {

RenderThread::RenderThread(FairMutex& device_mutex, std::function<void()> wake)
    : device_mutex_(device_mutex),
      wake_(std::move(wake)),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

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
  return activity_;
}

void RenderThread::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (requested_.wait(lock, stop, [&] { return request_ || !pick_rays_.empty(); })) {
    if (!pick_rays_.empty()) {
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
    reply_ = std::move(reply);
    activity_.clear();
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
  announce("Compiling kernels for " + renderer.device().info().name);
  ++compiles_;
  renderer.prepare(view);
}

void RenderThread::set_up(const FrameRequest& request) {
  const auto& options = request.device;
  const auto& before = set_up_for_;
  const bool opens =
      !renderer_ || options.choice != before.device.choice || request.device_generation != before.device_generation;
  if (opens || options.queue_order != before.device.queue_order ||
      request.kernel_generation != before.kernel_generation) {
    announce(opens ? "Opening the device" : "Compiling the kernels");
    // The old renderer stays until the new one has its kernels.
    auto devices = opens ? open_devices(options.choice) : devices_;
    if (opens) std::ranges::copy(skipped_device_warnings(options.choice), std::back_inserter(warnings_));
    for (const auto& device : devices) {
      if (opens) std::ranges::copy(driver_warnings(device.info()), std::back_inserter(warnings_));
    }
    if (opens) since_opened_.lap();
    auto renderer = std::make_unique<Renderer>(devices, request.scene->compiled, options);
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

Reply RenderThread::draw_now(const FrameRequest& request) {
  const std::scoped_lock lock(renderer_mutex_);
  set_up(request);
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
                    uploaded_bytes_};
}

Picture RenderThread::render_now(const FrameRequest& request, const RenderOptions& options) {
  const std::scoped_lock lock(renderer_mutex_);
  set_up(request);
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
