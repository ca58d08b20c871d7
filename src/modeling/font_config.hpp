#pragma once

#include <fontconfig/fontconfig.h>

namespace kerf::modeling {

/// The installed fonts, and the rules for finding one by name. An unpacked kerf has both in `fonts` beside its program,
/// as the Fontconfig that is linked into it may not understand the system's rules.
FcConfig* load_font_config();

}  // namespace kerf::modeling
