// kerf's own `cast` and `follow_photons`, compiled by NVIDIA's OpenCL driver and by NVRTC, on the same data in one run.
//
// usage: cuda_peer KERF_SOURCE_FOLDER [PTX_FOLDER]     with a second folder, it only writes NVRTC's PTX there
#include <cuda.h>
#include <nvrtc.h>

#include <algorithm>
#include <deque>
#include <glm/gtc/random.hpp>
#include <numeric>
#include <regex>
#include <sstream>

#include "device/inspection.hpp"
#include "device/ptx.hpp"
#include "device/source.hpp"
#include "lab/results.hpp"
#include "render/picker.hpp"
#include "util/files.hpp"
#include "util/timing.hpp"

namespace kerf {
namespace {

namespace fs = std::filesystem;

constexpr int kGroup = 64;
constexpr int kRounds = 9;
constexpr const char* kPhotonDefines = "-DWRITE_FLUENCE=0 -DLISTED_INSTANCES=1";
constexpr Size kRays{3840, 2160};
constexpr std::array kScenes{"knot", "plate", "solids"};

void check(CUresult result) {
  const char* cause = "unknown error";
  if (result != CUDA_SUCCESS) cuGetErrorString(result, &cause);
  if (result != CUDA_SUCCESS) fail("CUDA: {}", cause);
}

/// Address spaces go, `(float2)(a, b)` becomes `float2(a, b)`, and `.yx` becomes `.swizzle<1, 0>()`.
std::string in_cuda(const fs::path& root, const std::string& entry) {
  const auto read = [](const std::string& name) {
    return name == "geometry/transform.cl" ? "// Nothing moves." : kernels_in({})(name);
  };
  auto source = std::regex_replace(assemble_source(entry, read), std::regex(R"(\(([a-z]+[234])\)\()"), "$1(");
  source = std::regex_replace(source, std::regex(R"(\bglobal )"), "");
  auto text = read_file(root / "bench/peers/opencl_for_cuda.h");
  for (std::smatch match; std::regex_search(source, match, std::regex(R"(\.([xyzw]{2,4})\b)"));
       source = match.suffix()) {
    text += match.prefix().str() + ".SWIZZLE(";
    for (const char lane : match.str(1)) text += fmt::format("{},", std::string_view("xyzw").find(lane));
    text.replace(text.size() - 1, 1, ")");
  }
  return text + source + "}\n";
}

struct Compiled {
  std::string ptx, cubin;
};

/// With the arithmetic that kerf's OpenCL options give.
Compiled compile(const std::string& source, const std::string& defines, const std::string& target) {
  std::istringstream line(
      defines +
      " -DLOCKSTEP=1 -DINLINE_PTX=1 -std=c++20 -default-device -w -ftz=true -prec-div=false -prec-sqrt=false" +
      fmt::format(" -DPATIENCE={} -arch={}", BuildConfig().patience, target));
  const std::vector<std::string> words(std::istream_iterator<std::string>(line), {});
  std::vector<const char*> options(words.size());
  std::ranges::transform(words, options.begin(), &std::string::c_str);
  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program, source.c_str(), "kerf.cu", 0, nullptr, nullptr);
  const auto status = nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  const auto fetch = [&](auto get_size, auto get) {
    size_t size = 0;
    get_size(program, &size);
    std::string bytes(size, '\0');
    get(program, bytes.data());
    return bytes;
  };
  if (status != NVRTC_SUCCESS) fail("NVRTC:\n{}", fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog));
  Compiled result{fetch(nvrtcGetPTXSize, nvrtcGetPTX), fetch(nvrtcGetCUBINSize, nvrtcGetCUBIN)};
  nvrtcDestroyProgram(&program);
  return result;
}

/// A CUDA kernel with copies of an OpenCL kernel's arguments.
class Twin {
 public:
  Twin(const Compiled& compiled, const std::string& name, Queue& queue) : queue_(queue) {
    check(cuModuleLoadData(&module_, compiled.cubin.data()));
    check(cuModuleGetFunction(&function_, module_, name.c_str()));
    for (auto& event : events_) check(cuEventCreate(&event, 0));
  }
  ~Twin() {
    std::ranges::for_each(buffers_, cuMemFree);
    std::ranges::for_each(events_, cuEventDestroy);
    cuModuleUnload(module_);
  }
  Twin(const Twin&) = delete;
  Twin& operator=(const Twin&) = delete;

