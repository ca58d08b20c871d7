#include <numbers>

#include "device/queue.hpp"
#include "support/kernels.hpp"
#include "support/scratch.hpp"

namespace kerf::test {
namespace {

TEST(Trigonometry, PolynomialsMatchTheCLibraryAllRoundTheCircle) {
  constexpr int kSteps = 4096;
  std::vector<glm::vec4> items;
  for (int i = 0; i < kSteps; ++i) {
    const double angle = std::numbers::pi * (2.0 * i / kSteps - 1);
    const double radius = std::pow(10, i % 25 - 12);
    items.emplace_back(angle, radius * std::cos(angle), radius * std::sin(angle), 0);
  }
  items.back() = glm::vec4(0);
  const Device device("");
  Queue queue(device, QueueOrder::in_order);
  const Buffer<glm::vec4> buffer(device, items);
  const auto kernel = test_program(device, "trigonometry.cl", 0, {}).kernel("evaluate_trigonometry").with(buffer);
  std::vector<glm::vec4> found(items.size());
  queue.read(buffer, std::span(found), {queue.run(kernel, {items.size()}, {}, {})}).wait();
  for (size_t i = 0; i < items.size(); ++i) {
    const glm::dvec4 item(items[i]);
    ASSERT_NEAR(found[i].x, std::cos(item.x), 5e-7) << item.x;
    ASSERT_NEAR(found[i].y, std::sin(item.x), 5e-7) << item.x;
    ASSERT_NEAR(found[i].z, std::atan2(item.z, item.y), 5e-7) << item.x;
  }
}

}  // namespace
}  // namespace kerf::test
