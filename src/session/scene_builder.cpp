#include "session/scene_builder.hpp"

#include <future>
#include <set>
#include <utility>

#include "compile/defaults.hpp"
#include "scad_geometry/cache.hpp"
#include "util/files.hpp"

namespace kerf {
namespace fs = std::filesystem;
namespace {

constexpr double kNoticeableMilliseconds = 200;
/// A build runs this long before a further edit cancels it, so that a model follows a slider that keeps moving.
constexpr double kEditGraceMilliseconds = 1500;

VariablesByFile variables_in(const std::set<fs::path>& files) {
  VariablesByFile all;
  for (const auto& file : files) {
    auto& variables = all[file];
    if (extension_of(file) == ".scad" && fs::is_regular_file(file)) variables = scad::variables_of(read_file(file));
  }
  return all;
}

NodePtr upright_tree(const Scene& scene) {
  if (scene.kind != Scene::Kind::y_up_model) return scene.root.children.front();
  Node turned{.children = scene.root.children};
  Scene unused;
  convert_y_up(turned, unused);
  return make_node(std::move(turned));
}

bool only_moves_section(const BuildRequest& request, BuildRequest before) {
  if (!before.inspection.cut || !request.inspection.cut) return false;
  before.inspection.cut = request.inspection.cut;
  return request == before;
}

std::shared_ptr<const BuiltScene> with_section_moved(const BuiltScene& before, const BuildRequest& request,
                                                     Stopwatch since_start) {
  const Stopwatch stopwatch;
  auto built = std::make_shared<BuiltScene>(before);
  built->request = request;
  built->since_start = since_start;
  built->read_files = false;
  built->inspection.cut = request.inspection.cut;
  move_section(built->scene, request.inspection.cut.value());
  update_section(built->compiled, built->scene);
  built->build_ms = stopwatch.milliseconds();
  return built;
}

}  // namespace

SceneBuilder::SceneBuilder(LoadOptions options, double aspect, std::function<void()> wake)
    : options_(std::move(options)),
      aspect_(aspect),
      wake_(std::move(wake)),
      cache_{.scad = std::make_shared<scad::Cache>()},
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
    if (changed) forget_files();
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
  const Stopwatch running;
  std::stop_source stop_load;
  auto loading = std::async(std::launch::async, [&] { return load(request, since_start, stop_load.get_token()); });
  while (loading.wait_for(FileWatch::kPollingInterval) != std::future_status::ready) {
    files_changed |= watch_.poll();
    const std::scoped_lock lock(mutex_);
    const bool is_edited = std::tie(request.text, request.smooth) != std::tie(request_->text, request_->smooth);
    superseded |= request.file != request_->file ||
                  (is_edited && (!request_->text || running.milliseconds() > kEditGraceMilliseconds));
    if (files_changed || superseded || cancelled_ || stop.stop_requested()) stop_load.request_stop();
    if (since_start.milliseconds() > kNoticeableMilliseconds && !loading_.exchange(true)) wake_();
  }
  auto result = loading.get();
  const std::scoped_lock lock(mutex_);
  if (files_changed) {
    forget_files();
    due_since_.emplace();
  } else if (!superseded || !std::holds_alternative<Failure>(result.outcome)) {
    // A superseded scene is still shown, or nothing would be during a drag.
    result_ = std::move(result);
  }
  loading_ = false;
  wake_();
}

void SceneBuilder::forget_files() {
  cache_ = {.scad = cache_.scad};
  is_outdated_ = true;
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
    forget_files();
    watch_.clear();
  }
  if (!is_outdated_ && only_moves_section(request, last_good_->request))
    return {request, last_good_ = with_section_moved(*last_good_, request, since_start)};
  const auto built = std::make_shared<BuiltScene>(BuiltScene{request, since_start});
  const auto started = FileWatch::Time::clock::now();
  const Stopwatch stopwatch;

  auto options = options_;
  options.smooth = request.smooth;
  options.stop = stop;
  std::ranges::copy(request.special_variables, std::back_inserter(options.definitions));
  options.on_file = [&](const fs::path& file) {
    if (options_.on_file) options_.on_file(file);
    watch_.add(file, started);
  };

  BuildResult result{request};
  auto scene = read(request, options, result);
  if (result.document) built->request.text = result.document->text();
  built->read_files = !request.text || cache_.models != last_good_models_;
  built->variables = built->read_files ? variables_in(cache_.openscad_files) : last_good_->variables;
  built->devices = is_outdated_ ? list_devices() : last_good_->devices;
  built->is_model = scene.kind != Scene::Kind::composed;
  built->tree = scene.root.children.front();
  const bool is_same_tree = !built->read_files && request.text == last_good_->request.text;
  built->ids = is_same_tree ? last_good_->ids : std::make_shared<const NodeIds>(*built->tree, last_good_->ids.get());
  built->checked_tree =
      is_same_tree ? last_good_->checked_tree : scale_to_millimeters(upright_tree(scene), scene.millimeters_per_unit);
  built->inspection = resolved(request.inspection, *built->ids);
  built->scene = with_inspection(std::move(scene), built->inspection, aspect_, stop);
  built->compiled = compile_scene(built->scene, &last_good_->compiled, stop);
  // Dragging a member out of a merged instance should compile no kernel.
  built->compiled.has_many_instances |=
      built->compiled.extents.size() > (built->compiled.floor.instance == NO_INDEX ? 1 : 2);
  built->build_ms = stopwatch.milliseconds();
  built->ready_ms = since_start.milliseconds();
  last_good_models_ = cache_.models;
  is_outdated_ = false;

  result.outcome = last_good_ = built;
  return result;
} catch (const std::exception& error) {
  return {request, Failure{stop.stop_requested() ? request.file.string() + ": cancelled" : error.what()}};
}

}  // namespace kerf
