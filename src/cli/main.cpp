// The command line: the commands that draw and cast, and the exit status.
#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "cli/openscad/command.hpp"
#include "device/compiler_process.hpp"
#include "device/local_size.hpp"
#include "scad/file_names.hpp"
#include "util/os.hpp"
#include "util/signals.hpp"
#include "util/spelling.hpp"

namespace kerf::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadUsage = 2;

std::optional<Viewpoint> parse_viewpoint(const std::string& text) {
  const auto numbers = parse_numbers<6>(text);
  if (!numbers) return std::nullopt;
  const auto [ex, ey, ez, tx, ty, tz] = *numbers;
  return Viewpoint{{ex, ey, ez}, {tx, ty, tz}};
}

std::optional<Section> parse_section(const std::string& text) {
  if (const auto plane = parse_numbers<4>(text)) {
    const auto [x, y, z, offset] = *plane;
    return PlaneSection{{x, y, z}, offset};
  }
  const int axis = text.empty() ? -1 : std::tolower(static_cast<unsigned char>(text[0])) - 'x';
  if (axis < 0 || axis > 2) return std::nullopt;
  if (text.size() == 1) return AxisSection{axis};
  const auto at = text[1] == '=' ? parse_numbers<1>(text.substr(2)) : std::nullopt;
  return at ? std::optional<Section>(AxisSection{axis, at->front()}) : std::nullopt;
}

std::optional<FrameRange> parse_frames(const std::string& text) {
  const size_t colon = text.find(':');
  const auto first = number_within(0, kLargestCount)(text.substr(0, colon));
  const auto last = number_within(first.value_or(0), kLargestCount)(text.substr(colon + 1));
  return first && last ? std::optional(FrameRange{*first, *last}) : std::nullopt;
}

std::optional<int> parse_mask_size(const std::string& text) {
  const auto size = number_within(1, Look::kMaxMaskSize)(text);
  return size.value_or(0) % 2 == 1 ? size : std::nullopt;
}

void add_time(CLI::App& app, double& time) {
  add_parsed(app, "--time", time, "SECONDS", number_within(-1e9, 1e9), "The scene's clock (default 0)");
}

void add_picture_options(CLI::App& app, RenderOptions& options) {
  add_parsed(app, "--size", options.size, "WxH", parse_size,
             fmt::format("Default {}x{}", options.size.width, options.size.height));

  add_count(app, "--spp", options.samples, 1, "Samples a pixel");
  add_count(app, "--bounces", options.bounces, 0, "1 is direct light only (default: roulette alone ends paths)");
  add_parsed(app, "--seed", options.seed, "N", number_within(0U, ~0U), "The same seed gives the same picture");
  add_parsed(app, "--camera", options.viewpoint, "ex,ey,ez,tx,ty,tz", parse_viewpoint, "Eye and target");
  add_choice<std::optional<Side>>(app, "--view", options.side,
                                  {{"front", Side::front},
                                   {"back", Side::back},
                                   {"left", Side::left},
                                   {"right", Side::right},
                                   {"top", Side::top},
                                   {"bottom", Side::bottom},
                                   {"corner", Side::corner}},
                                  "Frame the scene from that side");
  add_parsed(app, "--section", options.section, "x|y|z[=AT]|nx,ny,nz,OFFSET", parse_section,
             "Cut it open towards the camera, or take away where n.p > OFFSET");
  app.add_flag("--orthographic", options.orthographic, "Parallel rays");
  add_parsed(app, "--aperture", options.aperture, "LENGTH", number_within(0.0, 1e9), "The lens's diameter");
  add_parsed(app, "--focus-distance", options.focus_distance, "LENGTH", number_within(1e-9, 1e9),
             "Default: the target's");
  app.add_option("--environment", options.environment, "One of the scene's environments")->type_name("NAME");
  add_choice(app, "--mask", options.look.mask,
             {{"none", Mask::none}, {"bloom", Mask::bloom}, {"blur", Mask::blur}, {"sharpen", Mask::sharpen}},
             "Default bloom");
  add_parsed(app, "--mask-size", options.look.mask_size, fmt::format("ODD<={}", Look::kMaxMaskSize), parse_mask_size,
             fmt::format("Pixels across (default {})", options.look.mask_size));
  add_parsed(app, "--exposure", options.look.exposure, "STOPS", number_within(-64.0F, 64.0F), "Brighter or darker");
  app.add_flag_callback(
      "--fixed-exposure", [&options] { options.look.auto_exposure = false; }, "No automatic exposure");
  add_choice(app, "--heat", options.heat, {{"steps", Heat::steps}, {"tests", Heat::tests}},
             "Show each pixel's BVH steps or primitive tests");
  add_time(app, options.time);
  add_device_options(app, options.device);
}

