#include "session/history.hpp"

#include "util/timing.hpp"

namespace kerf::viewer {

void History::add(const FrameTimes& times) {
  frames_.push_back(times);
  if (frames_.size() > kLength) frames_.pop_front();
}

FrameTimes History::medians(size_t latest) const {
  using T = FrameTimes;
  FrameTimes result;
  std::vector<double> values(std::min(latest, frames_.size()));
  for (const auto field : {&T::transform_primitives, &T::trace, &T::denoise, &T::post_process, &T::kernels,
                           &T::readback, &T::host, &T::blit, &T::interval, &T::rays, &T::samples}) {
    std::ranges::transform(frames_.end() - std::ssize(values), frames_.end(), values.begin(), field);
    result.*field = median(values);
  }
  return result;
}

}  // namespace kerf::viewer
