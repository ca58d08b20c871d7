#include "cli/openscad/command.hpp"

#include <fstream>
#include <iostream>

#include "cli/console.hpp"
#include "cli/openscad/arguments.hpp"
#include "cli/openscad/log.hpp"
#include "cli/openscad/make.hpp"
#include "cli/openscad/preview.hpp"
#include "cli/openscad/summary.hpp"
#include "cli/outputs.hpp"
#include "exporting/outline_export.hpp"
#include "exporting/solid_export.hpp"
#include "io/image/png.hpp"
#include "scad/csg_writer.hpp"
#include "scad/file_names.hpp"
#include "scad/parser.hpp"
#include "scad/random_numbers.hpp"
#include "scad_geometry/cache.hpp"
#include "scad_geometry/model.hpp"
#include "scad_geometry/presets.hpp"
#include "scene/limits.hpp"
#include "scene/tree.hpp"
#include "util/fail.hpp"
#include "util/os.hpp"

namespace kerf::cli::openscad {
namespace fs = std::filesystem;
namespace {

/// Why there is no output, in the words that scripts look for.
struct Verdict : Error {
  using Error::Error;
};

constexpr auto kEmptyVerdict = "Current top level object is empty.";
constexpr auto kNot2dVerdict = "Current top level object is not a 2D object.";
constexpr auto kNot3dVerdict = "Current top level object is not a 3D object.";

void write_output(const fs::path& file, std::string_view bytes) {
  if (file != kStandardStream) return write_file(file, bytes);
  std::fwrite(bytes.data(), 1, bytes.size(), stdout);
}

std::string read_stream(std::istream&& stream) {
  std::string text;
  for (std::array<char, 1 << 16> block{}; stream;) {
    text.append(block.data(), stream.read(block.data(), block.size()).gcount());
    if (text.size() > limits::kSceneFileBytes) fail("the model has more than {} MiB", limits::kSceneFileBytes >> 20);
  }
  return text;
}

/// OpenSCAD appends each `-D` to the model, so it may be any statement.
bool is_statement(const std::string& definition) try {
  const auto program = scad::parse_alone({"", definition + "\n;"}, scad::Dialect::scad);
  return !program.top.statements.empty() || program.top.declarations->assignments.empty();
} catch (const Error&) {
  return false;
}

/// What all the evaluations of one command share.
class Source {
 public:
  explicit Source(const Arguments& arguments) : file(arguments.file), make_command_(arguments.make_command) {
    std::vector<fs::path> written{arguments.dependency_file, arguments.summary_file};
    for (const auto& output : arguments.outputs) written.push_back(output.file);
    std::erase(written, kStandardStream);
    outputs_.emplace(written);
    options.openscad_snapshot = arguments.is_snapshot;
    options.is_only_exported = true;
    options.rands_seed = scad::draw_rands_seed();
    options.on_file = [this](const fs::path& input) { note_input(input); };
    read_text(arguments.definitions);
    if (arguments.preset) apply_preset(arguments);
  }
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  /// Has `-m` make those that are missing.
  void prepare_imports(const scad::Element& root) {
    std::set<fs::path> imports;
    collect_imports(root, imports);
    for (const auto& import : imports) {
      if (!fs::exists(import) && !inputs_.contains(normalize(import))) make_file(make_command_, normalize(import));
      inputs_.insert(normalize(import));
    }
  }

  /// As in OpenSCAD, the model is as it was named, and the others are absolute.
  [[nodiscard]] std::vector<fs::path> dependencies() const {
    std::vector<fs::path> files(inputs_.begin(), inputs_.end());
    if (std::erase(files, normalize(file)) > 0) files.push_back(file);
    return files;
  }

  fs::path file;
  LoadOptions options;
  scad::Cache cache;

 private:
  static fs::path normalize(const fs::path& path) {
    return os::canonical(os::absolute(path).parent_path()) / path.filename();
  }

  void note_input(const fs::path& input) {
    if (std::error_code ignored; !fs::is_regular_file(input, ignored) || !seen_.insert(input).second) return;
    outputs_->protect(input);
    inputs_.insert(normalize(input));
  }

  void read_text(const std::vector<std::string>& definitions) {
    std::string statements;
    for (const auto& each : definitions) {
      if (is_statement(each))
        statements += "\n" + each + "\n;";
      else
        options.definitions.push_back(each);
    }
    if (file == kStandardStream || os::is_stream(file)) {
      const auto text = file == kStandardStream ? read_stream(std::move(std::cin)) : read_stream(std::ifstream(file));
      return cache.programs.substitute(file = "<stdin>", text + statements);
    }
    if (!fs::is_regular_file(file)) throw Verdict(fmt::format("Can't open input file '{}'!", file.string()));
    if (!statements.empty()) cache.programs.substitute(file, read_file(file, limits::kSceneFileBytes) + statements);
  }

