#include "viewer/file_actions.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>

#include "exporting/export.hpp"
#include "io/image/images.hpp"
#include "session/edits.hpp"
#include "util/files.hpp"
#include "util/os.hpp"
#include "viewer/actions.hpp"
#include "viewer/panels/widgets.hpp"

namespace kerf::viewer {
namespace fs = std::filesystem;
namespace {

constexpr int kMaxRenderSamples = 1 << 20;

using FileKind = FileDialog::FileKind;

const FileKind kOpenscad{"OpenSCAD models", {".scad", ".csg"}};
const FileKind kMeshes{"Meshes", {".stl", ".3mf", ".obj", ".off", ".ply", ".amf", ".gltf", ".glb"}};
const FileKind kScenes{"kerf scenes", {".json"}};
const FileKind kPanoramas{"Panoramas, for the environment", {".exr", ".hdr", ".png", ".jpg", ".jpeg"}};
const std::vector<FileKind> kPictures{
    {"PNG", {".png"}}, {"JPEG", {".jpg", ".jpeg"}}, {"OpenEXR", {".exr"}}, {"PFM", {".pfm"}}};
const std::vector<FileKind> kSolids{{"STL, for any slicer", {".stl"}},
                                    {"3MF, with a filament for each color", {".3mf"}},
                                    {"OBJ", {".obj"}},
                                    {"OFF", {".off"}},
                                    {"PLY", {".ply"}},
                                    {"GLB, with colors", {".glb"}}};
const std::vector<FileKind> kOpenscadOutputs{{"SVG, of a 2D model", {".svg"}},
                                             {"DXF, of a 2D model", {".dxf"}},
                                             {"CSG, the evaluated tree", {".csg"}},
                                             {"The echoes", {".echo"}}};

std::vector<FileKind> kinds_to_open() {
  std::vector<FileKind> kinds{{"Models and scenes"}, kOpenscad, kMeshes, kScenes};
  for (const auto& kind : std::span(kinds).subspan(1))
    std::ranges::copy(kind.extensions, std::back_inserter(kinds[0].extensions));
  return kinds;
}

fs::path folder_of(const fs::path& file) {
  return file.empty() ? fs::current_path() : os::lexically_normal(os::absolute(file).parent_path());
}

}  // namespace

fs::path FileActions::suggestion(const std::string& ending) const {
  auto folder = folder_of(workspace_.file());
  // Examples are installed where nobody may write.
  if (!os::home_folder().empty() && os::check_access(folder, os::Access::write)) folder = os::home_folder();
  const auto stem = workspace_.file().empty() ? "showcase" : workspace_.file().stem().string();
  auto file = folder / (stem + ending);
  for (int number = 2; workspace_.reads(file); ++number) file = folder / fmt::format("{}-{}{}", stem, number, ending);
  return file;
}

void FileActions::ask_for_output(FileDialog::Request request) {
  request.protect = [this](const fs::path& file) { workspace_.protect_input(file); };
  dialog_ = std::make_shared<FileDialog>(std::move(request));
}

void FileActions::ask_for_input(const std::string& title, std::vector<FileKind> kinds,
                                const std::function<void(const fs::path&)>& use) {
  dialog_ = std::make_shared<FileDialog>(
      FileDialog::Request{title, folder_of(workspace_.file()) / "", std::move(kinds), [use](const fs::path& file) {
                            require_readable(file);
                            use(file);
                          }});
}

void FileActions::ask_to_open() {
  auto kinds = kinds_to_open();
  kinds.push_back(kPanoramas);
  ask_for_input("Open", std::move(kinds), [this](const fs::path& file) { open(file); });
}

void FileActions::ask_for_model(const std::string& title, fs::path& answer) {
  ask_for_input(title, kinds_to_open(), [&answer](const fs::path& file) { answer = file; });
}

void FileActions::open(const fs::path& file) {
  const bool is_panorama = std::ranges::count(kPanoramas.extensions, extension_of(file)) > 0;
  if (is_panorama && workspace_.is_open()) return add_environment(workspace_.document(), file);
  once_saved([this, file] { workspace_.open(file); });
}

void FileActions::close() {
  once_saved([this] { may_close_ = true; });
}

void FileActions::once_saved(const std::function<void()>& then) {
  if (!workspace_.is_unsaved()) return then();
  dialog_.reset();
  after_question_ = then;
}

void FileActions::save_to(const fs::path& file) {
  workspace_.save(file, settings_.view);
  note_recent(file);
}

void FileActions::save(const std::function<void()>& then) {
  const auto save_path = workspace_.document().save_path();
  if (save_path.empty()) return save_as(then);
  try {
    save_to(save_path);
  } catch (const std::exception& error) {
    workspace_.messages.push_back(Message::error(error.what()));
    return save_as(then);
  }
  if (then) then();
}

void FileActions::save_as(const std::function<void()>& then) {
  const auto& save_path = workspace_.document().save_path();
  auto start = suggestion(".json");
  // Beside model.scad, model.json is for its presets.
  if (save_path.empty() && fs::exists(fs::path(workspace_.file()).replace_extension(".scad")))
    start = suggestion("-scene.json");
  if (save_path.empty() && fs::exists(start)) start = suggestion("-edited.json");
  ask_for_output({.title = save_path.empty() && extension_of(workspace_.file()) == ".json"
                               ? "Save under a new name, or its comments or changes on disk would be lost."
                               : "Save the scene. It refers to its models, and never changes them.",
                  .start = start,
                  .kinds = {kScenes},
                  .use = [this, then](const fs::path& file) {
                    save_to(file);
                    if (then) then();
                  }});
}

void FileActions::draw_render_options() {
  ImGui::PushItemWidth(0.55F * column_width());
  std::array size{render_.size.width, render_.size.height};
  ImGui::InputInt2("Pixels", size.data());
  render_.size = {std::clamp(size[0], 1, View::kLongestSide), std::clamp(size[1], 1, View::kLongestSide)};
  ImGui::SameLine();
  ImGui::SetNextItemWidth(0.3F * column_width());
  ImGui::InputInt("Samples", &render_.samples.value(), 0);
  render_.samples = std::clamp(*render_.samples, 1, kMaxRenderSamples);
  ImGui::SameLine();
  ImGui::Checkbox("Denoise", &render_.denoise);
  ImGui::PopItemWidth();
}

void FileActions::ask_to_render() {
  if (job_) return;
  // A CPU would take an hour over what a GPU does in seconds.
  const bool is_gpu = pick_device(settings_.device.choice, workspace_.built()->devices).type == DeviceType::gpu;
  if (render_.size == Size{0, 0}) {
    const int scale = is_gpu ? 3 : 1;
    render_ = {.size = {scale * settings_.view.size.width, scale * settings_.view.size.height},
               .samples = is_gpu ? 512 : 16,
               .denoise = true};
  }
  ask_for_output({.title = "Render this view",
                  .start = suggestion(".png"),
                  .kinds = kPictures,
                  .use =
                      [this](const fs::path& file) {
                        require_savable(file);
                        FrameRequest request{settings_, workspace_.built(), {.samples = *render_.samples}};
                        auto& view = request.view;
                        std::tie(view.size, view.mode, view.denoise) =
                            std::tuple(render_.size, Mode::path, render_.denoise);
                        view.bed.reset();
                        job_.emplace(request, file);
                      },
                  .draw_more = [this] { draw_render_options(); }});
}

void FileActions::ask_to_export() {
  const auto model = edited_model(workspace_);
  if (job_) return;
  const auto request = workspace_.make_export_request(model, workspace_.selected_path().value_or(NodePath{0}));
  auto kinds = kSolids;
  if (!model.empty()) std::ranges::copy(kOpenscadOutputs, std::back_inserter(kinds));
  ask_for_output({.title = model.empty() ? "Export the solid" : "Export the model as it is placed, with $preview off",
                  .start = suggestion(export_extension_),
                  .kinds = std::move(kinds),
                  .use = [this, request](const fs::path& file) {
                    job_.emplace(request, file);
                    export_extension_ = extension_of(file);
                  }});
}

void FileActions::ask_for_screenshot() {
  ask_for_output({.title = "Save the picture as it is now, without the panels",
                  .start = suggestion(".png"),
                  .kinds = kPictures,
                  .use = [this](const fs::path& file) {
                    require_savable(file);
                    screenshot_ = file;
                  }});
}

void FileActions::apply_key(SDL_Keycode key) {
  if (key == SDLK_ESCAPE) std::tie(dialog_, after_question_) = std::pair(nullptr, nullptr);
}

void FileActions::draw_question() {
  const auto name = workspace_.file().empty() ? "The showcase" : workspace_.file().filename().string();
  text(workspace_.file().empty() || extension_of(workspace_.file()) == ".json"
           ? name + " has changes that are not saved."
           : "Save your settings as a scene? The model stays as it is.");
  ImGui::Spacing();
  const ImVec2 size(0.45F * column_width(), 0);
  if (ImGui::Button("Save", size)) save(std::exchange(after_question_, {}));
  ImGui::SameLine();
  if (ImGui::Button("Discard them", size)) std::exchange(after_question_, {})();
  ImGui::SameLine();
  if (ImGui::Button("Cancel", size)) after_question_ = {};
}

void FileActions::draw_progress(const Layout& layout) {
  begin_floating("render", layout.free, 0.5F, 0.8F);
  text(job_->is_picture() ? "Rendering the picture" : "Exporting the solid");
  ImGui::ProgressBar(job_->progress(), {column_width(), 0});
  ImGui::SameLine();
  if (ImGui::Button("Cancel (Esc)")) job_->cancel();
  ImGui::End();
  if (!job_->is_over()) return;
  for (const auto& message : job_->messages()) {
    const bool is_known = std::ranges::count(workspace_.built()->scene.warnings, message) != 0;
    if (!is_known && !message.is_echo) workspace_.messages.push_back(message);
  }
  try {
    workspace_.confirm("Wrote " + job_->finish().string());
  } catch (const Cancelled&) {
    workspace_.confirm("Cancelled; no file was written");
  } catch (const std::exception& error) {
    workspace_.messages.push_back(Message::error(
        std::string(job_->is_picture() ? "No picture was written: " : "The export failed: ") + error.what()));
  }
  job_.reset();
}

void FileActions::draw(const Layout& layout) {
  if (job_) draw_progress(layout);
  if (is_asking()) ImGui::OpenPopup("dialog");
  const auto window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal(
          "dialog", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove))
    return;
  // A dialog's callback may open another dialog.
  if (const auto dialog = dialog_; dialog && dialog->draw() && dialog_ == dialog) dialog_.reset();
  if (after_question_ && !dialog_) draw_question();
  if (!is_asking()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace kerf::viewer