  template <class T>
  void add(const T& value) {
    arguments_.push_back(values_.emplace_back(bytes_of<T>({&value, 1})).data());
  }
  template <class T>
  requires requires(T buffer) { buffer.handle(); }
  void add(const T& buffer) {
    std::vector<std::byte> bytes(buffer.bytes());
    queue_.read_rows(buffer.handle(), bytes.size(), 1, bytes.data(), bytes.size(), {}).wait();
    check(cuMemAlloc(&buffers_.emplace_back(), bytes.size() + 1));
    check(cuMemcpyHtoD(buffers_.back(), bytes.data(), bytes.size()));
    add(buffers_.back());
  }
  template <class... Ts>
  void add(const std::tuple<Ts...>& several) {
    std::apply([&](const auto&... each) { (this->add(each), ...); }, several);
  }

  double run(size_t items) {
    check(cuEventRecord(events_[0], nullptr));
    check(cuLaunchKernel(function_, (items + kGroup - 1) / kGroup, 1, 1, kGroup, 1, 1, 0, nullptr, arguments_.data(),
                         nullptr));
    check(cuEventRecord(events_[1], nullptr));
    check(cuEventSynchronize(events_[1]));
    float milliseconds = 0;
    check(cuEventElapsedTime(&milliseconds, events_[0], events_[1]));
    return milliseconds;
  }

  void read_last_buffer(std::span<float> values) {
    check(cuMemcpyDtoH(values.data(), buffers_.back(), values.size_bytes()));
  }

  [[nodiscard]] int registers() const {
    int count = 0;
    check(cuFuncGetAttribute(&count, CU_FUNC_ATTRIBUTE_NUM_REGS, function_));
    return count;
  }

 private:
  Queue& queue_;
  CUmodule module_ = nullptr;
  CUfunction function_ = nullptr;
  std::array<CUevent, 2> events_{};
  std::vector<CUdeviceptr> buffers_;
  std::deque<std::string> values_;
  std::vector<void*> arguments_;
};

/// A kernel whose last buffer is its output.
struct Race {
  std::string title, entry, kernel, defines;
  size_t items;
};

class Track {
 public:
  explicit Track(fs::path root) : root_(std::move(root)) {
    CUdevice card = 0;
    CUcontext context = nullptr;
    check(cuInit(0));
    check(cuDeviceGet(&card, 0));
    check(cuDevicePrimaryCtxRetain(&context, card));
    check(cuCtxSetCurrent(context));
    fmt::print("{}, driver {}, CUDA {}\n{:16} {:>9} {:>9} {:>6}  registers  loads, OpenCL | CUDA\n", device.info().name,
               device.info().driver, CUDA_VERSION, "", "OpenCL ms", "CUDA ms", "ratio");
  }

  /// Returns both outputs.
  template <class... Arguments>
  std::array<std::vector<float>, 2> run(const Race& race, const Buffer<float>& output, const Arguments&... arguments) {
    const Program program({device, default_build(device.info()), race.entry, race.defines});
    const auto ours = inspect(device, program).at(race.kernel);
    const auto compiled = compile(in_cuda(root_, race.entry), race.defines, ours.target.value());
    Twin twin(compiled, race.kernel, queue);
    (twin.add(arguments), ...);
    auto kernel = program.kernel(race.kernel);
    kernel.with(arguments...);

    // Each runs twice in its turn, since the first launch after the other's pays for the change of context.
    std::vector<double> opencl;
    std::vector<double> cuda;
    for (int round = 0; round < kRounds; ++round) {
      queue.run(kernel, {race.items}, {kGroup}, {});
      opencl.push_back(queue.run(kernel, {race.items}, {kGroup}, {}).milliseconds());
      twin.run(race.items);
      cuda.push_back(twin.run(race.items));
    }
    ProgramFacts theirs;
    read_ptx(compiled.ptx, theirs);
    fmt::print("{:16} {:9.3f} {:9.3f} {:6.2f}  {:3} | {:3}  {} | {}\n", race.title, median(opencl), median(cuda),
               median(opencl) / median(cuda), ours.registers.value_or(0), twin.registers(), lab::to_string(ours.loads),
               lab::to_string(theirs[race.kernel].loads));
    std::array outputs{std::vector<float>(output.size()), std::vector<float>(output.size())};
    queue.read(output, std::span(outputs[0]), {}).wait();
    twin.read_last_buffer(outputs[1]);
    return outputs;
  }

  Device device{"gpu"};
  Queue queue{device, QueueOrder::in_order};

 private:
  fs::path root_;
};

/// Two vectors a ray, as `cast` takes them.
using Rays = std::vector<glm::vec4>;

Rays camera_rays(const View& view) {
  const auto axes = axes_of(view.camera);
  const double pixel = 2 * half_height(view.camera) / kRays.height;
  Rays rays;
  for (int y = -kRays.height / 2; y < kRays.height / 2; ++y) {
    for (int x = -kRays.width / 2; x < kRays.width / 2; ++x) {
      rays.emplace_back(view.camera.eye, 0);
      rays.emplace_back(glm::normalize(axes.forward + pixel * x * axes.right + pixel * y * axes.up), INFINITY);
    }
  }
  return rays;
}

