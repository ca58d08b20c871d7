// The memory bandwidth probes.
#include <glm/glm.hpp>

#include "device/inspection.hpp"
#include "lab/probes/context.hpp"
#include "util/timing.hpp"

namespace kerf::lab {
namespace {

using Words = Buffer<std::uint32_t>;

constexpr size_t kCopiedWords = size_t{128} << 20;
constexpr size_t kPictureWords = size_t{1920} * 1080;

bool holds_pattern(std::span<const std::uint32_t> words, std::uint32_t salt) {
  size_t wrong = 0;
  for (size_t i = 0; i < words.size(); ++i) wrong += words[i] != ProbeContext::pattern(i, salt) ? 1 : 0;
  return wrong == 0;
}

double gigabytes_per_second(size_t bytes, double milliseconds) {
  return 1e-6 * static_cast<double>(bytes) / milliseconds;
}

std::string type_name(bool doubles, size_t width) {
  return (doubles ? "double" : "float") + (width > 1 ? std::to_string(width) : "");
}

const Program& copy_program(ProbeContext& context, bool doubles, size_t width) {
  return context.program(
      "copy", fmt::format("-DTYPE={} -DTRIPLES={:d}", type_name(doubles, width == 3 ? 1 : width), width == 3));
}

}  // namespace

Probe time_copy(ProbeContext& context, bool doubles, size_t width, const Words& from, const Words& to) {
  const auto salt = context.fill(from);
  const size_t bytes = width * (doubles ? sizeof(double) : sizeof(float));
  const size_t items = from.bytes() / bytes;
  const double time = context.median_ms(
      copy_program(context, doubles, width).kernel("copy").with(from, to, static_cast<cl_uint>(items)), items);
  const auto copied = context.contents(to);
  return {"bandwidth", gigabytes_per_second(2 * items * bytes, time), "GB/s",
          holds_pattern(std::span(copied).first(items * bytes / sizeof(std::uint32_t)), salt)};
}

std::vector<Probe> probe_bandwidth(ProbeContext& context) {
  const size_t count = context.words_up_to(kCopiedWords);
  return {time_copy(context, false, 4, {context.device, count}, {context.device, count})};
}

std::vector<Probe> probe_loads(ProbeContext& context) {
  const Words from(context.device, context.words_up_to(kCopiedWords / 2));
  const Words to(context.device, from.size());
  std::vector<Probe> probes;
  for (const bool doubles : {false, true}) {
    if (doubles && !context.device.has_doubles()) break;
    for (size_t width = 1; width <= 4; ++width) {
      probes.push_back(attempt("loads." + type_name(doubles, width), [&] {
        auto probe = time_copy(context, doubles, width, from, to);
        probe.code = inspect(context.device, copy_program(context, doubles, width))["copy"];
        return probe;
      }));
    }
  }
  return probes;
}

std::vector<Probe> probe_readback(ProbeContext& context) {
  const Words picture(context.device, kPictureWords);
  const auto read_to = [&](const char* name, std::span<std::uint32_t> words) {
    const auto salt = context.fill(picture);
    // By the host's clock, since a driver's own copy out of its pinned memory may lie outside the event.
    const double time = context.median_ms([&] {
      const Stopwatch stopwatch;
      context.queue.read(picture, words, {}).wait();
      return stopwatch.milliseconds();
    });
    return Probe{name, gigabytes_per_second(picture.bytes(), time), "GB/s", holds_pattern(words, salt)};
  };
  const PinnedMemory pinned(context.device, picture.bytes());
  std::vector<std::uint32_t> pageable(kPictureWords);
  return {read_to("readback.pinned", {reinterpret_cast<std::uint32_t*>(pinned.bytes().data()), kPictureWords}),
          read_to("readback.pageable", pageable)};
}

std::vector<Probe> probe_image(ProbeContext& context) {
  // As in `kernels/probes/gather.cl`.
  constexpr int kTaps = 4;
  constexpr int kStride = 5;
  constexpr int kSide = 1024;
  std::vector<glm::vec4> texels(size_t{kSide} * kSide);
  for (int i = 0; i < kSide * kSide; ++i) texels[i] = {i % kSide, i / kSide, i % 7, 1};
  const auto gather = [&](const char* defines, const auto& source) {
    auto kernel = context.kernel("gather", defines);
    const Buffer<glm::vec4> sums(context.device, std::vector<glm::vec4>(texels.size()));
    const double time = context.median_ms(kernel.with(source, kSide, sums), {kSide, kSide}, kernel.fitted({8, 8}));
    const auto found = context.contents(sums);
    bool valid = true;
    for (int i = 0; i < kSide * kSide; ++i) {
      glm::vec4 sum(0);
      for (int tap = 0; tap < kTaps * kTaps; ++tap) {
        sum += texels[(i / kSide + tap / kTaps * kStride) % kSide * kSide + (i + tap % kTaps * kStride) % kSide];
      }
      valid &= found[i] == sum;
    }
    return Probe{.value = 1e-6 * kSide * kSide * kTaps * kTaps / time, .unit = "G texels/s", .valid = valid};
  };
  std::vector probes{
      attempt("image.buffer", [&] { return gather("-DFROM_IMAGE=0", Buffer<glm::vec4>(context.device, texels)); })};
  if (context.device.has_float_images()) {
    probes.push_back(attempt(
        "image.image", [&] { return gather("-DFROM_IMAGE=1", square_image(context.device, kSide, &texels[0].x)); }));
  }
  return probes;
}

}  // namespace kerf::lab