void add_view(CLI::App& parent) {
  auto [app, command] = add_command<ViewCommand>(parent, "view", "Open the window (the default command)");
  auto& options = command.options;
  app.add_option("FILE", options.file, std::string(kFileHelp) + "; with none, the showcase");
  add_load_options(app, options.session.load);
  add_mode(app, options.mode, "Default: preview for a scene; for a model, path whenever it stands still");
  add_picture_options(app, options.session.render);
  app.get_option("--size")->each([&options](const std::string& /*text*/) { options.keeps_size = false; });
  app.add_flag_function(
      "--denoise,!--no-denoise", [&options](std::int64_t votes) { options.denoise = votes > 0; },
      "In path mode; on by default, but for --exit-after");
  app.add_flag_function(
      "--edges,!--no-edges", [&options](std::int64_t votes) { options.edges = votes > 0; },
      "Draw creases and outlines; on by default for a model, but for --exit-after");
  add_choice(app, "--readback", options.readback,
             {{"pinned", viewer::Readback::pinned}, {"texture", viewer::Readback::texture}}, "Default pinned");
  app.add_option("--panel-scale", options.panel_scale, "Default: by the screen's density")->check(CLI::Range(0.5, 4.0));
  app.add_flag("--paused", options.paused, "Start with the scene's clock stopped");
  add_count(app, "--exit-after", options.frame_limit, 1,
            "Close after N frames or on converging, and print the timings");
  app.add_option("--screenshot", options.screenshot, "Save the window as it closes")->type_name("PNG");
  add_timeline(app, command.timeline);
  app.add_flag("--json", command.json, "Print the timings and the last view as JSON");
}

void add_render(CLI::App& parent) {
  auto [app, command] = add_command<RenderCommand>(parent, "render", "Render a picture, with no display");
  app.add_option("FILE", command.file, kFileHelp)->required();
  app.add_option("-o,--output", command.output,
                 ".png or .jpg as shown; .gif or .webp, animated; .exr or .pfm for linear radiance")
      ->required();
  add_load_options(app, command.load);
  add_mode(app, command.options.mode, "Default path");
  add_picture_options(app, command.options);
  app.add_flag("--denoise", command.options.denoise, "Filter the noise out of a path-traced picture");
  app.add_flag("--edges", command.options.edges, "Draw creases and outlines");
  app.add_flag("--transparent", command.options.transparent, "With alpha: the model and its shadow alone");
  app.add_flag("--guides", command.options.guides, "Add albedo, normal and depth layers to an .exr");
  auto& animation = command.animation;
  add_parsed(app, "--frames", animation.frames, "A:B", parse_frames,
             "For a .gif, a .webp, or numbered files with %04d or #### (default: one period)");
  add_parsed(app, "--fps", animation.frames_per_second, "N", number_within(1e-6, 1e6), "Frames a second (default 30)");
  app.add_flag("--turntable", animation.turntable, "Take the camera around its target");
  add_parsed(app, "--period", animation.period, "SECONDS", number_within(1e-6, 1e9),
             "Of that, and of OpenSCAD's $t (default 4)");
  add_timeline(app, command.timeline);
}

void add_cast(CLI::App& parent) {
  auto [app, command] = add_command<CastCommand>(parent, "cast", "Find the distance to the first surface along rays");
  app.add_option("FILE", command.file, kFileHelp)->required();
  app.add_option("--rays", command.rays, "8 float32 a ray: origin, tmin, unit direction, tmax")->required();
  app.add_option("-o,--output", command.output, "One float32 a ray; infinity for a miss")->required();
  add_load_options(app, command.load);
  add_count(app, "--repeat", command.options.repeats, 1, "Cast N times and report the median rate");
  app.add_flag("!--unsorted", command.options.sorts, "Trace scattered rays in their own order, as a frame meets them");
  add_time(app, command.options.time);
  add_device_options(app, command.options.device);
  app.add_flag("--json", command.json, "Print the report as JSON");
}