  void apply_preset(const Arguments& arguments) {
    const auto presets = arguments.presets_file.empty() ? scad::presets_file_of(file) : arguments.presets_file;
    note_input(presets);
    const auto preset = scad::read_preset(file, presets, *arguments.preset);
    for (const auto& warning : preset.warnings) Log(true, false).add_note(warning);
    preset.apply(options);
  }

  std::string make_command_;
  std::optional<Outputs> outputs_;
  std::set<fs::path> seen_, inputs_;
};

/// One evaluation of the model, and the outputs that are made of it.
class Job {
 public:
  Job(const Arguments& arguments, Source& source, std::vector<Output> outputs, bool is_preview)
      : arguments_(arguments),
        source_(source),
        outputs_(std::move(outputs)),
        is_preview_(is_preview),
        log_(std::ranges::any_of(outputs_, [](const Output& each) { return each.format != "echo"; }),
             arguments.has_hard_warnings) {}

  /// Returns whether it has succeeded. As in OpenSCAD, a failed evaluation is an empty model.
  bool run(double time) {
    const bool is_evaluated = attempt([&] { evaluate(time); });
    write_all([](const Output& each) { return each.format == "echo"; });
    return is_evaluated && attempt([&] {
             // Geometry changes the tree.
             write_all([](const Output& each) { return each.format == "csg"; });
             write_all([](const Output& each) { return each.format == "png" || each.is_geometry(); });
             write_summary();
           });
  }

 private:
  /// `--hardwarnings` has met a warning, which is in the log.
  struct Stopped : Error {
    Stopped() : Error("stopped at a warning") {}
  };

  bool attempt(const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const Verdict& verdict) {
      log_.add_verdict(verdict.what());
    } catch (const Error& error) {
      log_.add_error(error.what());
    }
    return false;
  }

  void report(const scad::Diagnostic& diagnostic) {
    log_.add(diagnostic);
    if (log_.has_stopped()) throw Stopped();
  }

  void evaluate(double time) {
    scad::ProgramState state{is_preview_, time};
    // In 2021.01 a model does not see the command line's camera.
    if (const auto view = arguments_.framing.camera.value_or(Viewport()); arguments_.is_snapshot)
      state.viewport = {view.rotation, view.target, view.distance, view.fov};
    evaluation_ = scad::evaluate(source_.file, source_.options, source_.cache.programs, state);
    for (const auto& message : evaluation_.messages) report(message);
    if (!evaluation_.error.empty()) log_.add_error(evaluation_.error);
    if (const auto& framing = arguments_.framing; framing.views_all && framing.yields_to(evaluation_.viewport))
      log_.add_note("--viewall has no effect: the model sets the view, with $vpr, $vpt, $vpd or $vpf");
    source_.prepare_imports(evaluation_.root);
    dimension_ = evaluation_.root.dimension;
  }

  void write_all(bool (*is_chosen)(const Output&)) {
    for (const auto& output : outputs_) {
      if (is_chosen(output)) write_output(output.file, make_bytes(output.format));
    }
  }

  std::string make_bytes(const std::string& format) {
    if (format == "echo") return log_.text();
    if (format == "csg") return scad::to_csg(evaluation_.root.children, evaluation_.is_rounded);
    if (format == "png") return draw();
    scene();
    return format == "svg" || format == "dxf" ? write_2d(format) : write_3d(format);
  }

  std::string write_2d(const std::string& format) try {
    if (dimension_ != 2) throw Verdict(dimension_ == 0 ? kEmptyVerdict : kNot2dVerdict);
    return write_outlines(outlines(), "." + format);
  } catch (const NothingToExport&) {
    throw Verdict(kNot2dVerdict);
  }

  std::string write_3d(const std::string& format) try {
    if (dimension_ != 3) throw Verdict(dimension_ == 0 ? kEmptyVerdict : kNot3dVerdict);
    if (format == "stl") return meshes::write_ascii_stl(solid().mesh());
    if (format == "amf") return meshes::write_amf(solid().mesh());
    return solid().write(format == "binstl" ? ".stl" : "." + format);
  } catch (const NothingToExport&) {
    throw Verdict(kEmptyVerdict);
  }

