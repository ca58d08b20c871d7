#include "session/scene_builder.hpp"

#include <future>
#include <set>
#include <utility>

#include "util/files.hpp"

namespace kerf {
namespace fs = std::filesystem;
namespace {

constexpr double kNoticeableMilliseconds = 200;

VariablesByFile variables_in(const std::set<fs::path>& files) {
  VariablesByFile all;
  for (const auto& file : files) {
    auto& variables = all[file];
    if (extension_of(file) == ".scad" && fs::is_regular_file(file)) variables = scad::variables_of(read_file(file));
  }
  return all;
}

}  // namespace

SceneBuilder::SceneBuilder(LoadOptions options, double aspect, std::function<void()> wake)
    : options_(std::move(options)),
      aspect_(aspect),
      wake_(std::move(wake)),
      thread_([this](const std::stop_token& stop) { supervise(stop); }) {}

void SceneBuilder::submit(BuildRequest request) {
  const std::scoped_lock lock(mutex_);
  request_ = std::move(request);
  due_since_.emplace();
  requested_.notify_one();
}

void SceneBuilder::adopt(const Document::Text& text) {
  const std::scoped_lock lock(mutex_);
  request_->text = text;
}

std::optional<BuildResult> SceneBuilder::take_result() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(result_, std::nullopt);
}

void SceneBuilder::supervise(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const bool changed = watch_.poll();
    if (changed) cache_ = {};
    std::unique_lock lock(mutex_);
    if (changed) due_since_.emplace();
    if (!requested_.wait_for(lock, stop, FileWatch::kPollingInterval, [&] { return due_since_.has_value(); })) continue;
    const auto request = request_.value();
    const auto since_start = *std::exchange(due_since_, std::nullopt);
    lock.unlock();
    execute(request, since_start, stop);
  }
}

void SceneBuilder::execute(const BuildRequest& request, Stopwatch since_start, const std::stop_token& stop) {
  cancelled_ = false;
  bool files_changed = false;
  bool superseded = false;
  std::stop_source stop_load;
  auto loading = std::async(std::launch::async, [&] { return load(request, since_start, stop_load.get_token()); });
  while (loading.wait_for(FileWatch::kPollingInterval) != std::future_status::ready) {
    files_changed |= watch_.poll();
    const std::scoped_lock lock(mutex_);
    superseded |= std::tie(request.file, request.text, request.smooth) !=
                  std::tie(request_->file, request_->text, request_->smooth);
    if (files_changed || superseded || cancelled_ || stop.stop_requested()) stop_load.request_stop();
    if (since_start.milliseconds() > kNoticeableMilliseconds && !loading_.exchange(true)) wake_();
  }
  auto result = loading.get();
  const std::scoped_lock lock(mutex_);
  if (files_changed) {
    cache_ = {};
    due_since_.emplace();
  } else if (!superseded || !std::holds_alternative<Failure>(result.outcome)) {
    // A superseded scene is still shown, or nothing would be during a drag.
    result_ = std::move(result);
  }
  loading_ = false;
  wake_();
}

Scene SceneBuilder::read(const BuildRequest& request, const LoadOptions& options, BuildResult& result) {
  Scene scene;
  const auto fill = [&](const auto& file) {
    Loader loader(scene = {}, options, cache_);
    // The document of an open file has lost the definitions that the options override, so any others were set since.
    if (request.text) loader.prefer_scene_definitions();
    loader.fill(file);
    cache_ = loader.cache();
  };
  const auto fill_from_text = [&](const Document::Text& text) {
    JsonFile file(request.file, *text, options.stop);
    file.forget_spans();
    fill(file);
  };
  if (request.text) {
    fill_from_text(request.text);
  } else if (request.file.empty() || extension_of(request.file) == ".json") {
    const auto file = parse_scene_file(request.file, options.stop);
    fill(*file);
    result.document = Document::of_scene(file, scene, options.definitions);
  } else {
    options.on_file(request.file);
    fill(request.file);
    result.document = Document::around_model(request.file, scene);
    fill_from_text(result.document->text());
  }
  return scene;
}

BuildResult SceneBuilder::load(const BuildRequest& request, Stopwatch since_start, const std::stop_token& stop) try {
  if (!request.text) {
    cache_ = {};
    watch_.clear();
  }
  const auto built = std::make_shared<BuiltScene>(BuiltScene{request, since_start});
  const auto started = FileWatch::Time::clock::now();
  const Stopwatch stopwatch;
  std::set<fs::path> openscad_files;
  auto options = options_;
  options.smooth = request.smooth;
  options.stop = stop;
  options.on_file = [&](const fs::path& file) {
    if (options_.on_file) options_.on_file(file);
    watch_.add(file, started);
    if (is_openscad_file(file)) openscad_files.insert(file);
  };

  BuildResult result{request};
  auto scene = read(request, options, result);
  if (result.document) built->request.text = result.document->text();
  built->read_files = !request.text || cache_.models != last_good_models_;
  built->variables = built->read_files ? variables_in(openscad_files) : last_good_->variables;
  built->devices = built->read_files ? list_devices() : last_good_->devices;
  built->is_model = scene.kind != Scene::Kind::composed;
  built->tree = scene.root.children.front();
  const bool is_same_tree = !built->read_files && request.text == last_good_->request.text;
  built->ids = is_same_tree ? last_good_->ids : std::make_shared<const NodeIds>(*built->tree, last_good_->ids.get());
  built->inspection = resolved(request.inspection, *built->ids);
  built->scene = with_inspection(std::move(scene), built->inspection, aspect_, stop);
  built->compiled = compile_scene(built->scene, &last_good_->compiled, stop);
  built->build_ms = stopwatch.milliseconds();
  last_good_models_ = cache_.models;
  result.outcome = last_good_ = built;
  return result;
} catch (const std::exception& error) {
  return {request, Failure{stop.stop_requested() ? request.file.string() + ": cancelled" : error.what()}};
}

}  // namespace kerf
