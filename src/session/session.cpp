// The public interface: kerf::Session, and kerf::render as its client.
#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

#include "session/live_session.hpp"
#include "session/tree_rows.hpp"
#include "util/fail.hpp"

namespace kerf {
namespace {

/// An edit needs the file to be open, but not the earlier edits to be built, or valid.
Workspace& opened(LiveSession& session) {
  if (!session.workspace().is_open()) session.await_scene();
  if (!session.workspace().is_open()) fail("this session was made from a scene, so it has no file to edit");
  return session.workspace();
}

template <class Use>
auto with_document(LiveSession& session, const std::string& pointer, Use use) try {
  auto& document = opened(session).document();
  document.end_step();
  return use(document);
} catch (const nlohmann::json::exception& error) {
  const std::string_view cause = error.what();
  fail("{}: {}", pointer, cause.substr(cause.find("] ") + 2));
}

void list_nodes(const Workspace& workspace, const Node& parent, NodePath& path, std::vector<NodeInfo>& nodes) {
  const auto& ids = *workspace.built()->ids;
  const auto parent_id = ids.id_of(path);
  for (path.push_back(0); path.back() < parent.children.size(); ++path.back()) {
    const Node& node = *parent.children[path.back()];
    nodes.push_back({ids.id_of(path), parent_id, label_of(node), workspace.source_of(path)});
    list_nodes(workspace, node, path, nodes);
  }
  path.pop_back();
}

}  // namespace

class Session::Impl : public LiveSession {
  using LiveSession::LiveSession;
};

Session::Session(const std::filesystem::path& file, SessionOptions options)
    : impl_(std::make_unique<Impl>(std::move(options))) {
  impl_->workspace().open(file);
}

Session::Session(const Scene& scene, SessionOptions options) : impl_(std::make_unique<Impl>(std::move(options))) {
  set_scene(scene);
}

Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

void Session::set_scene(const Scene& scene) { impl_->set_scene(scene); }

void Session::set_options(const RenderOptions& options) { impl_->set_options(options); }

Viewpoint Session::camera() {
  if (!impl_->frames().scene()) impl_->await_scene();
  const auto& camera = impl_->settings().view.camera;
  return {{camera.eye.x, camera.eye.y, camera.eye.z}, {camera.target.x, camera.target.y, camera.target.z}};
}

void Session::set_camera(const Viewpoint& viewpoint) {
  if (!impl_->frames().scene()) impl_->await_scene();
  auto view = impl_->settings().view;
  view.camera.eye = glm::make_vec3(viewpoint.eye.data());
  view.camera.target = glm::make_vec3(viewpoint.target.data());
  validate(view);
  impl_->settings().view = view;
}

std::string Session::get(const std::string& pointer) {
  return with_document(*impl_, pointer, [&](Document& document) { return document.json(pointer); });
}

void Session::set(const std::string& pointer, const std::string& json) {
  with_document(*impl_, pointer, [&](Document& document) { document.set_json(pointer, json); });
}

void Session::erase(const std::string& pointer) {
  with_document(*impl_, pointer, [&](Document& document) { document.erase(pointer); });
}

bool Session::undo() { return opened(*impl_).document().undo(); }

bool Session::redo() { return opened(*impl_).document().redo(); }

void Session::save(const std::filesystem::path& file) {
  impl_->await_scene();
  opened(*impl_).save(file, impl_->settings().view);
}

std::vector<NodeInfo> Session::nodes() {
  impl_->await_scene();
  const auto& workspace = opened(*impl_);
  std::vector<NodeInfo> nodes;
  NodePath path;
  list_nodes(workspace, *workspace.built()->tree, path, nodes);
  return nodes;
}

void Session::set_hidden(NodeId node, bool hidden) {
  auto& workspace = opened(*impl_);
  if (node == NodeIds::kRoot || !workspace.built()->ids->path_of(node)) fail("the scene has no node {}", node);
  std::erase(workspace.inspection.hidden, node);
  if (hidden) workspace.inspection.hidden.push_back(node);
}

const Frame& Session::next_frame() {
  for (;; impl_->await_update()) {
    impl_->await_scene();
    const bool has_arrived = impl_->update_frames();
    if (const auto render_error = impl_->render_error(); !render_error.empty()) throw Error(render_error);
    if (impl_->frames().is_current() && (has_arrived || impl_->frames().converged())) return impl_->frame();
  }
}

const Frame* Session::update() {
  impl_->update_scene();
  return impl_->update_frames() ? &impl_->frame() : nullptr;
}

Picture Session::render() { return impl_->render(); }

std::vector<std::string> Session::messages() const { return texts_of(impl_->workspace().messages); }

Picture render(const Scene& scene, const RenderOptions& options) {
  return Session(scene, {.render = options}).render();
}

}  // namespace kerf