void add_pick(CLI::App& parent) {
  auto [app, command] = add_command<PickCommand>(parent, "pick", "Find the source of the first surface along a ray");
  app.add_option("FILE", command.file, kFileHelp)->required();
  add_parsed(app, "--from", command.from, "x,y,z", parse_numbers<3>, "Where the ray starts")->required();
  add_parsed(app, "--along", command.along, "x,y,z", parse_numbers<3>, "Its direction")->required();
  add_load_options(app, command.load);
  add_time(app, command.options.time);
  add_device_options(app, command.options.device);
  app.add_flag("--json", command.json, "Print the answer as JSON");
}

void add_check(CLI::App& parent) {
  auto [app, command] =
      add_command<CheckCommand>(parent, "check", "Measure a model, and find clashes, thin walls and overhangs");
  app.add_option("FILE", command.file, kFileHelp)->required();
  add_parsed(app, "--wall", command.options.wall, "LENGTH", number_within(0.0, 1e9),
             "The thinnest that a wall should be (default 0.8)");
  add_parsed(app, "--overhang", command.options.overhang, "DEGREES", number_within(0.0, 90.0),
             "The most that a face should lean from the vertical (default 45)");
  add_parsed(app, "--bridge", command.options.bridge, "LENGTH", number_within(0.0, 1e9),
             "The longest overhang that passes if it is held on both sides (default 10)");
  app.add_option("--parts", command.options.parts, "Modules: each call of one is a part")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->take_all()
      ->type_name("NAME,...");
  add_parsed(app, "--density", command.density, "G/CM3", number_within(0.0, 1e9),
             "Give the mass in grams, for lengths in millimeters");
  app.add_option("--fail-on", command.fail_on, "Exit with status 1 if there is any of these")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->take_all()
      ->check(CLI::IsMember({"clash", "wall", "overhang"}))
      ->type_name("LIST");
  add_load_options(app, command.load);
  add_device_options(*app.add_option_group(""), command.options.device);
  app.add_flag("--json", command.json, "Print the report as JSON");
}

void add_diff(CLI::App& parent) {
  auto [app, command] =
      add_command<DiffCommand>(parent, "diff", "Find what was added to a solid, and what was removed");
  app.add_option("OLD", command.old_file, kFileHelp)->required();
  app.add_option("NEW", command.new_file, "Another such file")->required();
  add_parsed(app, "--tolerance", command.tolerance, "LENGTH", number_within(1e-6, 1e9),
             "What is thinner is no change (default 0.01)");
  app.add_option("-o,--output", command.picture, "A picture, with what was added in green and what was removed in red");
  add_load_options(app, command.load);
  add_picture_options(app, command.options);
  app.add_flag("--json", command.json, "Print the changes as JSON");
}

void add_export(CLI::App& parent) {
  auto [app, command] = add_command<ExportCommand>(parent, "export", "Write the solid as a printable mesh");
  app.add_option("FILE", command.file, kFileHelp)->required();
  app.add_option("-o,--output", command.outputs,
                 ".stl .3mf .obj .off .ply or .glb; a 2D model's .svg or .dxf; or an OpenSCAD model's .csg or .echo; "
                 "may be repeated")
      ->required()
      ->allow_extra_args(false)
      ->take_all();
  app.add_option("--tolerance", command.tolerance,
                 "How far facets may be from a curved surface; 1/5,000 of the diagonal")
      ->type_name("LENGTH");
  add_load_options(app, command.load);
  app.add_flag("--json", command.json, "Print the triangles, volume and bodies as JSON");
}

void add_photons(CLI::App& parent) {
  auto [app, command] = add_command<PhotonCommand>(parent, "photons", "Follow a beam's photons through the scene");
  auto& options = command.options;
  app.add_option("FILE", command.file, kFileHelp)->required();
  add_parsed(app, "--from", options.from, "x,y,z", parse_numbers<3>, "Where the beam starts")->required();
  add_parsed(app, "--along", options.along, "x,y,z", parse_numbers<3>, "Its direction")->required();
  add_count(app, "--count", options.count, 1, "Photons (default 1e6)");
  add_parsed(app, "--seed", options.seed, "N", number_within(0U, ~0U), "The same seed gives the same photons");
  app.add_option("--fluence", command.fluence_file, "Write the fluence on a grid")->type_name("NPY");
  app.add_option("--slice", command.slice_file, "Draw the layer of it that the beam runs in")->type_name("PNG");
  add_count(app, "--grid", command.grid.voxels, 1, "Voxels along the longest side (default 64)",
            FluenceOptions::kMostVoxels);
  add_parsed(app, "--grid-box", command.grid.box, "x,y,z,x,y,z", parse_numbers<6>,
             "Its corners (default: the scene's bounds)");
  add_load_options(app, command.load);
  add_time(app, options.time);
  add_device_options(app, options.device);
  app.add_flag("--json", command.json, "Print the report as JSON");
}

