#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "kerf/kerf.hpp"
#include "viewer/viewer.hpp"

namespace kerf::cli {

struct ViewCommand {
  viewer::Options options;
  std::filesystem::path timeline;
  bool json = false;
};

struct RenderCommand {
  std::filesystem::path file;
  std::filesystem::path output;
  LoadOptions load;
  RenderOptions options;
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

// Each throws `Error`.
void run(const ViewCommand& command);
void run(const RenderCommand& command);
void run(const CastCommand& command);
void run(const PhotonCommand& command);
void run(const DevicesCommand& command);

}  // namespace kerf::cli
