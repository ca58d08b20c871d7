#pragma once

#include <deque>
#include <functional>

#include "render/renderer.hpp"
#include "util/timing.hpp"

namespace kerf {

/// A bounded series of the latest measurements, oldest first.
template <class T>
class History {
 public:
  static constexpr size_t kLength = 240;

  void add(const T& value) {
    values_.push_back(value);
    if (values_.size() > kLength) values_.pop_front();
  }

  /// Of one field, over at most that many of the latest.
  template <class Field = std::identity>
  [[nodiscard]] double median(Field field = {}, size_t latest = kLength) const {
    std::vector<double> numbers(std::min(latest, values_.size()));
    std::ranges::transform(values_.end() - std::ssize(numbers), values_.end(), numbers.begin(), std::identity(), field);
    return kerf::median(numbers);
  }

  [[nodiscard]] const std::deque<T>& values() const { return values_; }

 private:
  std::deque<T> values_;
};

/// The device's times and the host's, in milliseconds.
struct FrameStats : FrameTimes {
  double host = 0;      ///< Waking the render thread, enqueueing, and waiting between commands.
  double blit = 0;      ///< Uploading the texture and presenting the window.
  double interval = 0;  ///< From the request for this frame to that for the next.
  double rays = 0;
  double samples = 0;  ///< Per pixel. A fast device adds several a frame to a view at rest.
};

struct EditStats {
  double to_picture_ms = 0;
  double rebuild_ms = 0;  ///< The part of that which reading and compiling the scene took.
  double uploaded_bytes = 0;
};

struct SessionStats {
  History<FrameStats> frames;
  History<EditStats> edits;
  History<double> model_rebuilds;  ///< In milliseconds, from a change to a model or its parameters to the built scene.
  int loads = 0;
  int kernel_reloads = 0;
  double last_load_ms = 0;      ///< From the start of the latest load to its first picture, OpenSCAD included.
  double first_picture_ms = 0;  ///< Measured from when the device was open.
};

}  // namespace kerf
