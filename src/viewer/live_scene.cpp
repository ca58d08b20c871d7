#include "viewer/live_scene.hpp"

#include <future>
#include <utility>

#include "base/files.hpp"
#include "formats/loader.hpp"
#include "render/staging.hpp"

namespace kerf::viewer {
namespace {

constexpr std::chrono::milliseconds kPollingInterval(25);

}  // namespace

LiveScene::LiveScene(std::filesystem::path file, LoadOptions options, double aspect, std::function<void()> wake)
    : file_(std::move(file)),
      options_(std::move(options)),
      aspect_(aspect),
      wake_(std::move(wake)),
      smooth_(options_.smooth),
      thread_([this](const std::stop_token& stop) { supervise(stop); }) {}

std::optional<LoadResult> LiveScene::take_result() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(result_, std::nullopt);
}

void LiveScene::supervise(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const bool smooth = smooth_;
    bool outdated = false;
    const auto is_over = [&] {
      return outdated = outdated || stop.stop_requested() || smooth != smooth_ || watch_.poll();
    };
    cancelled_ = false;
    loading_ = true;
    wake_();

    std::stop_source stop_load;
    auto loading = std::async(std::launch::async, [&] { return load(stop_load.get_token(), smooth); });
    while (loading.wait_for(kPollingInterval) != std::future_status::ready) {
      if (is_over() || cancelled_) stop_load.request_stop();
    }
    if (outdated) continue;
    {
      const std::scoped_lock lock(mutex_);
      result_ = loading.get();
    }
    loading_ = false;
    wake_();
    while (!is_over()) std::this_thread::sleep_for(kPollingInterval);
  }
}

LoadResult LiveScene::load(const std::stop_token& stop, bool smooth) try {
  const auto loaded = std::make_shared<LoadedScene>();
  const auto started = std::filesystem::file_time_type::clock::now();
  auto options = options_;
  options.smooth = smooth;
  options.stop = stop;
  options.on_file = [&](const std::filesystem::path& file) {
    watch_.add(file, started);
    loaded->has_openscad |= extension_of(file) == ".scad" || extension_of(file) == ".csg";
  };
  const auto scene = file_.empty() ? load_showcase() : load_scene(file_, options);
  loaded->is_model = scene->kind != Scene::Kind::composed;
  loaded->scene = staged(*scene, aspect_);
  loaded->flat = flatten(loaded->scene, last_good_ ? &last_good_->flat : nullptr);
  loaded->devices = list_devices();
  return last_good_ = loaded;
} catch (const std::exception& error) {
  return Failure{error.what()};
}

}  // namespace kerf::viewer
