// kerf as a process: signals, standard streams, its outputs and its cache.
#include <csignal>

#include "support/desktop.hpp"
#include "support/scratch.hpp"
#include "util/cache.hpp"
#include "util/files.hpp"
#include "util/os.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string unit_ball() { return write_scratch("ball.json", scene_text(R"({"type": "sphere", "radius": 1})")); }

/// `redirection` is in the shell's words.
Finished run_redirected(const std::string& redirection, std::vector<std::string> words) {
  words.insert(words.begin(), {"sh", "-c", "exec \"$@\" " + redirection, "sh", KERF_PROGRAM});
  return Process(words).wait();
}

TEST(Signals, EndOpenscadAndRemoveTemporaryFolders) {
  // A wrapper, as a snap has, whose child does the work.
  const auto pids = scratch() / "pids";
  const auto wrapper =
      write_scratch("wrapper", "#!/bin/sh\nsleep 600 &\necho $PPID $! > '" + pids.string() + "'\nwait\n");
  fs::permissions(wrapper, fs::perms::owner_all);
  create_folder(scratch() / "tmp");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    write_scratch("pids", "");
    Process job({"env", "--default-signal", "KERF_OPENSCAD=" + wrapper.string(),
                 "TMPDIR=" + (scratch() / "tmp").string(), KERF_PROGRAM, "render", write_scratch("m.scad", "cube(1);"),
                 "-o", scratch() / "m.png"});
    ASSERT_TRUE(eventually([&] { return read_file(pids).ends_with('\n'); }));
    const auto numbers = read_file(pids);
    const fs::path child = "/proc/" + std::to_string(std::stoi(numbers.substr(numbers.find(' '))));
    ASSERT_FALSE(fs::is_empty(scratch() / "tmp"));
    kill(std::stoi(numbers), signal);
    EXPECT_EQ(job.wait().status, 128 + signal);
    EXPECT_TRUE(fs::is_empty(scratch() / "tmp"));
    // A zombie has no program.
    EXPECT_TRUE(eventually(
        [&] {
          std::error_code gone;
          return !fs::exists(child / "exe", gone);
        },
        std::chrono::seconds(10)));
  }
}

TEST(Streams, FailedWriteToStandardOutputIsAFailure) {
  for (const char* redirection : {">/dev/full", ">&-"}) {
    for (const auto& words : std::vector<std::vector<std::string>>{{"devices"}, {"devices", "--json"}, {"--help"}}) {
      const auto run = run_redirected(redirection, words);
      EXPECT_EQ(run.status, 1) << redirection << words.back();
      EXPECT_THAT(run.err, HasSubstr("cannot write to standard output"));
    }
  }
}

TEST(Streams, LostStandardErrorDoesNotFailARender) {
  for (const char* redirection : {"2>/dev/full", "2>&-", "<&- >&- 2>&-"}) {
    fs::remove(scratch() / "ball.pfm");
    EXPECT_EQ(run_redirected(redirection, {"render", unit_ball(), "--mode", "preview", "--size", "8x8", "-o",
                                           scratch() / "ball.pfm"})
                  .status,
              0);
    EXPECT_EQ(read_file(scratch() / "ball.pfm").size(),
              std::string_view("PF\n8 8\n-1.0\n").size() + size_t{8} * 8 * 12);
  }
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
  fs::create_symlink(scene, scratch() / "link");
  const auto contents = [&] {
    return read_file(sky) + read_file(scene) + read_file(scratch() / "m.mtl") + read_file(result);
  };
  const auto before = contents();
  for (const auto& words :
       std::vector<std::vector<std::string>>{{"render", scene, "-o", sky},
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
  setenv("XDG_CACHE_HOME", (scratch() / "cache").c_str(), 1);
  setenv("KERF_CACHE_MIB", "1", 1);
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
