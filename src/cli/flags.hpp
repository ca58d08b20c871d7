// Option parsers, and the flags that several commands share.
#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>

#include "kerf/render.hpp"

namespace kerf::cli {

constexpr int kLargestCount = 1'000'000'000;
constexpr auto kFileHelp =
    "A scene (.json), an OpenSCAD model (.scad .csg) or a mesh (.stl .obj .off .ply .3mf .amf .gltf .glb)";

/// An option whose text `parse` turns into a value, or into nothing if it is not of the given form.
template <class Field, class Parse>
CLI::Option* add_parsed(CLI::App& app, const std::string& name, Field& field, const std::string& form, Parse parse,
                        const std::string& help) {
  const auto assign = [&field, name, form, parse](const std::string& text) {
    const auto value = parse(text);
    if (!value) throw CLI::ValidationError(name, fmt::format("expected {}, found \"{}\"", form, text));
    field = *value;
  };
  return app.add_option_function<std::string>(name, assign, help)->type_name(form);
}

template <class T>
void add_choice(CLI::App& app, const std::string& name, T& field, const std::vector<std::pair<std::string, T>>& choices,
                const std::string& help) {
  std::string form;
  for (const auto& choice : choices) form += (form.empty() ? "" : "|") + choice.first;
  const auto parse = [choices](const std::string& text) -> std::optional<T> {
    const auto found = std::ranges::find(choices, text, &std::pair<std::string, T>::first);
    return found == choices.end() ? std::nullopt : std::optional(found->second);
  };
  add_parsed(app, name, field, form, parse, help);
}

template <class T>
auto number_within(T low, T high) {
  return [=](std::string_view text) -> std::optional<T> {
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() && value >= low && value <= high ? std::optional(value)
                                                                                      : std::nullopt;
  };
}

template <size_t kCount>
std::optional<std::array<double, kCount>> parse_numbers(const std::string& text) {
  const auto parts = CLI::detail::split(text, ',');
  if (parts.size() != kCount) return std::nullopt;
  std::array<double, kCount> numbers{};
  for (size_t i = 0; i < kCount; ++i) {
    const auto number = number_within(-1e9, 1e9)(CLI::detail::trim_copy(parts[i]));
    if (!number) return std::nullopt;
    numbers.at(i) = *number;
  }
  return numbers;
}

/// A million may be written 1e6.
template <class Field>
void add_count(CLI::App& app, const std::string& name, Field& field, int least, const std::string& help,
               int most = kLargestCount) {
  const auto parse = [=](const std::string& text) {
    const auto number = number_within<double>(least, most)(text);
    return number && *number == std::floor(*number) ? std::optional(static_cast<int>(*number)) : std::nullopt;
  };
  add_parsed(app, name, field, fmt::format("{}..{:g}", least, 1.0 * most), parse, help);
}

template <class Field>
void add_mode(CLI::App& app, Field& mode, const std::string& help) {
  add_choice<Field>(app, "--mode", mode, {{"preview", Mode::preview}, {"path", Mode::path}}, help);
}

/// The command runs once its whole line has been accepted.
template <class Command>
std::pair<CLI::App&, Command&> add_command(CLI::App& app, const std::string& name, const std::string& help) {
  const auto command = std::make_shared<Command>();
  return {*app.add_subcommand(name, help)->callback([command] { run(*command); }), *command};
}

void add_device_choice(CLI::App& app, std::string& choice);
void add_device_options(CLI::App& app, DeviceOptions& options);
/// Those that say how an OpenSCAD model is evaluated. The command must have a FILE.
void add_load_options(CLI::App& app, LoadOptions& options);
/// `-q`, and `--hardwarnings` for one that reads a model.
void add_console_flags(CLI::App& command);
void add_timeline(CLI::App& app, std::filesystem::path& file);

/// Of a setting that is given twice the later one holds. This refuses a second file, preset, ray, section or range of
/// frames, unless the command takes several, since the user would expect both.
void refuse_lossy_repeats(CLI::App& command);

/// bench, compare, tune, explain and probe.
void add_lab_commands(CLI::App& parent);

}  // namespace kerf::cli
