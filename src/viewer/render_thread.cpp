#include "viewer/render_thread.hpp"

#include <utility>

namespace kerf::viewer {

RenderThread::RenderThread(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void RenderThread::draw(const FrameRequest& request) {
  const std::scoped_lock lock(mutex_);
  request_ = request;
  requested_.notify_one();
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
  while (requested_.wait(lock, stop, [&] { return request_.has_value(); })) {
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

void RenderThread::open_device(const FrameRequest& request) {
  const auto& options = request.device;
  announce("Opening the device");
  // The old renderer stays until the new one stands.
  Device device(options.choice);
  since_opened_.lap();
  renderer_ = std::make_unique<Renderer>(device, request.scene->flat, options.queue_order);
  device_ = std::move(device);
  opened_with_ = options;
  filling_ = showing_ = nullptr;
}

Reply RenderThread::draw_now(const FrameRequest& request) {
  const auto& options = request.device;
  if (!renderer_ || options.choice != opened_with_.choice || options.queue_order != opened_with_.queue_order) {
    open_device(request);
  } else if (request.scene != scene_) {
    renderer_->set_scene(request.scene->flat);
  }
  scene_ = request.scene;
  if (!renderer_->is_ready_for(request.view)) announce("Compiling kernels for " + device_->info().name);
  renderer_->set_local_size(options.local_size.value_or(Renderer::kDefaultLocalSize));

  const bool pinned = request.target.pixels == nullptr;
  const auto report = renderer_->draw(request.view, request.effort, request.look,
                                      pinned ? pinned_target(request.view.size) : request.target);
  if (!report) return Stopped{};
  if (pinned) std::swap(filling_, showing_);
  return FrameReady{*report, pinned ? showing_ : nullptr,
                    request.since_asked.milliseconds() - report->kernels() - report->readback,
                    since_opened_.milliseconds()};
}

PixelTarget RenderThread::pinned_target(Size size) {
  const size_t pitch = size_t{4} * size.width;
  if (const size_t bytes = pitch * size.height; !filling_ || filling_->bytes().size() < bytes) {
    filling_ = std::make_shared<PinnedMemory>(*device_, bytes);
  }
  return {filling_->bytes().data(), pitch};
}

}  // namespace kerf::viewer
