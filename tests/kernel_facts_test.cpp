// What kerf reads from NVIDIA's compiler, and what it makes of it. None of this needs the card.
#include "device/occupancy.hpp"
#include "device/ptx.hpp"
#include "lab/explain.hpp"
#include "support/scratch.hpp"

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
      EXPECT_EQ(occupancy_of(facts, {kCases[i].items}).value().share, warps[i] / most) << target << ", case " << i;
    }
  };
  expect("sm_61", 64, {28, 32, 8, 48, 16, 32});
  expect("sm_75", 32, {28, 16, 8, 30, 12, 32});
  expect("sm_86", 48, {28, 16, 8, 48, 16, 32});
  expect("sm_89", 48, {28, 24, 8, 48, 16, 32});
  expect("sm_90", 64, {28, 32, 8, 48, 44, 32});
  EXPECT_FALSE(occupancy_of({.registers = 32, .local_bytes = 0, .target = "sm_999"}, {64}));
  EXPECT_FALSE(occupancy_of({.registers = 32, .local_bytes = 0, .target = "sm_90"}, {}));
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
