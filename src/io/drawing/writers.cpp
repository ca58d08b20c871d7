#include "io/drawing/writers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace kerf::drawings {
namespace {

/// Prints lengths to a nanometer, or to seven digits of a smaller drawing. Some programs take no exponent.
class LengthPrinter {
 public:
  explicit LengthPrinter(const Bounds& bounds)
      : decimals_(static_cast<int>(std::clamp(7 - std::log10(max_component(bounds.size())), 6.0, 20.0))) {}

  std::string operator()(double length) const {
    auto text = fmt::format("{:.{}f}", length, decimals_);
    text.resize(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text == "-0" ? "0" : text;
  }

 private:
  int decimals_;
};

}  // namespace

std::string write_svg(const modeling::Region& region) {
  const auto bounds = modeling::bounds_of(region);
  const LengthPrinter print(bounds);
  auto text = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" version="1.1" width="{0}mm" height="{1}mm" viewBox="0 0 {0} {1}">
<path fill="none" fill-rule="evenodd" stroke="black" stroke-width="0.1" d="
)",
                          print(bounds.size().x), print(bounds.size().y));
  for (const auto& outline : region) {
    for (const auto& point : outline) {
      text += fmt::format("{} {},{}\n", &point == outline.data() ? 'M' : 'L', print(point.x - bounds.low.x),
                          print(bounds.high.y - point.y));
    }
    text += "z\n";
  }
  return text + "\"/>\n</svg>\n";
}

std::string write_dxf(const modeling::Region& region) {
  const auto bounds = modeling::bounds_of(region);
  const LengthPrinter print(bounds);
  std::string text;
  const auto add = [&](int code, std::string_view value) { text += fmt::format("{:3}\n{}\n", code, value); };
  const auto add_point = [&](int code, const glm::dvec2& point) {
    add(code, print(point.x));
    add(code + 10, print(point.y));
  };
  text += "  0\nSECTION\n  2\nHEADER\n  9\n$ACADVER\n  1\nAC1009\n";
  // Millimeters, and metric.
  text += "  9\n$INSUNITS\n 70\n4\n  9\n$MEASUREMENT\n 70\n1\n";
  add(9, "$EXTMIN");
  add_point(10, bounds.low);
  add(9, "$EXTMAX");
  add_point(10, bounds.high);
  text += "  0\nENDSEC\n  0\nSECTION\n  2\nENTITIES\n";
  for (const auto& outline : region) {
    for (size_t i = 0; i < outline.size(); ++i) {
      text += "  0\nLINE\n  8\n0\n";
      add_point(10, outline[i]);
      add_point(11, outline[(i + 1) % outline.size()]);
    }
  }
  return text + "  0\nENDSEC\n  0\nEOF\n";
}

}  // namespace kerf::drawings
