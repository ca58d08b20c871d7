// The built-in functions of numbers and vectors.
#include <cfloat>
#include <cmath>

#include "scad/builtins.hpp"
#include "scad/operators.hpp"
#include "scene/degrees.hpp"

namespace kerf::scad {
namespace {

template <auto kFunction>
Value of_number(const Arguments& given) {
  return given.are_numbers(1, 1) ? Value(kFunction(given[0].number())) : Value();
}

template <auto kFunction>
Value of_two_numbers(const Arguments& given) {
  return given.are_numbers(2, 2) ? Value(kFunction(given[0].number(), given[1].number())) : Value();
}

double sign(double x) { return x < 0 ? -1 : x > 0 ? 1 : 0; }

Value logarithm(const Arguments& given) {
  if (!given.are_numbers(1, 2)) return {};
  return std::log(given.values.back().number()) / std::log(given.size() == 2 ? given[0].number() : 10);
}

/// Of the arguments, or of the items of a lone list, where what is no number is passed over.
template <class Better>
Value extreme(const Arguments& given) {
  const bool is_of_list = given.size() == 1 && !given[0].items().empty();
  if (!is_of_list && !given.are_numbers(1, SIZE_MAX)) return {};
  const auto items = is_of_list ? given[0].items() : given.values;
  const Value* best = items.data();
  for (const auto& item : items) {
    if (const auto order = order_of(item, *best); order && Better()(*order)) best = &item;
  }
  return *best;
}

Value norm(const Arguments& given) {
  if (!given.has(1, 1) || !given[0].is_list()) return {};
  double sum = 0;
  for (const auto& item : given[0].items()) {
    if (!item.is_number()) return given.warn("expected a list of numbers");
    sum += item.number() * item.number();
  }
  return std::sqrt(sum);
}

Value cross(const Arguments& given) {
  if (!given.has(2, 2)) return {};
  if (const auto a = given[0].items(), b = given[1].items(); a.size() == 2 && b.size() == 2)
    return a[0].number_or(0) * b[1].number_or(0) - a[1].number_or(0) * b[0].number_or(0);
  const auto a = given[0].vector<3>();
  const auto b = given[1].vector<3>();
  const auto is_finite = [](const glm::dvec3& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
  };
  if (!a || !b || !is_finite(*a) || !is_finite(*b)) return given.warn("expected two lists of 2 or of 3 finite numbers");
  return Value::list(glm::cross(*a, *b));
}

/// The number modulo the Mersenne prime 2^31 - 1, as Python hashes a float.
std::uint32_t seed_of(double number) {
  constexpr std::uint64_t kPrime = (1U << 31) - 1;
  constexpr std::uint32_t kInfinity = 314159;
  if (std::isnan(number)) return 0;
  int exponent = 0;
  const auto mantissa =
      std::isinf(number) ? 0 : static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(number), &exponent), 53));
  const auto residue =
      std::isinf(number) ? kInfinity
                         : static_cast<std::uint32_t>((mantissa % kPrime << ((exponent - 53) % 31 + 31) % 31) % kPrime);
  return number < 0 ? -residue : residue;
}

Value rands(const Arguments& given) {
  if (!given.are_numbers(3, 4)) return {};
  const auto finite_or = [&](size_t i, double fallback) {
    if (!std::isfinite(given[i].number()))
      given.warn("argument {} is not finite; {:g} takes its place", i + 1, fallback);
    return std::isfinite(given[i].number()) ? given[i].number() : fallback;
  };
  const auto bounds = std::minmax({finite_or(0, -DBL_MAX / 2), finite_or(1, DBL_MAX / 2)});
  const double count = std::abs(finite_or(2, 1));
  require_memory(count * sizeof(Value));
  auto& random = given.environment.random;
  if (given.size() == 4) random.seed(seed_of(given[3].number()));
  given.environment.result.reads_rands_seed |= !random.is_seeded();
  random.begin_call(given.written);
  return Value::list(static_cast<size_t>(count),
                     [&](size_t /*i*/) { return random.draw(bounds.first, bounds.second); });
}

/// Interpolates between the nearest keys on either side. The table need not be sorted.
Value lookup(const Arguments& given) {
  if (!given.has(2, 2)) return {};
  const double key = given[0].number_or(NAN);
  if (!std::isfinite(key)) return given.warn("expected a finite number to look up");
  const auto table = given[1].items();
  const auto first = table.empty() ? std::nullopt : table[0].vector<2>();
  if (!first) return {};
  glm::dvec2 low = *first;
  glm::dvec2 high = *first;
  for (const auto& entry : table) {
    const auto pair = entry.vector<2>();
    if (pair && pair->x <= key && (pair->x > low.x || low.x > key)) low = *pair;
    if (pair && pair->x >= key && (pair->x < high.x || high.x < key)) high = *pair;
  }
  if (key <= low.x || key >= high.x) return key <= low.x ? high.y : low.y;
  const double share = (key - low.x) / (high.x - low.x);
  return high.y * share + low.y * (1 - share);
}

}  // namespace

const BuiltinTable<BuiltinFunction>& math_functions() {
  using namespace modeling;
  static const BuiltinTable<BuiltinFunction> table{
      {"abs", of_number<[](double x) { return std::abs(x); }>},
      {"sign", of_number<sign>},
      {"floor", of_number<[](double x) { return std::floor(x); }>},
      {"ceil", of_number<[](double x) { return std::ceil(x); }>},
      {"round", of_number<[](double x) { return std::round(x); }>},
      {"sqrt", of_number<[](double x) { return std::sqrt(x); }>},
      {"exp", of_number<[](double x) { return std::exp(x); }>},
      {"ln", of_number<[](double x) { return std::log(x); }>},
      {"pow", of_two_numbers<[](double x, double y) { return std::pow(x, y); }>},
      {"sin", of_number<sin_degrees>},
      {"cos", of_number<cos_degrees>},
      {"tan", of_number<tan_degrees>},
      {"asin", of_number<asin_degrees>},
      {"acos", of_number<acos_degrees>},
      {"atan", of_number<atan_degrees>},
      {"atan2", of_two_numbers<atan2_degrees>},
      {"log", logarithm},
      {"min", extreme<decltype([](auto order) { return std::is_lt(order); })>},
      {"max", extreme<decltype([](auto order) { return std::is_gt(order); })>},
      {"norm", norm},
      {"cross", cross},
      {"rands", rands},
      {"lookup", lookup}};
  return table;
}

}  // namespace kerf::scad
