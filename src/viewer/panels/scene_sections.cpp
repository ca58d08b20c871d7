#include "viewer/panels/scene_sections.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>

#include "loading/format.hpp"
#include "viewer/panels/widgets.hpp"

namespace kerf::viewer {
namespace {

constexpr size_t kMaxLightsShown = 32;

void draw_light(Document& document, const std::string& light, const Bounds& subject) {
  ImGui::PushID(light.c_str());
  ImGui::Separator();
  for (const auto& type : light_types().types) {
    if (type.name == document.string(light + "/type"))
      draw_fields(document, light, type.fields, grid_spacing(subject) / 50);
  }
  if (ImGui::SmallButton("Remove")) document.erase(light);
  ImGui::PopID();
}

void add_light(Document& document, const Camera& camera, bool is_sun) {
  const auto way = glm::normalize(camera.target - camera.eye);
  const auto& eye = camera.eye;
  document.set_json(
      "/lights/-",
      is_sun
          ? fmt::format(R"({{"type": "sun", "direction": [{:.3f}, {:.3f}, {:.3f}], "irradiance": 1, "diameter": 5}})",
                        way.x, way.y, way.z)
          : fmt::format(R"({{"type": "point", "position": [{:g}, {:g}, {:g}], "intensity": {:.2g}}})", eye.x, eye.y,
                        eye.z, std::pow(glm::distance(eye, camera.target), 2)));
}

}  // namespace

void draw_cut_section(const ViewerContext& context) {
  auto& cut = context.workspace.inspection.cut;
  if (!cut || !section("Section", true, context.ui.preferences)) return;
  const auto& subject = context.workspace.built()->scene.subject;
  const auto& camera = context.settings.view.camera;
  double sign = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_across = std::abs(cut->normal[axis]) == 1;
    if (is_across) sign = cut->normal[axis];
    if (ImGui::RadioButton(std::array{"X", "Y", "Z"}.at(axis), is_across)) cut = section_facing(camera, axis, subject);
    ImGui::SameLine();
  }
  if (ImGui::Button("Face me")) cut = {-axes_of(camera).forward, -glm::dot(axes_of(camera).forward, subject.center())};
  ImGui::SameLine();
  if (ImGui::Button("Flip")) cut = {-cut->normal, -cut->offset};
  const double scale = sign * context.workspace.built()->scene.millimeters_per_unit;
  std::vector at{scale * cut->offset + 0.0};
  if (drag("At", at, -kSceneExtent, kSceneExtent, std::abs(scale) * grid_spacing(subject) / 50,
           ("%.5g" + context.unit()).c_str()))
    cut->offset = at[0] / scale;
}

void draw_light_section(const ViewerContext& context) {
  if (!section("Light", false, context.ui.preferences)) return;
  auto& document = context.workspace.document();
  const auto& scene = context.workspace.built()->scene;
  std::vector<std::string> names(scene.environments.size());
  std::ranges::transform(scene.environments, names.begin(), &Environment::name);
  auto& chosen = context.settings.view.environment;
  if (choose("Environment", chosen, names) && document.has(member_pointer("/environments", names[chosen])))
    document.set("/environment", names[chosen]);
  const auto lights = document.children_of("/lights");
  for (size_t i = 0; i < std::min(lights.size(), kMaxLightsShown) && document.has(lights[i]); ++i)
    draw_light(document, lights[i], scene.subject);
  if (lights.size() > kMaxLightsShown) note(fmt::format("and {} more", lights.size() - kMaxLightsShown));
  ImGui::Separator();
  note("Add, from the eye:");
  for (const bool is_sun : {true, false}) {
    ImGui::SameLine();
    if (ImGui::SmallButton(is_sun ? "Sun" : "Point")) add_light(document, context.settings.view.camera, is_sun);
  }
}

void draw_camera_section(const ViewerContext& context) {
  constexpr double kWidestPercent = 10;
  if (!section("Camera", false, context.ui.preferences)) return;
  auto camera = context.settings.view.camera;
  const double distance = glm::distance(camera.eye, camera.target);
  for (auto* point : {&camera.eye, &camera.target}) {
    std::vector values{point->x, point->y, point->z};
    if (drag(point == &camera.eye ? "Eye" : "Target", values, -1e9, 1e9, distance / 300))
      *point = {values[0], values[1], values[2]};
  }
  if (std::vector fov{camera.fov}; drag("Field of view", fov, 1, 150, 0.2)) camera.fov = fov[0];
  if (std::vector percent{100 * camera.aperture / distance};
      drag("Aperture", percent, 0, kWidestPercent, 0.03, "%.1f%% of distance"))
    camera.aperture = percent[0] * distance / 100;
  ImGui::Checkbox("Orthographic", &camera.orthographic);
  if (camera == context.settings.view.camera || camera.eye == camera.target) return;
  context.workspace.document().set_camera(context.settings.view.camera, camera);
  context.settings.view.camera = camera;
}

}  // namespace kerf::viewer
