#include "session/scene_builder.hpp"

#include <future>
#include <set>
#include <utility>

#include "scene/limits.hpp"
#include "util/embedded.hpp"
#include "util/files.hpp"

namespace kerf::viewer {
namespace fs = std::filesystem;
namespace {

constexpr std::chrono::milliseconds kPollingInterval(25);
constexpr double kNoticeableMilliseconds = 200;

VariablesByFile variables_in(const std::set<fs::path>& files) {
  VariablesByFile all;
  for (const auto& file : files) {
    auto& variables = all[file];
    if (extension_of(file) == ".scad" && fs::is_regular_file(file)) variables = openscad::variables_of(read_file(file));
  }
  return all;
}

}  // namespace

LiveScene::LiveScene(LoadOptions options, double aspect, std::function<void()> wake)
    : options_(std::move(options)),
      aspect_(aspect),
      wake_(std::move(wake)),
      thread_([this](const std::stop_token& stop) { supervise(stop); }) {}

void LiveScene::place(Order order) {
  const std::scoped_lock lock(mutex_);
  order_ = std::move(order);
  due_since_.emplace();
  ordered_.notify_one();
}

void LiveScene::adopt(const edit::Document::Text& text) {
  const std::scoped_lock lock(mutex_);
  order_->text = text;
}

std::optional<LoadResult> LiveScene::take_result() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(result_, std::nullopt);
}

void LiveScene::supervise(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const bool changed = watch_.poll();
    if (changed) cache_ = {};
    std::unique_lock lock(mutex_);
    if (changed) due_since_.emplace();
    if (!ordered_.wait_for(lock, stop, kPollingInterval, [&] { return due_since_.has_value(); })) continue;
    const auto order = order_.value();
    const auto since_start = *std::exchange(due_since_, std::nullopt);
    lock.unlock();
    carry_out(order, since_start, stop);
  }
}

void LiveScene::carry_out(const Order& order, Stopwatch since_start, const std::stop_token& stop) {
  cancelled_ = false;
  bool files_changed = false;
  bool superseded = false;
  std::stop_source stop_load;
  auto loading = std::async(std::launch::async, [&] { return load(order, since_start, stop_load.get_token()); });
  while (loading.wait_for(kPollingInterval) != std::future_status::ready) {
    files_changed |= watch_.poll();
    const std::scoped_lock lock(mutex_);
    superseded |=
        std::tie(order.file, order.text, order.smooth) != std::tie(order_->file, order_->text, order_->smooth);
    if (files_changed || superseded || cancelled_ || stop.stop_requested()) stop_load.request_stop();
    if (since_start.milliseconds() > kNoticeableMilliseconds && !loading_.exchange(true)) wake_();
  }
  auto result = loading.get();
  const std::scoped_lock lock(mutex_);
  if (files_changed) {
    cache_ = {};
    due_since_.emplace();
  } else if (!superseded || !std::holds_alternative<Failure>(result.outcome)) {
    // A scene that is already superseded still shows, or nothing would during a drag.
    result_ = std::move(result);
  }
  loading_ = false;
  wake_();
}

Scene LiveScene::read(const Order& order, const LoadOptions& options, LoadResult& result) {
  Scene scene;
  const auto fill = [&](const fs::path& file, const std::string* text) {
    Loader loader(scene = {}, options, cache_);
    // The document of an open file has lost the definitions that the options override, so any others were set since.
    if (order.text) loader.prefer_scene_definitions();
    loader.fill(file, text);
    cache_ = loader.cache();
  };
  if (order.text) {
    fill(order.file, order.text.get());
  } else if (order.file.empty() || extension_of(order.file) == ".json") {
    const auto text =
        order.file.empty() ? std::string(embedded_file(kShowcase)) : read_file(order.file, limits::kSceneFileBytes);
    fill(order.file, &text);
    result.document = edit::Document::of_scene(order.file, text, scene, options.definitions);
    if (order.file.empty()) result.document->leave_home();
  } else {
    options.on_file(order.file);
    fill(order.file, nullptr);
    result.document = edit::Document::around_model(order.file, scene);
    fill(order.file, result.document->text().get());
  }
  return scene;
}

LoadResult LiveScene::load(const Order& order, Stopwatch since_start, const std::stop_token& stop) try {
  if (!order.text) {
    cache_ = {};
    watch_.clear();
  }
  const auto loaded = std::make_shared<LoadedScene>(LoadedScene{order, since_start});
  const auto started = FileWatch::Time::clock::now();
  const Stopwatch stopwatch;
  std::set<fs::path> openscad_files;
  auto options = options_;
  options.smooth = order.smooth;
  options.stop = stop;
  options.on_file = [&](const fs::path& file) {
    if (options_.on_file) options_.on_file(file);
    watch_.add(file, started);
    if (is_openscad_file(file)) openscad_files.insert(file);
  };

  LoadResult result{order};
  auto scene = read(order, options, result);
  if (result.document) loaded->order.text = result.document->text();
  loaded->read_files = !order.text || cache_.models != last_good_models_;
  loaded->variables = loaded->read_files ? variables_in(openscad_files) : last_good_->variables;
  loaded->devices = loaded->read_files ? list_devices() : last_good_->devices;
  loaded->is_model = scene.kind != Scene::Kind::composed;
  loaded->tree = scene.root.children.front();
  loaded->scene = inspected(std::move(scene), order.inspection, aspect_, stop);
  loaded->flat = flatten(loaded->scene, &last_good_->flat, stop);
  loaded->build_ms = stopwatch.milliseconds();
  last_good_models_ = cache_.models;
  result.outcome = last_good_ = loaded;
  return result;
} catch (const std::exception& error) {
  return {order, Failure{stop.stop_requested() ? order.file.string() + ": cancelled" : error.what()}};
}

}  // namespace kerf::viewer
