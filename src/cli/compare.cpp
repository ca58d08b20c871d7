#include "lab/compare.hpp"

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/lab_commands.hpp"
#include "cli/outputs.hpp"
#include "lab/cause.hpp"
#include "util/files.hpp"

namespace kerf::cli {
namespace {

using Json = nlohmann::ordered_json;
using Differences = std::vector<lab::Comparison::Difference>;

std::vector<lab::Column> read_columns(const std::vector<std::filesystem::path>& files) {
  std::vector<lab::Column> columns;
  for (const auto& file : files) {
    const auto all = lab::read_results(file);
    for (const auto& results : all) {
      columns.push_back(
          {file.string() + (all.size() > 1 ? fmt::format(", device {}", results.device.index) : ""), results});
    }
  }
  return columns;
}

Json json_of(const Differences& differences) {
  auto list = Json::array();
  for (const auto& [subject, values] : differences) list.push_back({{"subject", subject}, {"values", values}});
  return list;
}

Json json_of(const lab::Comparison& comparison) {
  Json json;
  for (size_t i = 0; i < comparison.columns.size(); ++i) {
    const auto& [label, results] = comparison.columns[i];
    const auto& score = comparison.scores[i];
    json["columns"].push_back(
        {{"label", label}, {"device", results.device.name}, {"score", score ? Json(*score) : Json()}});
    if (i == 0) continue;
    const auto [kind, sentence] = likeliest_cause(comparison, i);
    json["columns"].back()["cause"] = {{"kind", kind}, {"sentence", sentence}};
  }
  json["differences"] = json_of(comparison.differences);
  for (const auto& table : comparison.tables) {
    Json kernels;
    for (const auto& [kernel, cells] : table.rows) {
      for (const auto& [timing, ratio, change] : cells) {
        kernels[kernel].push_back(timing ? Json{{"median_ms", timing->median_ms},
                                                {"ratio", ratio > 0 ? Json(ratio) : Json()},
                                                {"change", to_string(change)}}
                                         : Json());
      }
    }
    json["scenes"].push_back(
        {{"scene", table.scene}, {"kernels", kernels}, {"differences", json_of(table.differences)}});
  }
  json["regressions"] = comparison.regressions();
  return json;
}

void print(const lab::Comparison& comparison) {
  Rows rows{{""}, {"score in common, Mpixels/s"}};
  for (const auto& column : comparison.columns) rows[0].push_back(column.label);
  for (const auto& score : comparison.scores) rows[1].push_back(score ? fmt::format("{:.4g}", *score) : "-");
  const auto add = [&](const Differences& differences) {
    for (const auto& [subject, values] : differences) {
      rows.push_back({"  * " + subject});
      rows.back().insert(rows.back().end(), values.begin(), values.end());
    }
  };
  add(comparison.differences);
  for (const auto& table : comparison.tables) {
    rows.insert(rows.end(), {{}, {table.scene}});
    for (const auto& [kernel, cells] : table.rows) {
      rows.push_back({"  " + kernel});
      for (const auto& cell : cells) rows.back().push_back(to_string(cell));
    }
    add(table.differences);
  }
  print_table(rows, 0);
  fmt::print("\n* differs between the results\n\n");
  for (size_t i = 1; i < comparison.columns.size(); ++i)
    fmt::print("{}: {}\n{}\n", comparison.columns[i].label, comparison.verdict(i),
               likeliest_cause(comparison, i).sentence);
}

}  // namespace

void run(const CompareCommand& command) {
  for (const auto& file : command.files) Outputs({command.html}).protect(file);
  const auto comparison = lab::compare(read_columns(command.files), command.threshold_percent / 100);
  if (!command.html.empty()) {
    if (const auto extension = extension_of(command.html); extension != ".html" && extension != ".htm") {
      fail("{}: cannot write this kind of file; expected .html", command.html.string());
    }
    write_file(command.html, to_html(comparison));
  }
  command.json ? print_json(json_of(comparison)) : print(comparison);
  if (const auto regressions = comparison.regressions(); command.fail_on_regression && !regressions.empty()) {
    fail("regression in {}{}", regressions.front(),
         regressions.size() > 1 ? fmt::format(" (and {} more)", regressions.size() - 1) : "");
  }
}

}  // namespace kerf::cli
