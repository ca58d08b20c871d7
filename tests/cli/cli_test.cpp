#include <nlohmann/json.hpp>

#include "io/image/images.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::HasSubstr;

std::string ball() { return write_scratch("ball.json", scene_text(R"({"type": "sphere", "radius": 1})")).string(); }

void expect_failure(const Finished& run, int status, const std::string& message) {
  EXPECT_EQ(run.status, status);
  EXPECT_THAT(run.err, HasSubstr(message));
  EXPECT_EQ(run.out, "");
}

TEST(Cli, CastWritesDistancesAndReports) {
  const std::vector rays{ray({0, 0, 5}, {0, 0, -1}), ray({0, 0, 5}, {0, 0, 1})};
  const auto run = run_kerf({"cast", ball(), "--rays", write_scratch("rays", bytes_of<Ray>(rays)), "-o",
                             scratch() / "hits", "--repeat", "3", "--json"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(read_file(scratch() / "hits"), bytes_of<float>(std::vector{4.0F, kMiss}));
  const auto report = nlohmann::json::parse(run.out);
  EXPECT_EQ(report.at("rays"), 2);
  for (const char* key : {"load_ms", "build_ms", "mrays_per_second"}) EXPECT_GT(report.at(key), 0) << key;
}

TEST(Cli, CastRefusesBadRays) {
  const auto cast = [&](std::string_view bytes) {
    return run_kerf({"cast", ball(), "--rays", write_scratch("bad.rays", bytes), "-o", scratch() / "hits"});
  };
  expect_failure(cast(std::string(40, '\0')), 1, "bad.rays: the file is cut short in ray 1");
  expect_failure(cast(std::string(32, '\0')), 1, "bad.rays: ray 0: the direction has length 0");
  EXPECT_EQ(cast("").status, 0);
}

TEST(Cli, RenderWritesEveryFormatTheRightWayUp) {
  const auto scene = write_scratch("dark floor.json", scene_text(R"({"type": "plane", "material": "black"})", R"(
      "camera": {"eye": [0, 0, 1], "target": [0, 1, 1]}, "environments": {"e": {"color": [2, 1, 0.5]}},
      "materials": {"black": {"color": 0, "specular": 0}},)"))
                         .string();
  for (const std::string name : {"out.png", "out.JPG", "out.exr", "out.pfm"}) {
    const auto run = run_kerf({"render", scene, "-o", scratch() / name, "--size", "1x33", "--spp", "2"});
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_THAT(run.err, HasSubstr("2/2 samples"));
    if (name == "out.pfm") continue;
    const auto image = read_image(scratch() / name);
    EXPECT_EQ(image.height, 33);
    EXPECT_GT(image.texels.front().r, image.texels.back().r + 0.2) << name;
  }
  EXPECT_THAT(read_image(scratch() / "out.exr").texels.front(), is_color({2, 1, 0.5}, 0));
  const auto pfm = read_file(scratch() / "out.pfm");
  EXPECT_THAT(pfm, testing::StartsWith("PF\n1 33\n-1.0\n"));
  EXPECT_TRUE(pfm.ends_with(bytes_of<float>(std::vector{2.0F, 1.0F, 0.5F})));
}

TEST(Cli, BadInputExitsWithOneAndKeepsTheOldOutput) {
  const auto old = write_scratch("old.png", "precious").string();
  expect_failure(run_kerf({"render", "missing.json", "-o", old}), 1, "missing.json: cannot read: No such file");
  expect_failure(run_kerf({"render", write_scratch("cut.json", "{\"kerf\""), "-o", old}), 1, "cut.json:1:8");
  expect_failure(run_kerf({"render", ball(), "-o", old, "--local-size", "999x999"}), 1, "998001 work-items");
  expect_failure(run_kerf({"render", ball(), "-o", old, "--size", "99999x2"}), 1, "each side must be from 1 to 16384");
  expect_failure(run_kerf({"render", ball(), "-o", old, "--device", "99"}), 1, "no device \"99\"");
  expect_failure(run_kerf({"render", ball(), "-o", scratch() / "no" / "out.png"}), 1, "out.png: cannot write");
  expect_failure(run_kerf({"render", ball(), "-o", scratch() / "out.tiff"}), 1, "expected .png, .jpg, .exr or .pfm");
  EXPECT_EQ(read_file(old), "precious");
}

TEST(Cli, BadUsageExitsWithTwo) {
  expect_failure(run_kerf({"render", ball()}), 2, "--output is required");
  expect_failure(run_kerf({"rendr"}), 2, "did you mean \"render\"?");
  expect_failure(run_kerf({"render", ball(), "-o", "unused.png", "--denose"}), 2, "did you mean \"--denoise\"?");
  expect_failure(run_kerf({"render", ball(), "more.json", "-o", "unused.png"}), 2, "unexpected \"more.json\"");
  expect_failure(run_kerf({ball(), "-o", "unused.png"}), 2, "-o is an option of `kerf render`");
  for (const auto& [flag, value] : std::vector<std::pair<std::string, std::string>>{{"--size", "640"},
                                                                                    {"--spp", "0"},
                                                                                    {"--mode", "fast"},
                                                                                    {"--camera", "1,2,3"},
                                                                                    {"--time", "nan"},
                                                                                    {"--mask-size", "4"}}) {
    expect_failure(run_kerf({"render", ball(), "-o", "unused.png", flag, value}), 2, flag + ": expected");
  }
}

TEST(Cli, EverydayMistakesAreNamed) {
  const auto render = [](const Word& file, const std::string& flag) {
    return run_kerf({"render", file, "-o", scratch() / "a.png", "--size", "8x8", "--mode", "preview", flag});
  };
  const auto model = write_scratch("sign.scad", "name = \"Ann\";\necho(name);\ncube(len(name));\n");
  expect_failure(render(model, "-Dname=Bob Smith"), 1, "text needs quotes");
  EXPECT_THAT(render(model, "-Dname=Bob").err, HasSubstr("text needs quotes"));
  EXPECT_THAT(render(model, "-Dname=\"Bob\"").err,
              testing::AllOf(HasSubstr("ECHO"), testing::Not(HasSubstr("warning"))));
  EXPECT_THAT(render(ball(), "--section=0,0,-1,-9").err, HasSubstr("takes everything away"));
  expect_failure(render(write_scratch("sign.json", R"({"parameterSets": {}})"), "--smooth"), 1, "open the .scad file");
  expect_failure(run_kerf({"bench", "plat"}), 1, "did you mean \"plate\"?");
  EXPECT_THAT(run_kerf({"help", "render"}).out, HasSubstr("--turntable"));
}

TEST(Cli, MessagesHaveTheFormOfACompilers) {
  const auto model =
      write_scratch("form.scad", "echo(7);\n  nothing();\nmodule m() assert(ok);\nm();\nok = true;\ncube();").string();
  const auto out = (scratch() / "form.stl").string();
  const auto warned = run_kerf({"export", model, "-o", out});
  EXPECT_THAT(warned.err, testing::StartsWith(model + ":1:1: note: ECHO: 7\n" + model + ":2:3: warning: "));
  const auto failed = run_kerf({"export", model, "-o", out, "-D", "ok=false"});
  expect_failure(failed, 1, model + ":3:12: error: assertion");
  expect_failure(failed, 1, "\n" + model + ":4:1: note: in m\n");
  EXPECT_THAT(run_kerf({"export", "absent.scad", "-o", out}).err, testing::StartsWith("kerf: error: absent.scad: "));
}

TEST(Cli, QuietLeavesOnlyErrorsAndHardWarningsAreErrors) {
  const auto model = write_scratch("loud.scad", "echo(7); nothing(); cube();").string();
  const auto out = scratch() / "loud.stl";
  expect_failure(run_kerf({"export", model, "-o", out, "-q", "--hardwarnings"}), 1, model + ":1:10: error: ");
  EXPECT_FALSE(exists(out));
  EXPECT_EQ(run_kerf({"export", model, "-o", out, "-q"}).err, "");
  EXPECT_TRUE(exists(out));
  EXPECT_EQ(run_kerf({"export", write_scratch("fine.scad", "echo(7); cube();"), "-o", out, "--hardwarnings"}).status,
            0);
}

TEST(Cli, DevicesListsOneDefault) {
  const auto devices = nlohmann::json::parse(run_kerf({"devices", "--json"}).out).at("devices");
  EXPECT_EQ(std::ranges::count_if(devices, [](const auto& device) { return device.at("default") == true; }), 1);
}

TEST(Cli, WithNoDriverItSaysWhatToInstall) {
  std::filesystem::create_directories(scratch() / "drivers");
  const auto vendors = "OCL_ICD_VENDORS=" + (scratch() / "drivers").string();
  expect_failure(run_kerf({"devices"}, {"OCL_ICD_FILENAMES", vendors}), 1, "To run on the CPU, install");
}

}  // namespace
}  // namespace kerf::test
