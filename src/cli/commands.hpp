#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "analysis/diff.hpp"
#include "kerf/kerf.hpp"
#include "viewer/viewer.hpp"

namespace kerf::cli {

struct ViewCommand {
  viewer::Options options;
  std::filesystem::path timeline;
  bool json = false;
};

struct FrameRange {
  int first = 0, last = 0;
};

struct Animation {
  std::optional<FrameRange> frames;
  double frames_per_second = 30;
  double period = 4;  ///< Seconds for a turn of the turntable, and for `$t` to go from 0 to 1.
  bool turntable = false;
};

struct RenderCommand {
  std::filesystem::path file;
  std::filesystem::path output;
  LoadOptions load;
  RenderOptions options;
  Animation animation;
  std::filesystem::path timeline;
};

struct CastCommand {
  std::filesystem::path file;
  std::filesystem::path rays;
  std::filesystem::path output;
  LoadOptions load;
  CastOptions options;
  bool json = false;
};

struct PickCommand {
  std::filesystem::path file;
  std::array<double, 3> from{}, along{};
  LoadOptions load;
  CastOptions options;
  bool json = false;
};

struct CheckCommand {
  std::filesystem::path file;
  LoadOptions load;
  CheckOptions options;
  std::optional<double> density;
  std::vector<std::string> fail_on;
  bool json = false;
};

struct DiffCommand {
  std::filesystem::path old_file, new_file;
  std::filesystem::path picture;
  LoadOptions load;
  RenderOptions options{.mode = Mode::preview, .samples = 16};
  double tolerance = kDiffTolerance;
  bool json = false;
};

struct ExportCommand {
  std::filesystem::path file;
  std::vector<std::filesystem::path> outputs;
  LoadOptions load;
  std::optional<double> tolerance;
  bool json = false;
};

struct PhotonCommand {
  std::filesystem::path file;
  std::filesystem::path fluence_file;
  std::filesystem::path slice_file;
  LoadOptions load;
  PhotonOptions options;
  FluenceOptions grid;
  bool json = false;
};

struct DevicesCommand {
  bool json = false;
};

struct SchemaCommand {};

// Each throws `Error`.
void run(const ViewCommand& command);
void run(const RenderCommand& command);
void render_frames(const RenderCommand& command);
void run(const CastCommand& command);
void run(const PickCommand& command);
void run(const CheckCommand& command);
void run(const DiffCommand& command);
void run(const ExportCommand& command);
void run(const PhotonCommand& command);
void run(const DevicesCommand& command);
void run(const SchemaCommand& command);

}  // namespace kerf::cli
