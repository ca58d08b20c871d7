#include <map>

#include "device/compiler_process.hpp"
#include "device/queue.hpp"
#include "device/source.hpp"
#include "support/scratch.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::HasSubstr;

TEST(Devices, DefaultIsTheFastestGpuWhereverItIsListed) {
  const std::vector<DeviceInfo> devices{
      {.index = 0, .type = DeviceType::cpu, .compute_units = 256, .clock_mhz = 5000},
      {.index = 1, .type = DeviceType::gpu, .compute_units = 96, .clock_mhz = 1400, .shares_host_memory = true},
      {.index = 2, .type = DeviceType::gpu, .compute_units = 60, .clock_mhz = 2000},
      {.index = 3, .type = DeviceType::gpu, .compute_units = 20, .clock_mhz = 2000}};
  EXPECT_EQ(pick_device("", devices).index, 2);
  EXPECT_EQ(pick_device("cpu", devices).index, 0);
  EXPECT_EQ(pick_device("3", devices).index, 3);
  EXPECT_EQ(pick_device("", {devices[0]}).index, 0);
  const DeviceInfo intel{.index = 4, .type = DeviceType::cpu, .platform = "Intel(R) OpenCL"};
  EXPECT_EQ(pick_device("", {devices[0], intel}).index, 4);
  EXPECT_EQ(pick_device("", {intel, devices[1]}).index, 1);
  EXPECT_THAT(error_of([&] { pick_device("gpu", {devices[0]}); }), HasSubstr("no device \"gpu\""));
}

TEST(Programs, BuildErrorNamesItsFileAndLine) {
  std::map<std::string, std::string> files{
      {"main.cl",
       "#include \"a.cl\"\n#include \"b.cl\"\n#if 0\n#include \"c.cl\"\n#endif\nint m(void) { return y; }\n"},
      {"a.cl", "int a(void) { return 1; }\n"},
      {"b.cl", "#include \"a.cl\"\n\nint b(void) { return x; }\n"},
      {"c.cl", "\n\n\n"}};
  const auto source = assemble_source("main.cl", [&](const std::string& name) { return files[name]; });
  EXPECT_THAT(error_of([&] { Program(Device(""), source, ""); }),
              testing::AllOf(HasSubstr("b.cl:3:"), HasSubstr("main.cl:6:"), testing::Not(HasSubstr("redefinition"))));
  // As an NVIDIA driver reports the same errors.
  EXPECT_EQ(with_source_locations("<kernel>:8:22: error: x\n  ^\n<kernel>:18:22: error: y\n", source),
            "b.cl:3:22: error: x\n  ^\nmain.cl:6:22: error: y\n");
}

TEST(Programs, ChildCompilesAndCanBeStopped) {
  const Device device("");
  set_compiler_program(kerf_program());
  const std::string source = "kernel void k(global int* out) { *out = ANSWER; }";
  const auto binary = compile_in_child(device, source, "-DANSWER=42", {});
  cl::Program program(device.context(), {device.handle()}, {{binary.begin(), binary.end()}});
  program.build();
  const Buffer<int> out(device, 1);
  Queue queue(device, QueueOrder::in_order);
  int found = 0;
  const auto ran = queue.run(Kernel({program, "k"}, "k", device.handle()).with(out), {1}, {1}, {});
  queue.read(out, std::span(&found, 1), {ran}).wait();
  EXPECT_EQ(found, 42);

  EXPECT_EQ(compile_in_child(device, source, "", {}), "");
  std::stop_source stopped;
  stopped.request_stop();
  EXPECT_EQ(compile_in_child(device, source, "-DANSWER=42", stopped.get_token()), "");
  set_compiler_program({});
}

TEST(Programs, CacheServesTheSameProgramAndSurvivesDamage) {
  const auto cache = scratch() / "cache";
  const Device device("");
  os::set_environment("XDG_CACHE_HOME", cache.string());
  const auto build = [&](int answer) {
    const Program program(device, "kernel void k(global int* out) { *out = ANSWER; }",
                          "-DANSWER=" + std::to_string(answer));
    const Buffer<int> out(device, 1);
    Queue queue(device, QueueOrder::out_of_order);
    int found = 0;
    queue.read(out, std::span(&found, 1), {queue.run(program.kernel("k").with(out), {1}, {1}, {})}).wait();
    EXPECT_EQ(found, answer);
    return program.came_from_cache();
  };
  EXPECT_FALSE(build(1));
  EXPECT_TRUE(build(1));
  EXPECT_FALSE(build(2));
  for (const auto& entry : std::filesystem::directory_iterator(cache / "kerf" / "programs")) {
    std::filesystem::resize_file(entry, entry.file_size() / 2);
  }
  EXPECT_FALSE(build(1));
  EXPECT_TRUE(build(1));
}

}  // namespace
}  // namespace kerf::test
