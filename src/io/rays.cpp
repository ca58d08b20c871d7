#include "io/rays.hpp"

#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "scene/bounds.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf {

static_assert(std::endian::native == std::endian::little && sizeof(Ray) == 8 * sizeof(float));

std::vector<Ray> read_rays(const std::filesystem::path& file) {
  const auto bytes = read_file(file);
  if (bytes.size() % sizeof(Ray) != 0) {
    fail("{}: the file is cut short in ray {}: a ray is {} bytes", file.string(), bytes.size() / sizeof(Ray),
         sizeof(Ray));
  }
  std::vector<Ray> rays(bytes.size() / sizeof(Ray));
  bytes.copy(reinterpret_cast<char*>(rays.data()), bytes.size());
  validate(rays, file.string());
  return rays;
}

void validate(std::span<const Ray> rays, std::string_view source) {
  if (rays.size() > std::numeric_limits<std::int32_t>::max()) fail("{}: {} rays are too many", source, rays.size());
  for (size_t i = 0; i < rays.size(); ++i) {
    const Ray& ray = rays[i];
    const float length = glm::length(glm::make_vec3(ray.direction.data()));
    if (!(std::abs(length - 1) < 0.01F)) fail("{}: ray {}: the direction has length {}; expected 1", source, i, length);
    if (!(glm::length(glm::make_vec3(ray.origin.data())) < kSceneExtent)) {
      fail("{}: ray {}: the origin is not a finite point", source, i);
    }
    if (std::isnan(ray.tmin) || std::isnan(ray.tmax)) fail("{}: ray {}: tmin or tmax is NaN", source, i);
  }
}

}  // namespace kerf
