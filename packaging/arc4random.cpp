// Debian's libstdc++ calls this for std::random_device. It is all that the Linux archive would need of glibc 2.36.
#include <sys/random.h>

#include <cstdint>

extern "C" std::uint32_t arc4random() noexcept {
  std::uint32_t number = 0;
  while (getrandom(&number, sizeof number, 0) != sizeof number) continue;
  return number;
}
