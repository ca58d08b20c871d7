// Pearson's chi-square test of every sampler against the density that it claims.
#include <fmt/core.h>

#include <numbers>
#include <set>

#include "compile/defaults.hpp"
#include "device/source.hpp"
#include "render/device_scene.hpp"
#include "render/sobol.hpp"
#include "support/kernels.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using Items = std::vector<glm::vec4>;

constexpr double kPi = std::numbers::pi;
constexpr int kDraws = 100'000;
/// The sphere is cut into twice this squared bins of equal area, and each into `kFine` squared cells.
constexpr int kBands = 12;
constexpr int kFine = 96;
/// In standard deviations. A right sampler passes 99,997 times in 100,000.
constexpr double kPass = 4;

/// How unlikely the counts are, in standard deviations (Wilson and Hilferty). Bins that expect few are pooled.
double surprise(const std::vector<double>& counts, const std::vector<double>& expected) {
  double chi_square = 0;
  double bins = 0;
  glm::dvec2 pool(0);
  for (size_t i = 0; i < counts.size(); ++i) {
    if (expected[i] < 10) {
      pool += glm::dvec2(counts[i], expected[i]);
    } else {
      chi_square += std::pow(counts[i] - expected[i], 2) / expected[i];
      ++bins;
    }
  }
  chi_square += std::pow(pool.x - pool.y, 2) / std::max(pool.y, 10.0);
  return (std::cbrt(chi_square / bins) - 1 + 2 / (9 * bins)) / std::sqrt(2 / (9 * bins));
}

size_t bin_of(const glm::vec4& direction) {
  const auto step = [](double fraction, int count) {
    return std::clamp(static_cast<int>(fraction * count), 0, count - 1);
  };
  // The poles lie along Y, away from every peak.
  return step(0.5 + direction.y / 2, kBands) * 2 * kBands +
         step(0.5 + std::atan2(direction.x, direction.z) / (2 * kPi), 2 * kBands);
}

Items fine_directions() {
  Items directions;
  constexpr int kRows = kBands * kFine;
  for (int row = 0; row < kRows; ++row) {
    const double y = 2 * (row + 0.5) / kRows - 1;
    for (int column = 0; column < 2 * kRows; ++column) {
      const double angle = kPi * (column + 0.5) / kRows;
      directions.emplace_back(std::sqrt(1 - y * y) * std::sin(angle), y, std::sqrt(1 - y * y) * std::cos(angle), 0);
    }
  }
  return directions;
}

Items random_numbers() {
  Dice dice(1);
  Items numbers(kDraws);
  for (auto& u : numbers) u = {glm::min(0.5 + dice.point(0.5), 0.9999999), 0};
  return numbers;
}

/// Each item is a direction and a density. A draw of no density has failed, as often as the densities fall short of 1.
double surprise(const Items& draws, const Items& densities) {
  std::vector<double> counts(2 * kBands * kBands + 1);
  std::vector<double> expected(counts.size());
  for (const auto& draw : draws) ++(draw.w > 0 ? counts[bin_of(draw)] : counts.back());
  expected.back() = kDraws;
  for (const auto& density : densities) {
    const double fraction = 4 * kPi * kDraws * density.w / static_cast<double>(densities.size());
    expected[bin_of(density)] += fraction;
    expected.back() -= fraction;
  }
  // The sum over the cells is good to about a thousandth.
  if (std::abs(expected.back()) < 0.002 * kDraws) expected.back() = 0;
  return surprise(counts, expected);
}

class Samplers : public testing::Test {
 protected:
  template <class... Arguments>
  Items run(const std::string& kernel, Items items, const Arguments&... arguments) {
    const Buffer<glm::vec4> buffer(device, items);
    queue
        .read(buffer, std::span(items),
              {queue.run(program.kernel(kernel).with(arguments..., buffer), {items.size()}, {32}, {})})
        .wait();
    return items;
  }

  /// The sampler must fit the density, and must report it too.
  template <class... Arguments>
  void expect_fit(const std::string& sampler, const Arguments&... arguments) {
    const auto draws = run("draw_" + sampler, random_numbers(), arguments...);
    EXPECT_LT(surprise(draws, run("weigh_" + sampler, fine, arguments...)), kPass);
    const auto weighed = run("weigh_" + sampler, draws, arguments...);
    int misreported = 0;
    for (int i = 0; i < kDraws; ++i) misreported += draws[i].w > 0 && std::abs(weighed[i].w / draws[i].w - 1) > 0.01;
    EXPECT_LT(misreported, kDraws / 1000);
  }

  void expect_light_fit(const std::string& objects, const std::string& members = "") {
    SCOPED_TRACE(objects + members);
    const auto scene =
        scene_of(objects, R"("materials": {"lamp": {"emission": 3}, "dim": {"emission": 1}},)" + members);
    const DeviceScene device_scene(device, compile_scene(with_defaults(*scene, 1)));
    expect_fit("light", device_scene.arguments(), device_scene.simple_light_count());
  }

  Device device{""};
  Program program = test_program(device, "samplers.cl", kAllFeatures, default_build(device.info()));
  Queue queue{device, QueueOrder::in_order};
  Items fine = fine_directions();
};

enum Lobes { kOpaque, kGlass, kThinGlass, kParticle };

