#include "modeling/font_config.hpp"

#include "util/os.hpp"

namespace kerf::modeling {

FcConfig* load_font_config() {
  const auto own = os::canonical(os::own_program()).parent_path() / "fonts" / "rules";
  if (std::error_code ignored; !exists(own / "00-kerf.conf", ignored)) return FcInitLoadConfigAndFonts();
  FcConfig* config = FcConfigCreate();
  FcConfigParseAndLoad(config, reinterpret_cast<const FcChar8*>(own.string().c_str()), FcTrue);
  FcConfigBuildFonts(config);
  return config;
}

}  // namespace kerf::modeling
