#pragma once

#include "lab/results.hpp"

namespace kerf::lab {

/// The results of one device in one file.
struct Column {
  std::string label;
  Results results;
};

enum class Change { none, faster, slower, invalid, incomparable };
const char* to_string(Change change);

/// `threshold` is the smallest relative change that counts.
Change change_between(const Timing& before, const Timing& after, double threshold);

/// Every column compared with the first.
struct Comparison {
  struct Cell {
    std::optional<Timing> timing;  ///< None if that column lacks it.
    double ratio = 0;              ///< The ratio to the first column's time; zero if there is none.
    Change change = Change::none;
  };
  struct Row {
    std::string kernel;
    std::vector<Cell> cells;
  };
  /// A property that differs between columns.
  struct Difference {
    std::string subject;
    std::vector<std::string> values;
  };
  struct Table {
    std::string scene;
    std::vector<Row> rows;  ///< The first is all kernels together.
    std::vector<Difference> differences;
  };

  std::vector<Column> columns;
  double threshold = 0;
  std::vector<std::optional<double>> scores;  ///< Of each column, in the scenes that all of them have.
  std::vector<Difference> differences;        ///< Of the devices and their probes.
  std::vector<Table> tables;

  /// In a few words, how the scenes of a later column did against the first.
  [[nodiscard]] std::string verdict(size_t column) const;
  /// Why a later column is worse than the first: a scene or kernel that is slower, invalid, missing or not comparable.
  [[nodiscard]] std::vector<std::string> regressions() const;
};

/// Throws if no scene of the first column is in any other.
Comparison compare(std::vector<Column> columns, double threshold);

/// A self-contained HTML page.
std::string to_html(const Comparison& comparison);

/// Such as "3.81 ms" or "7.62 ms, 2.00x slower".
std::string to_string(const Comparison::Cell& cell);

}  // namespace kerf::lab
