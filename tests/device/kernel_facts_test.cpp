// What kerf reads from the makers' compilers, and what it makes of it. None of this needs a card.
#include <nlohmann/json.hpp>

#include "device/code_object.hpp"
#include "device/occupancy.hpp"
#include "device/ptx.hpp"
#include "lab/explain.hpp"
#include "support/scratch.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

TEST(KernelFacts, PtxGivesEachKernelsWidths) {
  ProgramFacts facts;
  read_ptx(R"(.version 8.2
.target sm_86, texmode_independent
.address_size 64
.entry wide(
	.param .u64 .ptr .global .align 16 wide_param_0
)
	ld.param.u64 	%rd1, [wide_param_0];
	ld.global.nc.v4.f32 	{%f1, %f2, %f3, %f4}, [%rd1];
	ld.global.v2.f64 	{%fd1, %fd2}, [%rd1+16];
	@%p1 ld.global.u8 	%rs1, [%rd1];
	ld.local.u32 	%r1, [%rd2];
	st.global.v2.u32 	[%rd1], {%r1, %r1};
.func helper(
	ld.global.f32 	%f1, [%rd1];
.visible .entry narrow(
	ld.global.f32 	%f1, [%rd1];
)",
           facts);
  EXPECT_EQ(facts.size(), 2);
  EXPECT_EQ(facts["wide"].target, "sm_86");
  EXPECT_EQ(facts["wide"].address_bits, 64);
  EXPECT_EQ(facts["wide"].loads, (Widths{{1, 1}, {16, 2}}));
  EXPECT_EQ(facts["wide"].stores, (Widths{{8, 1}}));
  EXPECT_EQ(facts["narrow"].loads, (Widths{{4, 1}}));
}

TEST(KernelFacts, AssemblersLogGivesRegistersAndSpills) {
  ProgramFacts facts;
  read_assembler_log(R"(ptxas info    : Compiling entry function 'trace' for 'sm_90'
ptxas info    : Function properties for trace
ptxas         .     408 bytes stack frame, 280 bytes spill stores, 516 bytes spill loads
ptxas info    : Used 72 registers, used 0 barriers
)",
                     facts);
  EXPECT_EQ(facts["trace"].private_bytes, 408);
  EXPECT_EQ(facts["trace"].spill_bytes, 280);
  EXPECT_EQ(facts["trace"].registers, 72);
}

// The numbers of warps are those that the CUDA toolkit's cuda_occupancy.h gives.
TEST(KernelFacts, OccupancyIsThatOfNvidiasCalculator) {
  struct Case {
    int registers, items, local_bytes;
  };
  constexpr std::array<Case, 6> kCases{
      {{72, 64, 0}, {32, 4, 0}, {255, 256, 0}, {40, 96, 0}, {24, 128, 20000}, {41, 1024, 0}}};
  const auto expect = [&](const char* target, double most, const std::array<int, 6>& warps) {
    for (size_t i = 0; i < kCases.size(); ++i) {
      const KernelFacts facts{.registers = kCases[i].registers, .local_bytes = kCases[i].local_bytes, .target = target};
      EXPECT_EQ(occupancy_of(facts, {kCases[i].items}).value().fraction, warps[i] / most) << target << ", case " << i;
    }
  };
  expect("sm_61", 64, {28, 32, 8, 48, 16, 32});
  expect("sm_75", 32, {28, 16, 8, 30, 12, 32});
  expect("sm_86", 48, {28, 16, 8, 48, 16, 32});
  expect("sm_89", 48, {28, 24, 8, 48, 16, 32});
  expect("sm_90", 64, {28, 32, 8, 48, 44, 32});
  expect("sm_120", 48, {28, 24, 8, 48, 16, 32});
  EXPECT_FALSE(occupancy_of({.registers = 32, .local_bytes = 0, .target = "sm_999"}, {64}));
  EXPECT_FALSE(occupancy_of({.registers = 32, .local_bytes = 0, .target = "sm_90"}, {}));
}

// tests/drivers/run checks real code objects against what AMD's compiler says of them.
TEST(KernelFacts, AmdCodeObjectGivesRegistersScratchAndOccupancy) {
  const auto packed =
      nlohmann::json::to_msgpack(nlohmann::json::parse(R"({"amdhsa.target": "amdgcn-amd-amdhsa--gfx900:xnack-",
      "amdhsa.kernels": [{".name": "trace", ".vgpr_count": 157, ".sgpr_count": 90, ".vgpr_spill_count": 3,
      ".private_segment_fixed_size": 508, ".group_segment_fixed_size": 0, ".wavefront_size": 64}]})"));
  const std::vector<std::uint32_t> header{7, static_cast<std::uint32_t>(packed.size()), 32};
  const auto binary = std::string("\177ELF, in which AMDGPU stands before the note too")
                          .append(bytes_of<std::uint32_t>(header))
                          .append("AMDGPU\0\0", 8)
                          .append(bytes_of<std::uint8_t>(packed));
  ProgramFacts facts;
  read_code_object(binary.substr(0, binary.size() - 1), facts);
  EXPECT_THAT(facts, testing::IsEmpty());
  read_code_object(binary, facts);
  const auto& trace = facts["trace"];
  EXPECT_EQ(trace.target, "gfx900");
  EXPECT_EQ(trace.registers, 157);
  EXPECT_EQ(trace.spill_bytes, 12);
  EXPECT_EQ(trace.private_bytes, 508);
  EXPECT_EQ(trace.lanes, 64);
  // A SIMD has 256 registers, so it holds one such wave of its ten.
  EXPECT_THAT(occupancy_of(trace, {8, 8}).value(), testing::FieldsAre(0.1, "registers"));
}

TEST(KernelFacts, IntelOccupancyCountsHardwareThreads) {
  // A subslice of 16 EUs with 7 threads each. A group of 64 takes 8 threads at SIMD8.
  KernelFacts facts{.registers = 128, .local_bytes = 0, .lanes = 8, .unit = ComputeUnit{112, 112, 65536}};
  EXPECT_EQ(occupancy_of(facts, {8, 8}).value().fraction, 1);
  EXPECT_THAT(occupancy_of(facts, {256}).value(), testing::FieldsAre(96.0 / 112, "local size"));
  facts.registers = 256;
  EXPECT_THAT(occupancy_of(facts, {8, 8}).value(), testing::FieldsAre(0.5, "registers"));
  facts.local_bytes = 32768;
  EXPECT_THAT(occupancy_of(facts, {8, 8}).value(), testing::FieldsAre(16.0 / 112, "local memory"));
}

TEST(Advice, NamesABadLocalSizeAndABadRegisterCap) {
  const lab::Explanation context{.device = {.platform = "NVIDIA CUDA"}, .run = {.register_cap = 24}};
  lab::KernelResult kernel{{{30}, {2, 2}, 1'000'000, 1},
                           "trace",
                           {.registers = 24, .spill_bytes = 4000, .local_bytes = 0, .lanes = 32, .target = "sm_90"}};
  kernel.facts.occupancy = occupancy_of(kernel.facts, kernel.local_size);
  const lab::KernelTiming usual{{3}, {8, 8}};
  const auto advice = advice_for(kernel, {}, &usual, context);
  for (const char* words :
       {"10.0 times as long", "fills 4 of 32 lanes", "cap of 24 makes it spill 4000", "too small"}) {
    EXPECT_THAT(advice, Contains(HasSubstr(words)));
  }
  kernel.facts = {};
  EXPECT_THAT(advice_for(kernel, {}, nullptr, context), testing::ElementsAre(HasSubstr("node steps")));
}

}  // namespace
}  // namespace kerf::test
