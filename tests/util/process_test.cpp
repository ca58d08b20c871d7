// kerf as a process: its outputs and its cache.
#include "support/scratch.hpp"
#include "util/cache.hpp"
#include "util/files.hpp"
#include "util/os.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string unit_ball() {
  return write_scratch("ball.json", scene_text(R"({"type": "sphere", "radius": 1})")).string();
}

TEST(Outputs, NeverReplaceAnInputOrEachOther) {
  const auto sky = scratch() / "sky.png";
  save_picture({.size = {1, 1}, .pixels = {0, 0, 255, 255}}, sky);
  const auto scene = write_scratch("lit.json", scene_text("", R"("environments": {"a": {"image": "sky.png"}},)"));
  const auto rays = write_scratch("rays", "");
  write_scratch("m.mtl", "newmtl a\nmap_Kd sky.png\n");
  const auto mesh =
      write_scratch("m.obj", "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  const auto result = write_scratch("result.html", read_file(KERF_SOURCE_DIR "/bench/results/h100.json"));
  fs::create_hard_link(scene, scratch() / "link");
  const auto contents = [&] {
    return read_file(sky) + read_file(scene) + read_file(scratch() / "m.mtl") + read_file(result);
  };
  const auto before = contents();
  for (const auto& words : std::vector<Words>{{"render", scene, "-o", sky},
                                              {"render", mesh, "-o", sky},
                                              {"render", scene, "-o", scratch() / "a.png", "--timeline", scene},
                                              {"cast", scene, "--rays", rays, "-o", scratch() / "link"},
                                              {"cast", scene, "--rays", rays, "-o", rays},
                                              {"cast", mesh, "--rays", rays, "-o", scratch() / "m.mtl"},
                                              {"photons", scene, "--from", "0,0,0", "--along", "0,0,1", "--slice", sky},
                                              {"bench", scene, "-o", scene},
                                              {"compare", result, result, "-o", result},
                                              {"view", scene, "--timeline", scene}}) {
    const auto run = run_kerf(words);
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, HasSubstr("is an input of this command")) << words[0] << ' ' << words.back();
  }
  EXPECT_EQ(contents(), before);
  EXPECT_THAT(run_kerf({"render", scene, "-o", scratch() / "a.png", "--timeline", scratch() / "./a.png"}).err,
              HasSubstr("two outputs"));
}

TEST(Cache, ThatCannotBeWrittenCostsOnlyTime) {
  const auto run = run_kerf({"render", unit_ball(), "--mode", "preview", "--size", "8x8", "-o", scratch() / "ball.png"},
                            {"XDG_CACHE_HOME=" + (write_scratch("a file", "") / "cache").string()});
  EXPECT_EQ(run.status, 0) << run.err;
}

TEST(Cache, DropsTheLeastRecentlyUsedPastItsLimit) {
  os::set_environment("XDG_CACHE_HOME", (scratch() / "cache").string());
  os::set_environment("KERF_CACHE_MIB", "1");
  const std::string bytes(300'000, 'x');
  const auto stranger = write_scratch("cache/kerf/notes.txt", bytes + bytes + bytes + bytes);
  for (const char* key : {"a", "b", "c"}) CacheEntry("test", key).store(bytes);
  for (const auto& entry : fs::directory_iterator(os::cache_folder() / "test"))
    fs::last_write_time(entry, entry.last_write_time() - std::chrono::hours(1));
  for (const char* key : {"a", "c"}) EXPECT_TRUE(CacheEntry("test", key).load() == bytes);
  CacheEntry("other", "d").store(bytes);
  EXPECT_EQ(CacheEntry("test", "b").load().size(), 0);
  for (const auto& kept : {CacheEntry("test", "a"), CacheEntry("test", "c"), CacheEntry("other", "d")})
    EXPECT_TRUE(kept.load() == bytes);
  EXPECT_TRUE(fs::exists(stranger));
}

}  // namespace
}  // namespace kerf::test
