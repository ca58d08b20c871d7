#include "viewer/render_thread.hpp"

#include <utility>

#include "formats/loader.hpp"
#include "scene/staging.hpp"

namespace kerf::viewer {

RenderThread::RenderThread(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void RenderThread::load(const std::filesystem::path& file, double aspect) {
  start([=, this] { return load_now(file, aspect); });
}

void RenderThread::draw(const FrameRequest& request) {
  start([=, this] { return draw_now(request); });
}

std::optional<Reply> RenderThread::take_reply() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(reply_, std::nullopt);
}

std::string RenderThread::activity() const {
  const std::scoped_lock lock(mutex_);
  return activity_;
}

void RenderThread::start(std::function<Reply()> job) {
  const std::scoped_lock lock(mutex_);
  job_ = std::move(job);
  job_given_.notify_one();
}

void RenderThread::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (job_given_.wait(lock, stop, [&] { return job_ != nullptr; })) {
    const auto job = std::exchange(job_, nullptr);
    lock.unlock();
    Reply reply;
    try {
      reply = job();
    } catch (const std::exception& error) {
      reply = Failure{error.what()};
    }
    lock.lock();
    reply_ = std::move(reply);
    activity_.clear();
    wake_();
  }
}

void RenderThread::announce(std::string activity) {
  const std::scoped_lock lock(mutex_);
  activity_ = std::move(activity);
  wake_();
}

LoadedScene RenderThread::load_now(const std::filesystem::path& file, double aspect) {
  announce(file.empty() ? "Loading the showcase" : "Loading " + file.filename().string());
  const auto scene =
      std::make_shared<const Scene>(staged(*(file.empty() ? load_showcase() : load_scene(file)), aspect));
  flat_ = flatten(*scene);
  renderer_.reset();
  return {scene, list_devices(), flat_.moves()};
}

void RenderThread::open_device(const DeviceOptions& options) {
  announce("Opening the device");
  // The old renderer stays until the new one stands.
  Device device(options.choice);
  renderer_ = std::make_unique<Renderer>(device, flat_, options.queue_order);
  device_ = std::move(device);
  opened_with_ = options;
  filling_ = showing_ = nullptr;
}

FrameReady RenderThread::draw_now(const FrameRequest& request) {
  const auto& options = request.device;
  if (!renderer_ || options.choice != opened_with_.choice || options.queue_order != opened_with_.queue_order) {
    open_device(options);
  }
  if (!renderer_->is_ready_for(request.view.mode)) announce("Compiling kernels for " + device_->info().name);
  renderer_->set_local_size(options.local_size.value_or(Renderer::kDefaultLocalSize));
  if (request.target.pixels != nullptr) {
    return {renderer_->draw(request.view, request.samples, request.look, request.target), nullptr};
  }

  const size_t pitch = size_t{4} * request.view.size.width;
  if (const size_t bytes = pitch * request.view.size.height; !filling_ || filling_->bytes().size() < bytes) {
    filling_ = std::make_shared<PinnedMemory>(*device_, bytes);
  }
  const auto report = renderer_->draw(request.view, request.samples, request.look, {filling_->bytes().data(), pitch});
  std::swap(filling_, showing_);
  return {report, showing_};
}

}  // namespace kerf::viewer
