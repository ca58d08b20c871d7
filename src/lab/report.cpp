// A comparison as a web page. Its charts are bars in the tables' own cells, so it needs no script.
#include <fmt/core.h>

#include <algorithm>

#include "lab/cause.hpp"

namespace kerf::lab {
namespace {

constexpr auto kHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>kerf compare</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #22262e; max-width: 68em; margin: 2em auto; padding: 0 1em }
h2 { margin: 1.8em 0 .3em } p { color: #5c6472 }
table { border-collapse: collapse; width: 100%; table-layout: fixed; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: .3em 1.2em .3em 0; border-top: 1px solid #e6e8ec; overflow-wrap: anywhere }
thead th { border: 0 } tbody th { font-weight: normal } tr > :first-child { width: 16em }
svg { display: block; width: 100%; height: 9px } rect { fill: #8d97a8 } line { stroke: #22262e }
.faster { color: #16774a } .faster rect { fill: #35a871 }
.slower, .invalid { color: #b5362a } .slower rect, .invalid rect { fill: #e2604f }
.differs { background: #fdf8ec; font-size: 13px }
</style>
<h1>kerf compare</h1>
<p>Each column is set against the first. Bars are medians, and their lines one spread each way. Tinted rows are what
differs between the columns.</p>
)";

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char c : text)
    safe +=
        std::string_view("<>&\"'").find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("&#{:d};", c);
  return safe;
}

/// Both are fractions of the cell's width.
std::string bar(double length, double spread) {
  return fmt::format(
      R"(<svg><rect width="{:.2f}%" height="9"/><line x1="{:.2f}%" x2="{:.2f}%" y1="4.5" y2="4.5"/></svg>)",
      100 * length, 100 * (length - spread), 100 * (length + spread));
}

std::string table(const std::string& title, const Comparison& comparison, const std::string& rows,
                  const std::vector<Comparison::Difference>& differences) {
  auto html = fmt::format("<h2>{}</h2>\n<table><thead><tr><th>", escaped(title));
  for (const auto& column : comparison.columns) html += "<th>" + escaped(column.label);
  html += "<tbody>\n" + rows;
  for (const auto& [subject, values] : differences) {
    html += "<tr class=differs><th>" + escaped(subject);
    for (const auto& value : values) html += "<td>" + escaped(value);
    html += '\n';
  }
  return html + "</table>\n";
}

std::string summary_rows(const Comparison& comparison) {
  const double best = std::ranges::max(comparison.scores).value_or(0);
  std::string devices = "<tr><th>device";
  std::string scores = "\n<tr><th>score in the scenes that all have, million pixels a second";
  for (const auto& column : comparison.columns) devices += "<td>" + escaped(column.results.device.name);
  for (const auto& score : comparison.scores)
    scores += score ? fmt::format("<td>{:.4g}{}", *score, bar(*score / best, 0)) : "<td>-";
  std::string diagnoses = "\n<tr><th>all kernels<td>";
  for (size_t i = 1; i < comparison.columns.size(); ++i)
    diagnoses += "<td>" + escaped(comparison.verdict(i)) + "<br>" + escaped(likeliest_cause(comparison, i).sentence);
  return devices + scores + diagnoses + '\n';
}

std::string kernel_rows(const std::vector<Comparison::Row>& rows) {
  std::string html;
  for (const auto& [kernel, cells] : rows) {
    double longest = 1e-9;
    for (const auto& cell : cells)
      longest = std::max(longest, cell.timing ? cell.timing->median_ms + cell.timing->spread_ms : 0);
    html += "<tr><th>" + escaped(kernel);
    for (const auto& cell : cells) {
      html += fmt::format("<td class={}>{}", to_string(cell.change), to_string(cell));
      if (cell.timing) html += bar(cell.timing->median_ms / longest, cell.timing->spread_ms / longest);
    }
    html += '\n';
  }
  return html;
}

}  // namespace

std::string to_html(const Comparison& comparison) {
  auto differences = comparison.differences;
  std::erase_if(differences, [](const Comparison::Difference& each) { return each.subject == "device"; });
  auto html = kHead + table("Summary", comparison, summary_rows(comparison), {});
  for (const auto& each : comparison.tables)
    html += table(each.scene, comparison, kernel_rows(each.rows), each.differences);
  if (!differences.empty()) html += table("Devices", comparison, "", differences);
  return html + "</html>\n";
}

}  // namespace kerf::lab
