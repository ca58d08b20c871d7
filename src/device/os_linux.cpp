#include <dlfcn.h>

#include "device/os.hpp"

namespace kerf {

void* find_opencl_function(const char* name) {
  // By the global scope, so that a library in LD_PRELOAD comes first, as those of Oclgrind and of profilers do.
  [[maybe_unused]] static const void* const library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_GLOBAL);
  return dlsym(RTLD_DEFAULT, name);
}

}  // namespace kerf
