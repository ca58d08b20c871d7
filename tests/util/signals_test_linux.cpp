// kerf under signals, and with streams and disks that fail.
#include <csignal>

#include "support/scratch.hpp"
#include "util/files.hpp"
#include "util/timing.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// `redirection` is in the shell's words.
Finished run_redirected(const std::string& redirection, std::vector<std::string> words) {
  words.insert(words.begin(), {"sh", "-c", "exec \"$@\" " + redirection, "sh", kerf_program()});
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
                 "TMPDIR=" + (scratch() / "tmp").string(), kerf_program(), "render",
                 write_scratch("m.scad", "cube(1);"), "-o", scratch() / "m.png"});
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
    EXPECT_EQ(run_redirected(redirection, {"render", write_scratch("empty.json", scene_text("")), "--mode", "preview",
                                           "--size", "8x8", "-o", scratch() / "ball.pfm"})
                  .status,
              0);
    EXPECT_EQ(read_file(scratch() / "ball.pfm").size(),
              std::string_view("PF\n8 8\n-1.0\n").size() + size_t{8} * 8 * 12);
  }
}

TEST(Output, FullDiskLeavesTheOlderFileAndNothingElse) {
  const auto picture = write_scratch("out/picture.pfm", "older");
  const std::vector<std::string> line{kerf_program(), "render",  write_scratch("empty.json", scene_text("")),
                                      "--mode",       "preview", "--size",
                                      "1200x800",     "-o"};
  auto unlimited = line;
  unlimited.push_back(scratch() / "warms the cache.pfm");
  ASSERT_EQ(Process(unlimited).wait().status, 0);
  auto limited = line;
  limited.insert(limited.begin(), {"prlimit", "--fsize=8000000"});
  limited.push_back(picture);
  const auto run = Process(limited).wait();
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("picture.pfm: cannot write"));
  EXPECT_EQ(read_file(picture), "older");
  EXPECT_EQ(std::distance(fs::directory_iterator(picture.parent_path()), {}), 1);
}

TEST(Output, SignalWhileWritingWaitsForTheWholeFile) {
  const auto folder = scratch() / "frames";
  fs::create_directory(folder);
  Process job({kerf_program(), "render", write_scratch("empty.json", scene_text("")), "--mode", "preview", "--size",
               "2000x1000", "--frames", "0:99", "-o", folder / "#.pfm"});
  const auto is_writing = [&] {
    return fs::exists(folder / "99.pfm") || std::ranges::any_of(fs::directory_iterator(folder), [](const auto& entry) {
             std::error_code gone;
             return entry.path().extension() == ".part" && entry.file_size(gone) > 0;
           });
  };
  for (const Stopwatch waited; !is_writing();) ASSERT_LT(waited.milliseconds(), 120'000);
  EXPECT_EQ(job.stop().status, 128 + SIGTERM);
  for (const auto& entry : fs::directory_iterator(folder)) {
    EXPECT_EQ(entry.path().extension(), ".pfm");
    EXPECT_GT(entry.file_size(), 2000 * 1000 * 12);
  }
}

}  // namespace
}  // namespace kerf::test
