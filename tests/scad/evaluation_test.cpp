// Messages, limits and libraries of the evaluator. tests/openscad/check_language.py compares its values with
// OpenSCAD's.
#include <fmt/core.h>

#include <future>

#include "scad/evaluate.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

scad::Evaluation evaluated(const std::string& text, const LoadOptions& options = {}) {
  scad::ProgramCache cache;
  return scad::evaluate(write_scratch("m.scad", text), options, cache);
}

std::vector<std::string> said_by(const scad::Evaluation& evaluation, bool echoes) {
  std::vector<std::string> lines;
  for (const auto& [location, text, is_echo, is_note] : evaluation.messages) {
    if (is_echo == echoes) lines.push_back(echoes ? text : fmt::format("{}: {}", location, text));
  }
  if (!evaluation.error.empty()) lines.push_back(evaluation.error);
  return lines;
}

std::vector<std::string> echoes_of(const std::string& text, const LoadOptions& options = {}) {
  return said_by(evaluated(text, options), true);
}

TEST(Evaluation, EachWarningHasItsPlaceAndComesOnce) {
  write_scratch("part.scad", "\n  x = 1 + \"a\";");
  EXPECT_THAT(
      said_by(evaluated("include <part.scad>\nfor (i = [1:9]) translate(nowhere) widget();\ncube(1, size2 = 3);"),
              false),
      ElementsAre(HasSubstr("part.scad:2:7: number + string is undefined"),
                  HasSubstr("m.scad:2:27: unknown variable \"nowhere\""),
                  HasSubstr("m.scad:2:17: translate: expected a list"),
                  HasSubstr("m.scad:2:36: unknown module \"widget\""),
                  HasSubstr("m.scad:3:1: cube: it has no parameter size2")));
}

TEST(Evaluation, FailedAssertionNamesTheCallsThatLedToIt) {
  EXPECT_THAT(
      evaluated("function f(x) = assert(x > 1, \"too thin\") x;\nmodule m() cube(f(0));\nm();").error,
      has_match(
          "m.scad:1:17: assertion .x > 1. failed: too thin\n  in f, at .*m.scad:2:17\n.*  in m, at .*m.scad:3:1$"));
}

