#include "device/device_choice.hpp"

#include <algorithm>
#include <set>
#include <sstream>
#include <tuple>

#include "device/device.hpp"
#include "device/os.hpp"

namespace kerf {
namespace {

/// A discrete GPU ranks above an integrated one, whose memory is much slower, and that above a CPU.
auto rank_of_kind(const DeviceInfo& device) {
  return std::tuple(device.type == DeviceType::gpu, device.type == DeviceType::cpu, !device.shares_host_memory);
}

/// Of two drivers for the CPU, Intel's draws faster.
auto expected_speed(const DeviceInfo& device) {
  return std::tuple(rank_of_kind(device), is_intel_cpu_runtime(device), 1.0 * device.lanes() * device.clock_mhz);
}

bool is_named_by(std::string_view word, const DeviceInfo& device) {
  return word == std::to_string(device.index) || (word == "gpu" && device.type == DeviceType::gpu) ||
         (word == "cpu" && device.type == DeviceType::cpu);
}

std::string why_skipped(const DeviceInfo& device) {
  return fmt::format("kerf cannot use device {}, {} ({}): {}", device.index, device.name, device.platform,
                     device.unusable);
}

/// A line for each unusable device that `word` names, or with no word for each that there is.
std::string unusable_lines(const std::vector<DeviceInfo>& devices, std::string_view word = "") {
  std::string lines;
  for (const auto& device : devices) {
    if (!device.unusable.empty() && (word.empty() || is_named_by(word, device))) lines += "\n" + why_skipped(device);
  }
  return lines;
}

[[noreturn]] void fail_to_find(const std::string& word, const std::vector<DeviceInfo>& devices) {
  const auto reasons = word.empty() ? "" : unusable_lines(devices, word);
  std::string advice;
  if (word == "gpu") {
    for (const auto& sentence : driver_advice()) advice += "\n" + sentence;
  }
  fail("no {}device \"{}\"; `kerf devices` lists the {} found{}{}", reasons.empty() ? "" : "usable ", word,
       devices.size(), reasons, advice);
}

}  // namespace

std::vector<DeviceInfo> pick_devices(std::string_view choice, const std::vector<DeviceInfo>& devices) {
  auto ranked = devices;
  std::erase_if(ranked, [](const DeviceInfo& device) { return !device.unusable.empty(); });
  if (ranked.empty()) fail("no usable OpenCL device found{}{}", unusable_lines(devices), advice_for_no_device());
  std::ranges::stable_sort(ranked, std::greater(), expected_speed);
  if (choice == "all") return ranked;
  if (choice.empty()) return {ranked.front()};
  std::set<int> named;
  std::istringstream words(std::string(choice) + ',');
  for (std::string word; std::getline(words >> std::ws, word, ',');) {
    const auto match = std::ranges::find_if(ranked, [&](const DeviceInfo& each) { return is_named_by(word, each); });
    if (match == ranked.end()) fail_to_find(word, devices);
    named.insert(match->index);
  }
  std::erase_if(ranked, [&](const DeviceInfo& device) { return !named.contains(device.index); });
  return ranked;
}

DeviceInfo pick_device(std::string_view choice, const std::vector<DeviceInfo>& devices) {
  return pick_devices(choice, devices).at(0);
}

std::vector<std::string> skipped_device_warnings(std::string_view choice, const std::vector<DeviceInfo>& devices) {
  const auto chosen = pick_device(choice, devices);
  std::vector<std::string> warnings;
  for (const auto& device : devices) {
    const bool is_preferred = (choice.empty() || choice == "gpu") && rank_of_kind(device) > rank_of_kind(chosen);
    if (!device.unusable.empty() && (is_preferred || choice == "all"))
      warnings.push_back(why_skipped(device) + ". See `kerf devices`");
  }
  return warnings;
}

}  // namespace kerf
