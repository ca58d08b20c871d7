// The probes that move bytes.
#include <glm/glm.hpp>

#include "base/timing.hpp"
#include "device/inspection.hpp"
#include "lab/probes/rig.hpp"

namespace kerf::lab {
namespace {

using Words = Buffer<std::uint32_t>;

constexpr size_t kCopiedWords = size_t{128} << 20;
constexpr size_t kPictureWords = size_t{1920} * 1080;

bool holds_pattern(std::span<const std::uint32_t> words, std::uint32_t salt) {
  size_t wrong = 0;
  for (size_t i = 0; i < words.size(); ++i) wrong += words[i] != Rig::pattern(i, salt) ? 1 : 0;
  return wrong == 0;
}

double gigabytes_per_second(size_t bytes, double milliseconds) {
  return 1e-6 * static_cast<double>(bytes) / milliseconds;
}

}  // namespace

Probe time_copy(Rig& rig, const std::string& type, size_t bytes, const Words& from, const Words& to) {
  const auto salt = rig.fill(from);
  const size_t items = from.bytes() / bytes;
  const double time =
      rig.median_ms(rig.program.kernel("copy_" + type).with(from, to, static_cast<cl_uint>(items)), items);
  const auto copied = rig.contents(to);
  return {"loads." + type, gigabytes_per_second(2 * items * bytes, time), "GB/s",
          holds_pattern(std::span(copied).first(items * bytes / sizeof(std::uint32_t)), salt)};
}

std::vector<Probe> probe_bandwidth(Rig& rig) {
  const size_t count = rig.words_up_to(kCopiedWords);
  auto probe = time_copy(rig, "float4", 16, {rig.device, count}, {rig.device, count});
  probe.name = "bandwidth";
  return {probe};
}

std::vector<Probe> probe_loads(Rig& rig) {
  const Words from(rig.device, rig.words_up_to(kCopiedWords / 2));
  const Words to(rig.device, from.size());
  auto facts = inspect(rig.device, rig.program);
  std::vector<Probe> probes;
  for (const size_t bytes : {sizeof(float), sizeof(double)}) {
    if (bytes == sizeof(double) && !rig.device.has_doubles()) break;
    for (size_t width = 1; width <= 4; ++width) {
      const auto type = (bytes == sizeof(float) ? "float" : "double") + (width > 1 ? std::to_string(width) : "");
      probes.push_back(time_copy(rig, type, width * bytes, from, to));
      probes.back().code = facts["copy_" + type];
    }
  }
  return probes;
}

std::vector<Probe> probe_readback(Rig& rig) {
  const Words picture(rig.device, kPictureWords);
  const auto read_to = [&](const char* name, std::span<std::uint32_t> words) {
    const auto salt = rig.fill(picture);
    // By the host's clock, since a driver's own copy out of its pinned memory may lie outside the event.
    const double time = rig.median_ms([&] {
      const Stopwatch stopwatch;
      rig.queue.read(picture, words, {}).wait();
      return stopwatch.milliseconds();
    });
    return Probe{name, gigabytes_per_second(picture.bytes(), time), "GB/s", holds_pattern(words, salt)};
  };
  const PinnedMemory pinned(rig.device, picture.bytes());
  std::vector<std::uint32_t> pageable(kPictureWords);
  return {read_to("readback.pinned", {reinterpret_cast<std::uint32_t*>(pinned.bytes().data()), kPictureWords}),
          read_to("readback.pageable", pageable)};
}

std::vector<Probe> probe_image(Rig& rig) {
  // As in `kernels/probes.cl`.
  constexpr int kTaps = 4;
  constexpr int kStride = 5;
  constexpr int kSide = 1024;
  std::vector<glm::vec4> texels(size_t{kSide} * kSide);
  for (int i = 0; i < kSide * kSide; ++i) texels[i] = {i % kSide, i / kSide, i % 7, 1};
  const auto gather = [&](const char* name, Kernel kernel, const auto& source) {
    const Buffer<glm::vec4> sums(rig.device, std::vector<glm::vec4>(texels.size()));
    const double time = rig.median_ms(kernel.with(source, kSide, sums), {kSide, kSide}, {8, 8});
    const auto found = rig.contents(sums);
    bool valid = true;
    for (int i = 0; i < kSide * kSide; ++i) {
      glm::vec4 sum(0);
      for (int tap = 0; tap < kTaps * kTaps; ++tap) {
        sum += texels[(i / kSide + tap / kTaps * kStride) % kSide * kSide + (i + tap % kTaps * kStride) % kSide];
      }
      valid &= found[i] == sum;
    }
    return Probe{name, 1e-6 * kSide * kSide * kTaps * kTaps / time, "G texels/s", valid};
  };
  std::vector probes{
      gather("image.buffer", rig.program.kernel("gather_buffer"), Buffer<glm::vec4>(rig.device, texels))};
  if (rig.device.has_images()) {
    probes.push_back(
        gather("image.image", rig.program.kernel("gather_image"), square_image(rig.device, kSide, &texels[0].x)));
  }
  return probes;
}

}  // namespace kerf::lab
