#include "cli/openscad/arguments.hpp"

#include <fmt/ranges.h>

#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "cli/openscad/command.hpp"
#include "loading/loader.hpp"
#include "render/view.hpp"
#include "util/fail.hpp"
#include "util/spelling.hpp"

namespace kerf::cli::openscad {
namespace {

using Words = std::vector<std::string>;

constexpr auto kFormats = std::to_array<std::string_view>(
    {"stl", "binstl", "3mf", "amf", "obj", "off", "ply", "glb", "svg", "dxf", "png", "csg", "echo"});

/// Those of the snapshots that kerf always has, or that only choose how OpenSCAD computes the same result.
constexpr auto kFeatures = std::to_array<std::string_view>({"roof", "textmetrics", "import-function", "object-function",
                                                            "discretization-by-error", "predictible-output", "manifold",
                                                            "fast-csg", "vertex-object-renderers"});

/// What is read, but only settled once the whole line is known.
struct Pending {
  Words outputs, views, features, export_options;
  std::string format, render, preview;
  bool checks_parameters = true, checks_ranges = false;
};

std::optional<Size> parse_image_size(const std::string& text) {
  const auto parts = CLI::detail::split(text, ',');
  if (parts.size() != 2) return std::nullopt;
  const auto side = number_within(1, View::kLongestSide);
  const auto width = side(CLI::detail::trim_copy(parts[0])), height = side(CLI::detail::trim_copy(parts[1]));
  return width && height ? std::optional(Size{*width, *height}) : std::nullopt;
}

std::optional<Viewport> parse_camera(const std::string& text) {
  if (const auto numbers = parse_numbers<7>(text)) {
    const auto [x, y, z, about_x, about_y, about_z, distance] = *numbers;
    return Viewport{{x, y, z}, {about_x, about_y, about_z}, distance};
  }
  const auto numbers = parse_numbers<6>(text);
  if (!numbers) return std::nullopt;
  const auto [x, y, z, center_x, center_y, center_z] = *numbers;
  return viewport_from_eye({x, y, z}, {center_x, center_y, center_z});
}

CLI::Option* add_list(CLI::App& app, const std::string& name, auto& list, const std::string& help) {
  return app.add_option(name, list, help)->allow_extra_args(false)->take_all();
}

void add_model_flags(CLI::App& app, Arguments& arguments, Pending& pending) {
  app.add_option("FILE", arguments.file, "The model, or - for standard input")->required();
  add_list(app, "-o,--o", pending.outputs, fmt::format("{}; - for standard output", fmt::join(kFormats, " ")))
      ->required();
  app.add_option("--export-format", pending.format, "In place of the extension; asciistl too");
  add_list(app, "-D,--D", arguments.definitions, "NAME=VALUE, or a statement");
  app.add_option("-p,--p", arguments.presets_file, "A file of Customizer presets");
  app.add_option("-P,--P", arguments.preset, "The preset to apply");
  app.add_option("-d,--d", arguments.dependency_file, "Write the dependencies, for make");
  app.add_option("-m,--m", arguments.make_command, "Run this for each imported file that is missing");
  app.add_flag("-q,--quiet", arguments.is_quiet, "Print only errors");
  app.add_flag("--hardwarnings", arguments.has_hard_warnings, "Stop at the first warning");
  add_count(app, "--animate", arguments.frames, 1, "Write so many numbered frames, as $t goes from 0 to 1");
  app.add_option("--check-parameters", pending.checks_parameters)->group("");
  app.add_option("--check-parameter-ranges", pending.checks_ranges)->group("");
  // kerf has no such limit to raise.
  app.add_option("--csglimit")->group("");
}

void add_snapshot_flags(CLI::App& app, Arguments& arguments, Pending& pending) {
  app.add_flag("--snapshot", arguments.is_snapshot, "Follow OpenSCAD's snapshots, as each flag below does too");
  add_list(app, "--enable", pending.features, "An experimental feature")->delimiter(',');
  app.add_option("--backend", "Either gives the same solid")
      ->check(CLI::IsMember({"cgal", "manifold"}, CLI::ignore_case));
  add_list(app, "--summary", arguments.summary, "More to say of the result")
      ->check(CLI::IsMember({"all", "cache", "time", "camera", "geometry", "bounding-box", "area"}));
  app.add_option("--summary-file", arguments.summary_file, "Write that as JSON; - for standard output");
  add_list(app, "-O,--O", pending.export_options, "")->group("");
}

void add_picture_flags(CLI::App& app, Arguments& arguments, Pending& pending) {
  auto& framing = arguments.framing;
  auto& style = arguments.style;
  app.add_option("--render", pending.render, "Draw the result, with $preview false")->type_name("");
  app.add_option("--preview", pending.preview, "The default; =throwntogether draws the operands")->type_name("");
  add_parsed(app, "--imgsize", style.size, "WIDTH,HEIGHT", parse_image_size, "Default 512,512");
  add_parsed(app, "--camera", framing.camera, "x,y,z,rx,ry,rz,DISTANCE|ex,ey,ez,x,y,z", parse_camera,
             "The center, the rotation and the distance; or the eye and the center");
  app.add_flag("--viewall", framing.views_all, "Step back until all shows");
  app.add_flag("--autocenter", framing.centers, "With that, look at the model's center");
  add_choice(app, "--projection", framing.is_orthographic,
             {{"o", true}, {"ortho", true}, {"orthogonal", true}, {"p", false}, {"perspective", false}},
             "Default perspective");
  std::vector<std::pair<std::string, raster::ColorScheme>> schemes;
  schemes.reserve(raster::kColorSchemes.size());
  for (const auto& scheme : raster::kColorSchemes) schemes.emplace_back(scheme.name, scheme);
  add_choice(app, "--colorscheme", style.scheme, schemes, "Default Cornfield");
  add_list(app, "--view", pending.views, "axes and edges are drawn")
      ->delimiter(',')
      ->check(CLI::IsMember({"axes", "crosshairs", "edges", "scales", "wireframe"}));
}

/// Spells out a flag of which only the start is given, as OpenSCAD allows. Throws if there is no such flag.
std::string complete_flag(const std::string& word, const Words& flags) {
  const auto flag = word.substr(0, word.find('='));
  const auto completes = [&](const std::string& each) { return each.starts_with(flag); };
  if (std::ranges::count(flags, flag) > 0) return word;
  if (std::ranges::count_if(flags, completes) != 1) throw Error(unknown_name("option", flag, flags));
  return *std::ranges::find_if(flags, completes) + word.substr(flag.size());
}

/// `--render` and `--preview` may have a value, which may be empty or the next word. They leave here with one.
Words normalize_words(const CLI::App& app, const Words& words) {
  Words flags;
  for (const auto* option : app.get_options()) {
    for (const auto& name : option->get_lnames()) flags.push_back("--" + name);
  }
  const std::set<std::string> values{"", "true", "all", "cgal", "force", "opencsg", "throwntogether"};
  Words normal;
  for (size_t i = 0; i < words.size(); ++i) {
    auto word = words[i].starts_with("--") ? complete_flag(words[i], flags) : words[i];
    if (word == "--render" || word == "--preview")
      word += "=" + (i + 1 < words.size() && values.contains(words[i + 1]) ? words[++i] : "");
    normal.push_back(word == "--render=" || word == "--preview=" ? word + "true" : word);
  }
  return normal;
}

Output output_of(const std::filesystem::path& file, const std::string& chosen) {
  const auto extension = extension_of(file);
  auto format = !chosen.empty() ? chosen : extension.empty() ? "" : extension.substr(1);
  if (format == "asciistl") format = "stl";
  if (format.empty()) fail("{}: add an extension, or give --export-format", file.string());
  if (std::ranges::count(kFormats, format) == 0)
    fail("{}: kerf does not write \"{}\"; it writes {}", file.string(), format, fmt::join(kFormats, " "));
  return {file, format};
}

void name_unhonored(const Pending& pending, Arguments& arguments) {
  const auto name = [&](const std::string& flag, std::string_view why) {
    arguments.unhonored.push_back(fmt::format("{} has no effect: {}", flag, why));
  };
  for (const auto& view : pending.views) {
    if (view != "axes" && view != "edges") name("--view=" + view, "kerf draws only axes and edges");
  }
  for (const auto& feature : pending.features) {
    if (feature == "all" || feature == "lazy-union")
      name("lazy-union", "kerf always unites the top level");
    else if (std::ranges::none_of(kFeatures, [&](std::string_view known) { return feature.starts_with(known); }))
      name("--enable=" + feature, "kerf does not have that feature");
  }
  for (const auto& option : pending.export_options) name("-O " + option, "kerf's formats have no settings");
  if (!pending.checks_parameters) name("--check-parameters=false", "kerf always checks them");
  if (pending.checks_ranges) name("--check-parameter-ranges=true", "a size that is out of range gets a note");
  if (arguments.summary.contains("cache")) name("--summary cache", "kerf has no such cache");
  if (!arguments.presets_file.empty() && !arguments.preset) name("-p", "no -P names a preset");
}

void settle(const CLI::App& app, const Pending& pending, Arguments& arguments) {
  if (is_scene_file(arguments.file) && !is_openscad_file(arguments.file))
    fail("{}: this is no OpenSCAD model; use `kerf render` or `kerf export`", arguments.file.string());
  for (const auto& file : pending.outputs) arguments.outputs.push_back(output_of(file, pending.format));
  for (const char* flag : {"--enable", "--backend", "--summary", "--summary-file", "-O"})
    arguments.is_snapshot |= app.count(flag) > 0;
  auto& style = arguments.style;
  if (pending.preview == "throwntogether") style.drawing = raster::Drawing::thrown_together;
  if (pending.preview.empty() && !pending.render.empty()) style.drawing = raster::Drawing::render;
  style.has_axes = std::ranges::count(pending.views, "axes") > 0;
  style.has_edges = std::ranges::count(pending.views, "edges") > 0;
  name_unhonored(pending, arguments);
}

}  // namespace

bool names_output(const std::vector<std::string>& words) {
  return std::ranges::any_of(words, [](const std::string& word) {
    return word.starts_with("-o") || word == "--o" || word.starts_with("--o=");
  });
}

bool needs_no_window(const std::vector<std::string>& words) {
  const std::array<std::string, 5> questions{"-h", "--help", "-v", "--version", "--info"};
  return names_output(words) || std::ranges::find_first_of(words, questions) != words.end();
}

std::optional<Arguments> parse_arguments(const std::vector<std::string>& words) {
  // Scripts compare this line, so it has nothing else.
  constexpr auto kVersion = "OpenSCAD version 2021.01";
  Arguments arguments;
  Pending pending;
  CLI::App app("kerf, with OpenSCAD's command line", "openscad");
  app.allow_windows_style_options(false);
  app.option_defaults()->take_last();
  app.set_version_flag("-v,--version", kVersion, "Print the version of OpenSCAD that kerf follows");
  app.add_flag_callback(
      "--info", [] { throw CLI::Success(); }, "Print kerf's own version too");
  add_model_flags(app, arguments, pending);
  add_picture_flags(app, arguments, pending);
  add_snapshot_flags(app, arguments, pending);
  try {
    const auto normal = normalize_words(app, words);
    app.parse(std::vector(normal.rbegin(), normal.rend()));
    settle(app, pending, arguments);
    return arguments;
  } catch (const CLI::CallForVersion&) {
    print_to_stderr("{}\n", kVersion);
  } catch (const CLI::CallForHelp&) {
    print_to_stderr("{}", app.help());
  } catch (const CLI::Success&) {
    fmt::print("OpenSCAD Version: 2021.01\nThis is kerf " KERF_VERSION ", in OpenSCAD's place.\n");
  } catch (const CLI::ParseError& error) {
    throw Error(error.what());
  }
  return std::nullopt;
}

}  // namespace kerf::cli::openscad
