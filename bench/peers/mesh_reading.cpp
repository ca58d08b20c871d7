// Reads one mesh file with kerf or with Assimp. Prints the milliseconds that took, and the KiB in memory at the peak
// and afterwards.
#include <assimp/postprocess.h>
#include <malloc.h>

#include <assimp/Importer.hpp>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <kerf/kerf.hpp>
#include <string>

namespace {

long status_kib(const std::string& key) {
  std::ifstream status("/proc/self/status");
  long kib = 0;
  for (std::string word; status >> word;) {
    if (word == key) status >> kib;
  }
  return kib;
}

}  // namespace

int main(int count, char** words) try {
  if (count != 3) throw std::runtime_error("usage: mesh_reading kerf|assimp FILE");
  std::shared_ptr<const kerf::Scene> scene;
  Assimp::Importer importer;
  const auto start = std::chrono::steady_clock::now();
  if (std::string(words[1]) == "kerf") {
    scene = kerf::load_scene(words[2]);
  } else if (importer.ReadFile(words[2], aiProcess_Triangulate) == nullptr) {
    throw std::runtime_error(importer.GetErrorString());
  }
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  malloc_trim(0);
  std::printf("%.1f %ld %ld\n", time.count(), status_kib("VmHWM:"), status_kib("VmRSS:"));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
