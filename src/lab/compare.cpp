#include "lab/compare.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

namespace kerf::lab {
namespace {

using Difference = Comparison::Difference;
using Runs = std::vector<const Run*>;

constexpr auto kAllKernels = "all kernels";
constexpr auto kAbsent = "-";
/// Drift between two runs is about as large as the spread within one, so more frames do not narrow this.
constexpr double kSpreads = 2;
/// The noise in the time of a single launch.
constexpr double kSmallestChangeMs = 0.01;
constexpr double kProbesDifferBy = 1.15;

bool is_same_work(const Run& a, const Run& b) { return a.scene_version == b.scene_version && a.size == b.size; }

void note_if_different(std::vector<Difference>& differences, Difference difference) {
  auto known = difference.values;
  std::erase_if(known, [](const std::string& value) { return value == kAbsent || value == kUnknown; });
  if (std::ranges::adjacent_find(known, std::not_equal_to()) != known.end())
    differences.push_back(std::move(difference));
}

template <class Items, class Describe>
std::vector<std::string> each_of(const Items& items, Describe describe) {
  std::vector<std::string> texts(items.size());
  std::ranges::transform(items, texts.begin(), describe);
  return texts;
}

Comparison::Row row_of(const std::string& kernel, const Runs& runs, double threshold) {
  Comparison::Row row{kernel};
  for (const auto* run : runs) {
    auto& cell = row.cells.emplace_back();
    const Timing* timing = run == nullptr ? nullptr : kernel == kAllKernels ? &run->all_kernels : run->kernel(kernel);
    if (timing == nullptr) continue;
    cell.timing = *timing;
    const auto& first = row.cells.front().timing;
    if (!run->fault.empty()) {
      cell.change = Change::invalid;
    } else if (first && run != runs.front()) {
      const bool compares = runs.front()->fault.empty() && is_same_work(*run, *runs.front());
      cell.change = compares ? change_between(*first, *timing, threshold) : Change::incomparable;
      cell.ratio = compares && first->median_ms > 0 ? timing->median_ms / first->median_ms : 0;
    }
  }
  return row;
}

void note_traits(const std::string& kernel, const Runs& runs, std::vector<Difference>& differences) {
  const auto labels = traits_of({});
  for (size_t i = 0; i < labels.size(); ++i) {
    note_if_different(differences, {kernel + ": " + labels[i].first, each_of(runs, [&](const Run* run) {
                                      const auto* found = run != nullptr ? run->kernel(kernel) : nullptr;
                                      return found != nullptr ? traits_of(*found)[i].second : kAbsent;
                                    })});
  }
}

/// Its build options, less the register cap and those that all runs have.
std::string options_not_in_all(const Run& run, const Runs& runs) {
  std::string own;
  std::istringstream words(run.build_options);
  for (std::string word; words >> word;) {
    const auto lacks_it = [&](const Run* other) {
      return other != nullptr && (other->build_options + " ").find(word + " ") == std::string::npos;
    };
    const bool is_cap = word.starts_with("-cl-nv-maxrregcount") || word == "-DCAPS_REGISTERS";
    if (!is_cap && std::ranges::any_of(runs, lacks_it)) own += (own.empty() ? "" : " ") + word;
  }
  return own.empty() ? "no others" : own;
}

Comparison::Table table_of(const std::string& scene, const Runs& runs, double threshold) {
  Comparison::Table table{scene, {row_of(kAllKernels, runs, threshold)}};
  const auto note = [&](const char* subject, auto describe) {
    note_if_different(
        table.differences,
        {subject, each_of(runs, [&](const Run* run) { return run != nullptr ? describe(*run) : kAbsent; })});
  };
  note("picture", [](const Run& run) { return run.fault.empty() ? "right" : run.fault; });
  note("scene version", [](const Run& run) { return run.scene_version; });
  note("size", [](const Run& run) { return fmt::format("{}x{}", run.size.width, run.size.height); });
  note("register cap",
       [](const Run& run) { return run.register_cap == 0 ? "none" : std::to_string(run.register_cap); });
  note("paths", [](const Run& run) { return run.is_wavefront ? "wavefront" : "megakernel"; });
  note("build options", [&](const Run& run) { return options_not_in_all(run, runs); });
  if (std::ranges::count(runs, nullptr) + 1 == std::ssize(runs)) return table;
  for (const auto* run : runs) {
    for (const auto& kernel : run != nullptr ? run->kernels : std::vector<KernelResult>()) {
      if (std::ranges::count(table.rows, kernel.name, &Comparison::Row::kernel) > 0) continue;
      const auto& cells = table.rows.emplace_back(row_of(kernel.name, runs, threshold)).cells;
      // A kernel's differences are reported only if its time differs too.
      const auto has_changed = [](const Comparison::Cell& cell) {
        return cell.change == Change::faster || cell.change == Change::slower;
      };
      if (kernel.name == "trace" || std::ranges::any_of(cells, has_changed))
        note_traits(kernel.name, runs, table.differences);
    }
  }
  return table;
}

void note_probe(const Probe& first, const std::vector<Column>& columns, std::vector<Difference>& differences) {
  bool differs = false;
  const auto describe = [&](auto text_of) {
    return each_of(columns, [&](const Column& column) -> std::string {
      const auto probe = std::ranges::find(column.results.probes, first.name, &Probe::name);
      return probe == column.results.probes.end() ? kAbsent : text_of(*probe);
    });
  };
  auto values = describe([&](const Probe& probe) {
    differs |=
        !probe.valid || std::max(probe.value, first.value) > kProbesDifferBy * std::min(probe.value, first.value);
    return fmt::format("{:.1f} {}{}", probe.value, probe.unit, probe.valid ? "" : ", invalid");
  });
  if (differs) differences.push_back({"probe " + first.name, std::move(values)});
  note_if_different(differences, {"probe " + first.name + ": loads", describe([](const Probe& probe) {
                                    return probe.code && probe.code->loads ? to_string(probe.code->loads) : kAbsent;
                                  })});
}

/// One for each column; null where that lacks the scene.
Runs runs_of(const std::string& scene, const std::vector<Column>& columns) {
  Runs runs(columns.size());
  std::ranges::transform(columns, runs.begin(), [&](const Column& column) {
    const auto found = std::ranges::find(column.results.runs, scene, &Run::scene);
    return found == column.results.runs.end() ? nullptr : &*found;
  });
  return runs;
}

std::optional<double> score_in_common(Results results, const std::vector<Column>& columns) {
  std::erase_if(results.runs, [&](const Run& run) {
    return std::ranges::any_of(runs_of(run.scene, columns),
                               [&](const Run* other) { return other == nullptr || !is_same_work(*other, run); });
  });
  return results.runs.empty() ? std::nullopt : results.score();
}

}  // namespace

const char* to_string(Change change) {
  return std::array{"same", "faster", "slower", "invalid", "incomparable"}.at(static_cast<size_t>(change));
}

Change change_between(const Timing& before, const Timing& after, double threshold) {
  const double noise = std::max(
      {kSpreads * std::hypot(before.spread_ms, after.spread_ms), threshold * before.median_ms, kSmallestChangeMs});
  if (std::abs(after.median_ms - before.median_ms) <= noise) return Change::none;
  return after.median_ms > before.median_ms ? Change::slower : Change::faster;
}

Comparison compare(std::vector<Column> columns, double threshold) {
  Comparison comparison{std::move(columns), threshold};
  const auto& all = comparison.columns;
  const auto note = [&](const char* subject, auto field) {
    note_if_different(
        comparison.differences,
        {subject, each_of(all, [&](const Column& column) { return fmt::format("{}", column.results.device.*field); })});
  };
  note("device", &DeviceInfo::name);
  auto boards = each_of(all, [](const Column& column) { return column.results.device.board; });
  std::ranges::replace(boards, "", kUnknown);
  note_if_different(comparison.differences, {"board", boards});
  note("driver", &DeviceInfo::driver);
  note("compute units", &DeviceInfo::compute_units);
  note("clock, MHz", &DeviceInfo::clock_mhz);
  for (const auto& probe : all.at(0).results.probes) note_probe(probe, all, comparison.differences);

  bool has_pair = false;
  for (const auto& column : all) {
    comparison.scores.push_back(score_in_common(column.results, all));
    for (const auto& run : column.results.runs) {
      if (std::ranges::count(comparison.tables, run.scene, &Comparison::Table::scene) > 0) continue;
      const auto runs = runs_of(run.scene, all);
      has_pair |= runs.front() != nullptr && std::ranges::count(runs, nullptr) + 1 < std::ssize(runs);
      comparison.tables.push_back(table_of(run.scene, runs, threshold));
    }
  }
  if (!has_pair) fail("nothing to compare: no scene of {} is in another result", all.at(0).label);
  return comparison;
}

std::string Comparison::verdict(size_t column) const {
  constexpr std::array kWords{"within noise", "faster", "slower", "invalid",
                              "incomparable (another size or version, or the first is invalid)"};
  std::map<Change, std::vector<std::string>> scenes;
  for (const auto& table : tables) {
    const auto& cells = table.rows.front().cells;
    if (cells.front().timing && cells.at(column).timing) scenes[cells[column].change].push_back(table.scene);
  }
  const auto parts = each_of(scenes, [&](const auto& each) {
    return fmt::format("{} in {}", kWords.at(static_cast<size_t>(each.first)), fmt::join(each.second, ", "));
  });
  return parts.empty() ? "no scene in common" : fmt::format("{}", fmt::join(parts, "; "));
}

std::vector<std::string> Comparison::regressions() const {
  std::vector<std::string> found;
  for (const auto& table : tables) {
    for (const auto& [kernel, cells] : table.rows) {
      const bool is_total = kernel == kAllKernels;
      for (size_t i = 1; i < cells.size() && cells.front().timing; ++i) {
        const bool fails =
            !cells[i].timing || cells[i].change == Change::invalid || cells[i].change == Change::incomparable;
        if (cells[i].change != Change::slower && !(is_total && fails)) continue;
        found.push_back(fmt::format("{}, {}, {}: {}", columns[i].label, table.scene, kernel,
                                    cells[i].timing ? to_string(cells[i]) : "missing"));
      }
    }
  }
  return found;
}

std::string to_string(const Comparison::Cell& cell) {
  if (!cell.timing) return kAbsent;
  auto time = fmt::format("{:.3f} ms", cell.timing->median_ms);
  if (cell.change == Change::none) return cell.ratio > 0 ? time + ", within noise" : time;
  if (cell.ratio == 0) return time + ", " + to_string(cell.change);
  const double factor = std::max(cell.ratio, 1 / cell.ratio);
  return fmt::format("{}, {:.{}f}x {}", time, factor, factor < 100 ? 2 : 0, to_string(cell.change));
}

}  // namespace kerf::lab