  const Scene& scene() {
    if (scene_) return *scene_;
    auto options = source_.options;
    options.shows_modifiers = is_preview_;
    if (is_preview_) thicken_2d_shapes(evaluation_.root);
    Scene scene{.kind = Scene::Kind::z_up_model};
    source_.cache.geometry.begin_load();
    scene.root.children = {scad::build_model(evaluation_, options, source_.cache, scene,
                                             [this](const scad::Diagnostic& each) { report(each); })};
    for (const auto& warning : scene.warnings) log_.add_note(warning.text);
    return scene_.emplace(std::move(scene));
  }

  SolidExport& solid() { return solid_ ? *solid_ : solid_.emplace(scene(), request_); }
  const modeling::Region& outlines() {
    return outlines_ ? *outlines_ : outlines_.emplace(outlines_to_export(scene(), request_));
  }

  std::string draw() {
    auto model = scene().root.children.at(0);
    if (!is_preview_ && !evaluation_.rules->keeps_colors_in_render) model = without_materials(model);
    const auto list = raster::make_display_list(model, arguments_.style.drawing);
    bounds_ = list.bounds;
    const auto camera = camera_of(viewport(), arguments_.framing.is_orthographic);
    const auto picture = raster::draw_flat_picture(list, scene().materials, camera, arguments_.style);
    return encode_png(picture.pixels, picture.size);
  }

  [[nodiscard]] Viewport viewport() const { return choose_viewport(arguments_.framing, evaluation_.viewport, bounds_); }

  std::optional<GeometrySummary> measure_geometry() try {
    if (!scene_ || is_preview_ || dimension_ == 0) return std::nullopt;
    return dimension_ == 3 ? summarize(solid().mesh()) : summarize(outlines());
  } catch (const NothingToExport&) {
    return std::nullopt;
  }

  void write_summary() {
    const auto& topics = arguments_.summary;
    if (topics.empty() && std::ranges::none_of(outputs_, &Output::is_geometry)) return;
    Summary summary{.geometry = measure_geometry()};
    if (summary.geometry) bounds_ = summary.geometry->bounds;
    summary.camera = viewport();
    summary.milliseconds = stopwatch_.milliseconds();
    if (arguments_.summary_file.empty()) return print_to_stderr("{}", write_summary_text(summary, topics));
    write_output(arguments_.summary_file, write_summary_json(summary, topics));
  }

  const Arguments& arguments_;
  Source& source_;
  std::vector<Output> outputs_;
  bool is_preview_;
  Log log_;
  Stopwatch stopwatch_;
  scad::Evaluation evaluation_;
  int dimension_ = 0;
  std::optional<Scene> scene_;
  ExportRequest request_{.file = source_.file, .on_message = [this](const Message& each) { log_.add_note(each.text); }};
  std::optional<SolidExport> solid_;
  std::optional<modeling::Region> outlines_;
  Bounds bounds_;
};

/// Those for which `$preview` has that value, with the frame's number in their names.
std::vector<Output> select_outputs(const Arguments& arguments, bool is_preview, int frame) {
  std::vector<Output> outputs;
  for (auto output : arguments.outputs) {
    if (is_preview == (output.is_geometry() || arguments.style.drawing == raster::Drawing::render)) continue;
    auto& file = output.file;
    if (arguments.frames && file != kStandardStream)
      file.replace_filename(fmt::format("{}{:05}{}", file.stem().string(), frame, file.extension().string()));
    if (file != kStandardStream) require_writable(file);
    outputs.push_back(output);
  }
  return outputs;
}

bool run_jobs(const Arguments& arguments) {
  for (const auto& sentence : arguments.unhonored) Log(true, false).add_note(sentence);
  Source source(arguments);
  std::vector<fs::path> written;
  const int frames = arguments.frames.value_or(1);
  for (int frame = 0; frame < frames; ++frame) {
    for (const bool is_preview : {false, true}) {
      const auto outputs = select_outputs(arguments, is_preview, frame);
      if (!outputs.empty() && !Job(arguments, source, outputs, is_preview).run(1.0 * frame / frames)) return false;
      for (const auto& output : outputs) written.push_back(output.file);
    }
  }
  if (!arguments.dependency_file.empty())
    write_output(arguments.dependency_file, write_rule(written, source.dependencies()));
  return true;
}

}  // namespace

int run_command(const std::vector<std::string>& words) {
  try {
    const auto arguments = parse_arguments(words);
    if (!arguments) return 0;
    if (arguments->is_quiet) silence_all_but_errors();
    return run_jobs(*arguments) ? 0 : 1;
  } catch (const Verdict& verdict) {
    Log(true, false).add_verdict(verdict.what());
  } catch (const Error& error) {
    Log(true, false).add_error(error.what());
  }
  return 1;
}

}  // namespace kerf::cli::openscad
