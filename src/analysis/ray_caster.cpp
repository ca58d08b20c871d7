#include "kerf/ray_caster.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "analysis/picking.hpp"
#include "analysis/ray_queries.hpp"
#include "analysis/scene_objects.hpp"
#include "io/rays.hpp"

namespace kerf {

static_assert(sizeof(RayHit) == sizeof(gpu::RayAnswer) && RayHit::kNoObject == NO_INDEX);

struct RayCaster::Impl {
  Impl(std::shared_ptr<const Scene> kept, const Device& device, const CompiledScene& compiled,
       const DeviceOptions& options)
      : scene(std::move(kept)), queries(device, compiled, options) {
    for (auto& object : list_objects(*scene, compiled)) objects.push_back(std::move(object.label));
  }

  template <class Answer>
  void answer(RayQueries::Kind kind, std::span<const Ray> rays, std::span<Answer> answers) {
    if (answers.size() != rays.size()) fail("there are {} rays, and room for {} answers", rays.size(), answers.size());
    validate(rays, "RayCaster");
    queries.answer(kind, rays, std::as_writable_bytes(answers), true);
  }

  std::shared_ptr<const Scene> scene;
  RayQueries queries;
  std::vector<SourceCall> objects;
  double time = 0;
};

RayCaster::RayCaster(std::shared_ptr<const Scene> scene, const DeviceOptions& options) {
  if (!scene) fail("a RayCaster needs a scene");
  const Device device(options.choice);
  const auto compiled = compile_scene(*scene);
  impl_ = std::make_unique<Impl>(std::move(scene), device, compiled, options);
}

RayCaster::~RayCaster() = default;
RayCaster::RayCaster(RayCaster&& other) noexcept = default;
RayCaster& RayCaster::operator=(RayCaster&& other) noexcept = default;

void RayCaster::set_time(double seconds) {
  impl_->queries.set_time(seconds);
  impl_->time = seconds;
}

void RayCaster::intersect(std::span<const Ray> rays, std::span<RayHit> hits) {
  impl_->answer(RayQueries::Kind::hit, rays, hits);
}

RayHit RayCaster::intersect(const Ray& ray) {
  RayHit hit;
  intersect({&ray, 1}, {&hit, 1});
  return hit;
}

void RayCaster::occluded(std::span<const Ray> rays, std::span<std::uint8_t> answers) {
  impl_->answer(RayQueries::Kind::occlusion, rays, answers);
}

bool RayCaster::occluded(const Ray& ray) {
  std::uint8_t answer = 0;
  occluded({&ray, 1}, {&answer, 1});
  return answer != 0;
}

const std::vector<SourceCall>& RayCaster::objects() const { return impl_->objects; }

std::vector<SourceCall> RayCaster::sources_of(const Ray& ray, const RayHit& hit) const {
  if (!hit.found()) return {};
  return sources_along(*impl_->scene, glm::make_vec3(ray.origin.data()), glm::make_vec3(ray.direction.data()),
                       hit.distance, impl_->time);
}

}  // namespace kerf
