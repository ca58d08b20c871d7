// What each system's os_*.cpp must do alike.
#include <thread>

#include "support/scratch.hpp"
#include "util/files.hpp"
#include "util/os.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(Os, PathsAreUtf8) {
  EXPECT_EQ(fs::path("é日😀").u32string(), U"é日😀");
  EXPECT_EQ(fs::path(U"é日😀").string(), "é日😀");
}

TEST(Os, NamesInAnyScriptPassThroughArgumentsVariablesAndLibraries) {
  const auto folder = scratch() / "Größe 日本 😀";
  write_scratch("Größe 日本 😀/bibliothèque/côté.scad", "side = 3;");
  const auto model = write_scratch("Größe 日本 😀/куб.scad", "include <côté.scad>\ncube(side);");
  const auto run =
      run_kerf({"export", model, "-o", folder / "立方.3mf"}, {"OPENSCADPATH=" + (folder / "bibliothèque").string()});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run_kerf({"export", folder / "立方.3mf", "-o", folder / "é.stl", "--json"}).out,
              HasSubstr("\"volume\": 27"));
}

TEST(Os, ArgumentsArriveAsTheyWereGiven) {
  for (const std::string word : {"two words", "a\"b", "a\\\"b", "ends in \\", "\\\\x\\", "%PATH% & $HOME", "*"})
    EXPECT_THAT(run_kerf({"schema", word}).err, HasSubstr("unexpected \"" + word + "\""));
}

TEST(Os, StandardOutputCarriesBytesAsTheyAre) {
  const auto model = write_scratch("ten.scad", "polygon([[0, 0], [10, 0], [0, 10]]);");
  ASSERT_EQ(run_kerf({"-o", scratch() / "ten.svg", model}).status, 0);
  EXPECT_EQ(run_kerf({"--export-format", "svg", "-o", "-", model}).out, read_file(scratch() / "ten.svg"));
}

TEST(Os, TwoSavesWithinASecondHaveDifferentTimes) {
  const auto start = std::chrono::system_clock::now();
  auto before = os::modification_time(write_scratch("saved", "0"));
  EXPECT_LT(std::chrono::abs(before - start), std::chrono::seconds(30));
  for (const char* text : {"1", "2", "3"}) {
    std::this_thread::sleep_for(std::chrono::milliseconds(40));
    const auto now = os::modification_time(write_scratch("saved", text));
    EXPECT_GT(now, std::exchange(before, now));
  }
}

TEST(Os, FileHasOneCanonicalPathBeforeAndAfterItExists) {
  create_folder(scratch() / "a");
  const auto before = os::canonical(scratch() / "a" / ".." / "new.txt");
  EXPECT_EQ(os::canonical(write_scratch("new.txt", "")), before);
}

TEST(Os, ShareKeepsItsServer) {
  if (fs::path::preferred_separator == '/') GTEST_SKIP() << "only Windows names shares so";
  const fs::path file = R"(\\server\share\a\..\b.scad)";
  EXPECT_EQ(os::lexically_normal(os::absolute(file)).string(), R"(\\server\share\b.scad)");
}

TEST(Os, ProgramThatIsMissingIsNamed) {
  EXPECT_THAT(error_of([] { run_tool({"no-such-program"}); }), HasSubstr("cannot start no-such-program"));
}

}  // namespace
}  // namespace kerf::test
