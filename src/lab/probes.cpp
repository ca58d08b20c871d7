#include "lab/probes.hpp"

#include <algorithm>
#include <array>

#include "lab/probes/context.hpp"
#include "util/spelling.hpp"

namespace kerf::lab {
namespace {

struct Kind {
  const char* name;
  std::vector<Probe> (*run)(ProbeContext&);
};

constexpr auto kKinds = std::to_array<Kind>({{"bandwidth", probe_bandwidth},
                                             {"flops", probe_flops},
                                             {"launch", probe_launch},
                                             {"readback", probe_readback},
                                             {"image", probe_image},
                                             {"loads", probe_loads},
                                             {"math", probe_math},
                                             {"scan", probe_scan}});

/// A kind with several kernels tries each. A refusal that reaches here was of a kernel that all its probes need.
std::vector<Probe> run_kind(const Kind& kind, ProbeContext& context) try {
  return kind.run(context);
} catch (const KernelRefused& refusal) {
  return {{.name = kind.name, .refusal = refusal.what()}};
}

std::string kind_of(const std::string& name) { return name.substr(0, name.find('.')); }

/// Whether the probe has that name, or stands for a refused kind that includes it.
bool matches_name(const Probe& probe, const std::string& name) {
  return (probe.name + ".").starts_with(name + ".") || (!probe.refusal.empty() && probe.name == kind_of(name));
}

}  // namespace

std::vector<std::string> probe_names() {
  std::vector<std::string> names(kKinds.size());
  std::ranges::transform(kKinds, names.begin(), &Kind::name);
  return names;
}

std::vector<Probe> run_probes(const Device& device, std::vector<std::string> names, const Progress& progress) {
  const auto kinds = probe_names();
  if (names.empty()) names = kinds;
  for (const auto& name : names) {
    if (std::ranges::count(kinds, kind_of(name)) == 0) throw Error(unknown_name("probe", kind_of(name), kinds));
  }
  ProbeContext context(device);
  std::vector<Probe> chosen;
  std::vector<std::string> measured = kinds;
  for (const auto& kind : kKinds) {
    if (std::ranges::count(names, kind.name, kind_of) == 0) continue;
    progress.announce(fmt::format("Probing {} on {}", kind.name, device.info().name));
    const auto lock = progress.lock_device();
    for (auto& probe : run_kind(kind, context)) {
      measured.push_back(probe.name);
      if (std::ranges::any_of(names, [&](const std::string& name) { return matches_name(probe, name); }))
        chosen.push_back(std::move(probe));
    }
  }
  for (const auto& name : names) {
    if (std::ranges::none_of(chosen, [&](const Probe& probe) { return matches_name(probe, name); })) {
      fail("{}: {}", device.info().name, unknown_name("probe", name, measured));
    }
  }
  return chosen;
}

}  // namespace kerf::lab