TEST_F(Samplers, SurfacesFitTheirDensities) {
  for (const auto& [lobes, eta] : {std::pair{kOpaque, 1.5}, {kGlass, 1.5}, {kGlass, 1 / 1.5}, {kThinGlass, 1.5}}) {
    for (const glm::vec2 each : {glm::vec2{0.15, 0.95}, {0.4, 0.6}, {0.3, 0.1}, {1, 0.4}}) {
      SCOPED_TRACE(fmt::format("lobes {}, eta {}, width {}, cosine {}", int{lobes}, eta, each.x, each.y));
      expect_fit("bsdf", glm::vec4(lobes, each.x, eta, each.y));
    }
  }
}

TEST_F(Samplers, PhaseFunctionFitsItsDensityAndHasItsMeanCosine) {
  for (const float g : {-0.6F, 0.0F, 0.01F, 0.75F, 0.9F}) {
    SCOPED_TRACE(g);
    expect_fit("bsdf", glm::vec4(kParticle, g, 1, 1));
    double mean = 0;
    for (const auto& draw : run("draw_bsdf", random_numbers(), glm::vec4(kParticle, g, 1, 1))) mean -= draw.z / kDraws;
    EXPECT_NEAR(mean, g, 0.006);
  }
}

TEST_F(Samplers, TestNoticesADensityThatIsSlightlyOff) {
  EXPECT_GT(surprise(run("draw_bsdf", random_numbers(), glm::vec4(kGlass, 0.4, 1.5, 0.6)),
                     run("weigh_bsdf", fine, glm::vec4(kGlass, 0.43, 1.5, 0.6))),
            kPass);
}

TEST_F(Samplers, EmittersFitTheirDensities) {
  write_scratch("sheet.stl", binary_stl({{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {2, 0, 0}, {2, 3, 0}, {0, 1, 0}}));
  const std::string placed =
      R"(, "material": "lamp", "scale": [1, 2, 0.7], "rotate": [20, 30, 40], "translate": [1, 0, 2]})";
  for (const char* shape : {R"({"type": "box", "size": 1.5)", R"({"type": "sphere", "radius": 0.9)",
                            R"({"type": "file", "path": "sheet.stl")"}) {
    expect_light_fit(shape + placed);
  }
}

TEST_F(Samplers, TreeOfLightsFitsItsDensity) {
  std::string balls;
  std::string suns;
  for (int i = 0; i < 12; ++i) {
    const double x = std::cos(i * kPi / 6);
    const double z = std::sin(i * kPi / 6);
    const double distance = 2 + i % 5;
    balls += fmt::format(R"({}{{"type": "sphere", "radius": {}, "translate": [{}, 0, {}], "material": "{}"}})",
                         i > 0 ? "," : "", distance / 4, distance * x, distance * z, i % 2 == 0 ? "lamp" : "dim");
    suns += fmt::format(R"({}{{"type": "sun", "direction": [{}, 1, {}], "irradiance": {}, "diameter": 18}})",
                        i > 0 ? "," : "", x, z, 0.1 * distance);
  }
  expect_light_fit(balls, R"("lights": [)" + suns + "],");
}

TEST_F(Samplers, EnvironmentsFitTheirDensities) {
  Dice dice(2);
  const auto write_spots = [&](const std::string& name, Size size) {
    Picture picture{.size = size};
    for (int i = 0; i < size.width * size.height; ++i) {
      picture.radiance.insert(picture.radiance.end(), 3, dice.below(12) == 0 ? dice.between(5, 50) : 0.1);
    }
    save_picture(picture, scratch() / name);
  };
  write_spots("panorama.exr", {30, 14});
  expect_light_fit("", R"("environments": {"it": {"image": "panorama.exr"}},)");
  for (int face = 0; face < 6; ++face) write_spots(fmt::format("{}.exr", face), {7, 7});
  expect_light_fit("",
                   R"("environments": {"it": {"cubemap": ["0.exr", "1.exr", "2.exr", "3.exr", "4.exr", "5.exr"]}},)");
}

TEST_F(Samplers, LensIsEven) {
  for (auto& direction : fine) direction.w = 0.25 / kPi;
  EXPECT_LT(surprise(run("draw_lens", random_numbers()), fine), kPass);
}

TEST_F(Samplers, PixelsNumbersAreStratifiedInPairsAndIndependentBetweenThem) {
  std::vector<double> counts(256);
  for (gpu::uint pixel = 0; pixel < 100; ++pixel) {
    const auto samples = run("draw_numbers", Items(256), pixel);
    for (int columns = 1; columns <= 256; columns *= 2) {
      std::set<int> strata;
      for (const auto& u : samples)
        strata.insert(static_cast<int>(u.z * columns) + columns * static_cast<int>(u.w * 256 / columns));
      ASSERT_EQ(strata.size(), 256) << columns << " columns";
    }
    for (const auto& u : samples) ++counts.at(glm::dot(glm::floor(4.0F * u), {1, 4, 16, 64}));
  }
  EXPECT_LT(surprise(counts, std::vector<double>(256, 100)), kPass);
}

TEST(Sobol, PointsAreThoseOfSciPy) {
  using Point = std::array<std::uint32_t, kSobolDimensions>;
  const auto in_1024ths = [](Point point) {
    for (auto& coordinate : point) coordinate >>= 22;
    return point;
  };
  // scipy.stats.qmc.Sobol(14, scramble=False) visits them in Gray's order, as its points 1000 and 682.
  EXPECT_EQ(in_1024ths(sobol_point(540)), (Point{225, 99, 531, 693, 287, 929, 47, 921, 513, 71, 87, 261, 165, 393}));
  EXPECT_EQ(in_1024ths(sobol_point(1023)),
            (Point{1023, 261, 749, 451, 921, 263, 753, 303, 735, 669, 333, 275, 239, 987}));
}

}  // namespace
}  // namespace kerf::test