void add_devices(CLI::App& parent) {
  auto [app, command] = add_command<DevicesCommand>(parent, "devices", "List the OpenCL devices");
  app.add_flag("--json", command.json, "Print them as JSON");
}

/// `kerf FILE` means `kerf view FILE`, but a bare word that is no file is a misspelled command.
void supply_default_command(const CLI::App& app, std::vector<std::string>& words) {
  std::vector<std::string> names;
  for (const auto* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const std::string first = words.empty() ? "" : words.front();
  if (first == "-h" || first == "--help" || first == "--version" || std::ranges::count(names, first) > 0) return;
  if (!first.empty() && first.find_first_of("-./") == std::string::npos) {
    throw CLI::ValidationError(unknown_name("command", first, names));
  }
  words.insert(words.begin(), "view");
}

/// CLI11 would list all that is left over, backwards.
std::string name_unexpected(const CLI::App& app) {
  const auto word = app.remaining(true).front();
  const auto* command = app.get_subcommands().at(0);
  if (!word.starts_with('-')) return fmt::format("unexpected \"{}\"", word);
  const auto flag = word.substr(0, word.find('='));
  if (command->get_name() == "view" && app.get_subcommand("render")->get_option_no_throw(flag) != nullptr)
    return fmt::format("{} is an option of `kerf render`", flag);
  std::vector<std::string> names;
  for (const auto* option : command->get_options()) {
    for (const auto& name : option->get_lnames()) names.push_back("--" + name);
  }
  return unknown_name("option", flag, names);
}

/// It is OpenSCAD's under that program's name, or if it has an `-o` and starts with a flag or a model.
bool is_openscad_line(const std::filesystem::path& program, const std::vector<std::string>& words) {
  if (CLI::detail::to_lower(program.filename().string()).starts_with("openscad"))
    return openscad::needs_no_window(words);
  if (!openscad::names_output(words)) return false;
  const auto& first = words.front();
  return first.starts_with('-') || is_openscad_file(first);
}

int run_command_line(const std::filesystem::path& program, std::vector<std::string> words) {
  if (words.size() == 4 && words[0] == kCompileForParent) {
    fmt::print("{}", compile_for_parent(words[1], words[2], words[3]));
    return 0;
  }
  if (is_openscad_line(program, words)) {
    clean_up_on_signals(false);
    return openscad::run_command(words);
  }
  CLI::App app("kerf: a real-time OpenCL ray tracer for CSG solids and meshes", "kerf");
  app.set_version_flag("--version", "kerf " KERF_VERSION);
  app.footer("kerf -o OUT [OpenSCAD's flags] FILE.scad does what openscad does; `kerf -o OUT --help` lists them.");
  app.allow_windows_style_options(false);
  app.require_subcommand(1);
  app.option_defaults()->take_last();
  for (const auto add : {add_view, add_render, add_check, add_diff, add_cast, add_pick, add_export, add_photons,
                         add_devices, add_lab_commands})
    add(app);
  add_command<SchemaCommand>(app, "schema", "Print the JSON Schema of the scene format");
  for (auto* command : app.get_subcommands({})) {
    command->footer("");
    add_console_flags(*command);
    refuse_lossy_repeats(*command);
  }
  try {
    supply_default_command(app, words);
    if (words.front() == "view") set_compiler_program(os::own_program());
    clean_up_on_signals(words.front() == "view");
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ExtrasError&) {
    app.exit(CLI::ValidationError(name_unexpected(app)));
    return kBadUsage;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  return 0;
}

}  // namespace
}  // namespace kerf::cli

int main(int argc, char** argv) {
  try {
    kerf::os::prepare_standard_streams();
    const int status = kerf::cli::run_command_line(argv[0], {argv + 1, argv + argc});
    kerf::cli::finish_output();
    return status;
  } catch (const std::bad_alloc&) {
    std::fputs("kerf: error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    kerf::cli::print_error(error.what());
  }
  return kerf::cli::kFailed;
}
