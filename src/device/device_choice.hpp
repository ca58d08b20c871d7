// Which devices a choice such as "gpu" names. `pick_devices` itself is declared in kerf/device.hpp.
#pragma once

#include "kerf/device.hpp"

namespace kerf {

/// A sentence for each unusable device that `choice` would have named. A card that works through another of its drivers
/// is no loss, so for the default that is only a device of a faster kind than the one chosen.
std::vector<std::string> skipped_device_warnings(std::string_view choice,
                                                 const std::vector<DeviceInfo>& devices = list_devices());

}  // namespace kerf
