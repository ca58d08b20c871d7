#include <sys/resource.h>

#include "io/image/images.hpp"
#include "support/scratch.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::HasSubstr;

TEST(Limits, ImageWhoseHeaderLiesIsRefusedBeforeMemoryIsTaken) {
  const auto peak_mib = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss >> 10;
  };
  const auto one_pixel = [](const std::string& name) {
    save_picture({.size = {1, 1}, .radiance = {0, 0, 0}, .pixels = {0, 0, 0, 255}}, scratch() / name);
    return read_file(scratch() / name);
  };
  const std::string big_endian("\0\0\x40\0", 4);
  const std::string last_little_endian("\xFF\x3F\0\0", 4);
  const auto png = one_pixel("a.png").replace(16, 8, big_endian + big_endian);
  auto jpeg = one_pixel("a.jpg");
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, big_endian.substr(2) + big_endian.substr(2));
  auto exr = one_pixel("a.exr");
  exr.replace(exr.find("dataWindow") + 29, 8, last_little_endian + last_little_endian);
  const auto before = peak_mib();
  const std::string padding(99'999, '\0');
  for (const auto& file : {write_scratch("a.png", png), write_scratch("padded.png", png + padding),
                           write_scratch("a.jpg", jpeg), write_scratch("a.exr", exr + padding)})
    EXPECT_THAT(error_of([&] { read_image(file); }), HasSubstr("cannot read the image")) << file;
  // The sanitizers touch an eighth of what is only reserved. Each image would take 3 GiB.
  EXPECT_LT(peak_mib() - before, 700);
}

}  // namespace
}  // namespace kerf::test