TEST(Evaluation, WhatNeverEndsIsRefusedWithItsPlace) {
  const std::vector<std::pair<std::string, std::string>> endless{
      {"function f(n) = 1 + f(n + 1);\necho(f(0));", "m.scad:1:21: the recursion does not end"},
      {"function f(n) = f(n + 1);\necho(f(0));", "m.scad:1:17: the recursion has not ended after 1000000 calls"},
      {"module m() m();\nm();", "m.scad:1:12: nested more than 4000 deep"},
      {"echo([for (i = 0; true; i = i) 1]);", "m.scad:1:7: this loop has not ended"},
      {"echo(rands(0, 1, 1e12));", "m.scad:1:6: the model's values need more than 2048 MiB"},
      {"function f(x, n) = n == 0 ? x : f([x], n - 1);\necho(f(0, 900000) + f(0, 900000));",
       "m.scad:2:1: the recursion"}};
  for (const auto& [text, message] : endless) EXPECT_THAT(evaluated(text).error, HasSubstr(message));
  EXPECT_THAT(error_of([] { evaluated("x = " + std::string(100'000, '[')); }),
              HasSubstr("m.scad:1:10005: nested more than 10000 deep"));
}

TEST(Evaluation, HugeLoopIsCancelled) {
  std::stop_source stop;
  const LoadOptions options{.stop = stop.get_token(), .on_file = [&](const std::filesystem::path& file) {
                              if (extension_of(file) == ".dxf") stop.request_stop();
                            }};
  EXPECT_THROW(
      evaluated("r = [0:9000]; d = dxf_dim(file = \"a.dxf\"); for (a = r, b = r, c = r, d = r) if (a < 0) cube();",
                options),
      Cancelled);
}

TEST(Evaluation, ReadsAnyLineEndsAndAByteOrderMark) {
  for (const std::string end : {"\n", "\r\n", "\r"})
    EXPECT_THAT(echoes_of(fmt::format("\xEF\xBB\xBF// first{0}echo(1);{0}", end)), ElementsAre("1"));
}

TEST(Evaluation, DefinitionTakesThePlaceOfTheAssignment) {
  EXPECT_THAT(echoes_of("a = 1; b = 2 * a; t = $t; echo(b, t, extra);",
                        {.definitions = {"a=4", "a=len(\"abc\")", "$t=0.5", "extra=b"}}),
              ElementsAre("6, 0.5, 6"));
}

TEST(Evaluation, ModelThatNeedsASnapshotGetsOne) {
  const std::string late = "module m() { $i = 2; children(); } $i = 1; m() { i = $i; echo(i); }";
  EXPECT_THAT(echoes_of(late), ElementsAre("1"));
  EXPECT_THAT(echoes_of(late, {.openscad_snapshot = true}), ElementsAre("2"));
  EXPECT_THAT(echoes_of(late + "x = max(1, 2,);"), ElementsAre("2"));
  EXPECT_THAT(echoes_of(late + "assert(version()[0] > 2022);"), ElementsAre("2"));
}

TEST(Evaluation, WhatOnlyTheSnapshotsHaveChoosesTheirRules) {
  const std::string year = "echo(version()[0] > 2021);";
  for (const char* text :
       {"linear_extrude(h = 5) square(1);", "rotate_extrude(90);", "rotate_extrude(start = 1);", "fill();", "roof();",
        "text(em = 2);", "circle($fe = 1);", "import(id = \"a\");", "x = 1 | 2;", "x = 0x1;", "x = object();"})
    EXPECT_THAT(echoes_of(year + text), ElementsAre("true")) << text;
  for (const char* text : {"linear_extrude(height = 4, h = 5);", "if (false) fill();", "module fill() {} fill();"})
    EXPECT_THAT(echoes_of(year + text), ElementsAre("false")) << text;
}

TEST(Evaluation, WhatTheSnapshotsRemovedIsLeftOutOnlyWhereTheyAreAskedFor) {
  const std::string old = "fill(); assign(x = 2) echo(x);";
  EXPECT_THAT(echoes_of(old), ElementsAre("2"));
  const auto asked = evaluated(old, {.openscad_snapshot = true});
  EXPECT_THAT(said_by(asked, true), ElementsAre());
  EXPECT_THAT(said_by(asked, false), ElementsAre(HasSubstr("m.scad:1:9: the snapshots have no assign")));
}

TEST(Evaluation, AssertionThatHoldsInTheSnapshotsSaysSo) {
  EXPECT_THAT(evaluated("assert(len([for (i = [3:1]) i]) == 0, \"\\nempty\");").error,
              AllOf(HasSubstr("failed: empty"), HasSubstr("try --snapshot")));
  EXPECT_THAT(evaluated("assert(false);").error, testing::Not(HasSubstr("snapshot")));
}

TEST(Evaluation, SnapshotsPassOverNamedParameters) {
  const std::string text = "module m(a, b, c) echo(a, b, c); m(b = 1, 2, 3);";
  EXPECT_THAT(echoes_of(text), ElementsAre("2, 3, undef"));
  EXPECT_THAT(echoes_of(text, {.openscad_snapshot = true}), ElementsAre("2, 1, 3"));
}

TEST(Evaluation, JsonFileIsAValueOrAWarningWithItsPlace) {
  write_scratch("good.json", "\xEF\xBB\xBF{\"b\": [1, null, \"x\"], \"a\": true}");
  write_scratch("bad.json", "{\n\"a\": }");
  const auto evaluation = evaluated(R"(echo(import("good.json"), import("bad.json"));)", {.openscad_snapshot = true});
  EXPECT_THAT(said_by(evaluation, true), ElementsAre(R"({ a = true; b = [1, undef, "x"]; }, undef)"));
  EXPECT_THAT(said_by(evaluation, false), ElementsAre(has_match("bad.json: .*line 2")));
}

TEST(Evaluation, MisspelledNamesGetSuggestions) {
  write_scratch("parts.scad", "module bracket(width) {}");
  EXPECT_THAT(
      said_by(evaluated("use <parts.scad>\nheight = 1; x = [hieght, sqr(4)];"
                        "cilinder(); braket(); bracket(widht = 1); cube(centre = true); zebra();"),
              false),
      ElementsAre(EndsWith("did you mean \"height\"?"), EndsWith("did you mean \"sqrt\"?"),
                  EndsWith("did you mean \"cylinder\"?"), EndsWith("did you mean \"bracket\"?"),
                  EndsWith("did you mean \"width\"?"), EndsWith("did you mean \"center\"?"), EndsWith("\"zebra\"")));
}

TEST(Evaluation, MissingLibraryLeadsAndRepeatsAreFolded) {
  EXPECT_THAT(said_by(evaluated("a = 1; a = 2;\nwidget(); widget(); widget();\nuse <Gone/std.scad>"), false),
              ElementsAre(AllOf(HasSubstr("m.scad:3:1: cannot find <Gone/std.scad> in " + scratch().string() + ", "),
                                HasSubstr(os::openscad_library_folders().back().string())),
                          HasSubstr("a was assigned"),
                          EndsWith("m.scad:2:1: unknown module \"widget\" (and at 2 more places)")));
}

TEST(Evaluation, WarningsOfALibraryAreGivenOnceAtTheModelsCall) {
  create_folder(scratch() / "libraries/Noisy");
  write_scratch("libraries/Noisy/std.scad", "module inner() { one(); two(); three(); }\nmodule outer() inner();");
  os::set_environment("OPENSCADPATH", (scratch() / "libraries").string());
  EXPECT_THAT(said_by(evaluated("use <Noisy/std.scad>\nouter();"), false),
              ElementsAre(has_match(
                  "m.scad:2:1: in .*Noisy.std.scad:1:18: unknown module \"one\" .and 2 more from libraries")));
}

TEST(Evaluation, HasTheSnapshotsObjectsBitsAndMetrics) {
  EXPECT_THAT(
      echoes_of(
          "o = object([[\"a\", 1]], b = 2); echo(o.b, o[\"a\"], [for (k = o) k], has_key(o, \"c\"), 0x10 | 3 << 1);"),
      ElementsAre("2, 1, [\"a\", \"b\"], false, 22"));
  EXPECT_THAT(echoes_of("o = object(k = 2, f = function(n, this) n == 0 ? 1 : this.k * this.f(n - 1)); g = o.f;"
                        "echo(g(3), object(o, k = 3).f(2), [1, 2, 3, 4].wx, [1, 2].xg);"),
              ElementsAre("8, 9, [4, 1], undef"));
  // In Liberation Sans, I runs from 189 to 380 and is 1409 high, in an em of 2048, and metrics are rounded outwards.
  EXPECT_THAT(
      echoes_of("m = textmetrics(\"I\", em = 2048); echo(norm(concat(m.position, m.size) - [189, 0, 191, 1409]) < 2);"),
      ElementsAre("true"));
}

TEST(Evaluation, LibraryIsFoundOnThePathAndReadAgainWhenItChanges) {
  os::set_environment("OPENSCADPATH",
                      (std::filesystem::path::preferred_separator == '/' ? "/nonexistent:" : "/nonexistent;") +
                          (scratch() / "libraries").string());
  scad::ProgramCache cache;
  const auto model = write_scratch("m.scad", "use <kit/a.scad>\necho(f());");
  write_scratch("libraries/kit/a.scad", "include <b.scad>\nfunction f() = k;");
  for (const std::string value : {"1", "2"}) {
    write_scratch("libraries/kit/b.scad", "k = " + value + ";");
    EXPECT_THAT(said_by(scad::evaluate(model, {}, cache), true), ElementsAre(value));
    EXPECT_EQ(cache.load(model, {}), cache.load(model, {}));
  }
  os::set_environment("OPENSCADPATH", std::nullopt);
}

TEST(Evaluation, LargeLibraryIsParsedAsFarAsItIsCalled) {
  write_scratch("large.scad", "/*" + std::string(20'000, ' ') + R"(*/
function text() = str(";}", /* ; */ "\";"); // ;
module choose(a) if (a) { echo("yes"); } else { echo("no"); }
module outer(s = "{") { module inner() { echo(s, k); } inner(); }
function broken() = 1 +;
k = 3;)");
  EXPECT_THAT(echoes_of("include <large.scad>\necho(text()); choose(false); outer();"),
              ElementsAre("\";}\";\"", "\"no\"", "\"{\", 3"));
  EXPECT_THAT(error_of([] { evaluated("use <large.scad>\necho(broken());"); }),
              HasSubstr("large.scad:5:24: expected a value"));
}

TEST(Evaluation, MutatedModelsRunOrNameThePlace) {
  const std::vector<std::string> scraps{"",   "(",     ")",     "[",    "]",     "{",    "}",    ",",
                                        ";",  "=",     "\"",    "-",    "$",     ":",    "!",    ".",
                                        "/*", "undef", "1 / 0", "let(", "each ", "for(", "\xFF", "children();"};
  Dice dice(5);
  int ran = 0;
  constexpr int kRounds = 500;
  for (const std::string name : {"values", "scopes", "calls"}) {
    const auto valid = read_file(KERF_SOURCE_DIR "/tests/openscad/language/" + name + ".scad");
    for (int round = 0; round < kRounds; ++round) {
      auto text = valid;
      text.replace(dice.below(static_cast<int>(text.size())), dice.below(4),
                   scraps[dice.below(static_cast<int>(scraps.size()))]);
      const auto error = error_of([&] {
        if (const auto fault = evaluated(text).error; !fault.empty()) throw Error(fault);
      });
      ran += error == "no error" ? 1 : 0;
      EXPECT_THAT(error, has_match("no error|m.scad:[0-9]+:[0-9]+: ")) << text;
    }
  }
  EXPECT_THAT(ran, testing::AllOf(testing::Gt(kRounds / 4), testing::Lt(2 * kRounds)));
}

TEST(Evaluation, ByteOfAStringThatIsNotUtf8IsNamedWithItsPlace) {
  EXPECT_THAT(said_by(evaluated("// T\xFCr\nlabel = \"\u00E9 T\xFCr\";\ntext(label);"), false),
              ElementsAre(HasSubstr("m.scad:2:14: the byte 0xFC is not UTF-8")));
}

TEST(Evaluation, LinkedFileFindsItsNeighborsBesideItsTargetAsInOpenscad) {
  namespace fs = std::filesystem;
  for (const std::string folder : {".", "one", "two"}) {
    write_scratch(folder + "/included.scad", fmt::format("included = \"{}\";", folder));
    write_scratch(folder + "/used.scad", fmt::format("function used() = \"{}\";", folder));
    write_scratch(folder + "/heights.dat", "");
    write_scratch(
        folder + "/part.scad",
        R"(include <included.scad> use <used.scad> module part() { echo(included, used()); surface("heights.dat"); })");
  }
  const auto point_link_at = [](const char* target) {
    fs::remove(scratch() / "link.scad");
    fs::create_symlink(target, scratch() / "link.scad");
  };
  const auto surface_folder = [](const scad::Evaluation& evaluation) {
    return fs::canonical(*evaluation.root.children.at(0).children.back().file()).parent_path();
  };
  point_link_at("one/part.scad");
  const auto used = evaluated("use <link.scad> part();");
  EXPECT_THAT(said_by(used, true), ElementsAre(R"("one", "one")"));
  EXPECT_EQ(surface_folder(used), fs::canonical(scratch() / "one"));

  scad::ProgramCache cache;
  const auto model = write_scratch("m.scad", "include <link.scad> part();");
  const auto included = scad::evaluate(model, {}, cache);
  EXPECT_THAT(said_by(included, true), ElementsAre(R"("one", "one")"));
  EXPECT_EQ(surface_folder(included), fs::canonical(scratch()));
  point_link_at("two/part.scad");
  EXPECT_THAT(said_by(scad::evaluate(model, {}, cache), true), ElementsAre(R"("two", "two")"));
}

TEST(Evaluation, SwitchToASnapshotNamesThePlaceThatDecidedIt) {
  write_scratch("new.scad", "module m()\n  cube(1,);");
  EXPECT_THAT(said_by(evaluated("use <new.scad> sphere(r = 1);"), false),
              ElementsAre(has_match("new.scad:2:9: .*comma.*snapshot")));
  EXPECT_THAT(said_by(evaluated("\nassert(version()[0] > 2022);"), false),
              ElementsAre(has_match("m.scad:2:1: .*assertion.*snapshot")));
  EXPECT_THAT(said_by(evaluated("cube(1,);", {.openscad_snapshot = true}), false), ElementsAre());
}

TEST(Evaluation, UnseededRandsKeepTheirNumbersWhileOtherValuesChange) {
  const std::string model = "n = 2; a = rands(0, 1, n); echo(a[0]); echo([for (i = [0:2]) rands(0, 9, 1)]);";
  const auto shown = echoes_of(model, {.rands_seed = 5});
  EXPECT_EQ(echoes_of("\nz = rands(3, 4, 1);" + model, {.definitions = {"n=7"}, .rands_seed = 5}), shown);
  EXPECT_EQ(echoes_of(model, {.definitions = {"$rands_seed=5"}, .rands_seed = 6}), shown);
  EXPECT_NE(echoes_of(model, {.rands_seed = 6}), shown);
  EXPECT_NE(echoes_of(model), echoes_of(model));
}

TEST(Evaluation, UnseededRandsAreUniformAndContinueASeededCall) {
  // A quarter of the pairs are both in the lower half. The standard deviation of that count is 39.
  const auto count = echoes_of("echo(len([for (i = [1:8000]) if (max(rands(2, 6, 2)) < 4) i]));", {.rands_seed = 1});
  EXPECT_NEAR(std::stod(count.at(0)), 2000, 160);
  // As OpenSCAD 2021.01 echoes it.
  EXPECT_THAT(echoes_of("a = rands(0, 1, 1, 5); echo(rands(0, 1, 1));"), ElementsAre("[0.831328]"));
}

}  // namespace
}  // namespace kerf::test