/// From just before where those have hit, in any direction.
Rays scattered(Rays rays, const std::vector<float>& distances) {
  for (size_t i = 0; i < distances.size(); ++i) {
    if (std::isfinite(distances[i])) rays[2 * i] += glm::vec4(0.999F * distances[i] * glm::vec3(rays[2 * i + 1]), 0);
    rays[2 * i + 1] = {glm::sphericalRand(1.0F), INFINITY};
  }
  return rays;
}

void race_rays(Track& track, const std::string& scene) {
  const auto workload = lab::built_in_workload(scene, kRays);
  const DeviceScene device_scene(track.device, *workload.compiled);
  const auto cast = [&](const std::string& kind, const Rays& rays) {
    const Buffer<float> hits(track.device, rays.size() / 2);
    const auto [ours, theirs] = track.run(
        {scene + "." + kind, "cast.cl", "cast", build_options(geometry_features(device_scene.features())), hits.size()},
        hits, device_scene.geometry(workload.view.camera.eye.z), Buffer<glm::vec4>(track.device, rays),
        static_cast<cl_uint>(hits.size()), Buffer<cl_uint>(track.device, 1), cl_uint{0}, hits);
    size_t differing = 0;
    for (size_t i = 0; i < ours.size(); ++i)
      differing +=
          ours[i] == theirs[i] || std::abs(ours[i] - theirs[i]) < 1e-3F * (1 + std::min(ours[i], theirs[i])) ? 0 : 1;
    // The two compilers round differently, which decides a ray that grazes an edge.
    if (differing > ours.size() / 10'000) fail("{} hits differ", differing);
    return ours;
  };
  const auto rays = camera_rays(workload.view);
  cast("scattered", scattered(rays, cast("camera", rays)));
}

CompiledScene cube60(const fs::path& root) { return compile_scene(*load_scene(root / "scenes/cube60.json")); }

void race_photons(Track& track, const CompiledScene& compiled) {
  constexpr cl_uint kPerItem = 16;
  const DeviceScene device_scene(track.device, compiled);
  const auto items = static_cast<cl_uint>(8 * track.device.info().lanes());
  const glm::vec3 from(0, 0, -29.999);
  const glm::vec3 along(0, 0, 1);
  ProgramStore programs;
  const gpu::Beam beam{{from, 0},
                       {along, 0},
                       Picker{programs, device_scene.features(), device_scene, track.queue}.volumes_at(from, along),
                       0,
                       items * kPerItem};
  const Buffer<float> tallies(track.device, items * sizeof(gpu::PhotonTally) / sizeof(float));
  const auto [ours, theirs] =
      track.run({"cube60.photons", "photons.cl", "follow_photons",
                 build_options(device_scene.features()) + kPhotonDefines, items},
                tallies, device_scene.arguments(), beam, gpu::VoxelGrid{}, Buffer<std::uint64_t>(track.device, 1),
                Buffer<cl_uint>(track.device, std::vector<cl_uint>{0}), tallies, items);
  const auto escaped = [&](const std::vector<float>& sums) {
    std::vector<std::uint64_t> units(sums.size() / 2);
    std::memcpy(units.data(), sums.data(), sums.size() * sizeof(float));
    return std::accumulate(units.begin(), units.end(), 0.0) / TALLY_UNITS / beam.end;
  };
  if (!(std::abs(escaped(ours) - escaped(theirs)) < 0.002))
    fail("{} of the light escapes in OpenCL, and {} in CUDA", escaped(ours), escaped(theirs));
}

void write_ptx(const fs::path& root, const fs::path& folder) {
  const auto cast = in_cuda(root, "cast.cl");
  for (const char* scene : kScenes) {
    const auto features = geometry_features(features_of(*lab::built_in_workload(scene, kRays).compiled));
    write_file(folder / fmt::format("cast.{}.ptx", scene), compile(cast, build_options(features), "sm_90").ptx.c_str());
  }
  write_file(folder / "photons.ptx",
             compile(in_cuda(root, "photons.cl"), build_options(features_of(cube60(root))) + kPhotonDefines, "sm_90")
                 .ptx.c_str());
}

}  // namespace
}  // namespace kerf

int main(int argc, char** argv) try {
  if (argc < 2) kerf::fail("usage: cuda_peer KERF_SOURCE_FOLDER [PTX_FOLDER]");
  if (argc > 2) {
    kerf::write_ptx(argv[1], argv[2]);
    return 0;
  }
  kerf::Track track(argv[1]);
  for (const char* scene : kerf::kScenes) kerf::race_rays(track, scene);
  kerf::race_photons(track, kerf::cube60(argv[1]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "cuda_peer: %s\n", error.what());
  return 1;
}
