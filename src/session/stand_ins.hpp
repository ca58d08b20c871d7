#pragma once

#include <optional>

#include "device/program_store.hpp"
#include "render/programs.hpp"

namespace kerf {

/// Finds what can be drawn of a scene while a view's own programs are being built.
class StandIns {
 public:
  StandIns(ProgramStore& store, const std::vector<Device>& devices, const DeviceOptions& options, Features features);

  /// The view itself if its programs are built or have failed, or else the one that lacks the least of it.
  [[nodiscard]] std::optional<View> find_drawable(const View& view) const;

  /// The view that is compiled the soonest.
  static View simplest(const View& view);

  /// Those that trace it are first.
  [[nodiscard]] std::vector<ProgramSpec> programs_of(const View& view) const;
  /// What a move into glass or an edit may need later.
  [[nodiscard]] std::vector<ProgramSpec> spare_programs() const;

 private:
  ProgramStore& store_;
  const std::vector<Device>& devices_;
  std::vector<BuildConfig> builds_;
  Features features_;
};

}  // namespace kerf
