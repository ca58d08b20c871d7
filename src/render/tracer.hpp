#pragma once

#include <map>

#include "device/cost_estimate.hpp"
#include "device/program_store.hpp"
#include "render/device_scene.hpp"
#include "render/film.hpp"
#include "render/picker.hpp"
#include "render/programs.hpp"
#include "render/tiles.hpp"
#include "render/tuning.hpp"
#include "render/wavefront.hpp"

namespace kerf {

/// Adds samples to a band of a picture, on one device. Its commands run in order.
class Tracer {
 public:
  Tracer(const Device& device, const CompiledScene& compiled, Tuning tuning, QueueOrder order, ProgramStore& programs);

  /// Kernels are compiled again only if the scene uses something that none before it did.
  /// Returns the bytes uploaded.
  size_t set_scene(const CompiledScene& compiled);
  void set_tuning(const Tuning& tuning);

  [[nodiscard]] bool is_ready_for(const View& view) const { return kernels_.contains(variant_of(view)); }
  [[nodiscard]] ProgramSpec spec_for(const View& view) const {
    return tracing_program(device_, tuning_.build, features_, view);
  }
  /// Compiles the kernel if necessary.
  const Program& program_for(const View& view) { return kernels_for(view).program; }

  /// Animates the scene to the view's time, and allocates the film.
  Event begin(const View& view);
  void set_band(RowRange band);

  /// The number of launches into which a sample must be split to keep each short, from the latest timings.
  [[nodiscard]] int parts_needed() const;
  void note_sample_time(double milliseconds);
  void forget_sample_times();

  /// Traces one of the parts into which that sample of the band is split.
  Events trace(int sample, std::uint32_t seed_offset, size_t part, size_t parts);
  /// Ends a batch of samples: counts its rays, and puts the costliest tiles first.
  Event rank_tiles();

  /// Copies a band of the film from another device. Waits for that one, and returns its command and then this one's.
  Events copy_rows_from(Tracer& other, RowRange band);

  /// The distance to the first hit in the scene as it was last drawn, or infinity.
  float distance_along(const glm::dvec3& origin, const glm::dvec3& direction);

  /// `rays` is valid once this event completes.
  Event read_rays(const Events& after);
  [[nodiscard]] std::uint64_t rays() const;

  /// Drains the queue after a failure or a cancellation.
  void discard();

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }
  /// Of all its scenes so far.
  [[nodiscard]] Features features() const { return features_; }
  [[nodiscard]] const DeviceScene& scene() const { return scene_; }
  [[nodiscard]] const Film& film() const { return film_; }
  [[nodiscard]] const Event& latest() const { return latest_; }
  Queue& queue() { return queue_; }

 private:
  struct Kernels {
    Program program;
    Kernel transform_primitives = program.kernel("transform_primitives");
    Kernel trace = program.kernel("trace");
    Kernel rank_tiles = program.kernel("rank_tiles");
    std::optional<Kernel> trace_guides;
    std::optional<Wavefront::Kernels> wavefront;
    CostEstimate pixel_cost{0};
  };
  /// The kernel's variant: the mode, and whether it is a heat map, counts lanes, writes first-hit AOVs, is transparent
  /// and is general.
  using Variant = std::tuple<Mode, bool, bool, bool, bool, bool>;

  static Variant variant_of(const View& view) {
    return {view.mode,           view.heat != Heat::none, view.counts_lanes,
            view.keeps_guides(), view.has_alpha(),        view.is_general};
  }
  Kernels& kernels_for(const View& view);
  Picker picker() { return {programs_, features_, scene_, queue_, latest_}; }
  /// Records the event as the latest command, unless it is null.
  Event then(Event event);

  Device device_;
  ProgramStore& programs_;
  Tuning tuning_;
  DeviceScene scene_;
  Features features_;
  std::map<Variant, Kernels> kernels_;

  View view_;
  glm::uvec4 volumes_{0};
  Film film_;
  Tiles tiles_;
  Wavefront wavefront_;
  Buffer<std::uint64_t> rays_;
  PinnedMemory rays_reading_;
  std::optional<PinnedMemory> outgoing_;
  Event latest_;

  /// Declared last, so that it finishes before anything that it uses is released.
  Queue queue_;
};

}  // namespace kerf
