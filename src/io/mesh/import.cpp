#include "io/mesh/import.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>

#include <algorithm>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <assimp/LogStream.hpp>
#include <assimp/ProgressHandler.hpp>
#include <mutex>
#include <span>

#include "io/mesh/truncation.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf::meshes {
namespace {

/// Reports the buffers and material libraries that a file refers to.
class WatchedFiles : public Assimp::DefaultIOSystem {
 public:
  explicit WatchedFiles(const Source& source) : source_(source) {}

  Assimp::IOStream* Open(const char* file, const char* mode) override {
    // Assimp takes the blanks at the end of an OBJ file's line for part of the library's name.
    std::string name(file);
    name.erase(name.find_last_not_of(" \t") + 1);
    if (source_.options.on_file) source_.options.on_file(name);
    if (marked_text_.empty() || name != source_.file) return DefaultIOSystem::Open(name.c_str(), mode);
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(marked_text_.data()) + kMark.size(),
                                      marked_text_.size() - kMark.size());
  }

 private:
  /// Assimp would skip the line that starts with a byte order mark. An STL file's header may hold anything.
  static constexpr std::string_view kMark = "\xEF\xBB\xBF";
  static std::string if_marked(const std::string& bytes) { return bytes.starts_with(kMark) ? bytes : ""; }

  const Source& source_;
  std::string marked_text_ = source_.extension == ".stl" ? "" : if_marked(read_file(source_.file));
};

/// Assimp ignores a handler's answer, but an exception ends the import.
class StopWhenAsked : public Assimp::ProgressHandler {
 public:
  explicit StopWhenAsked(std::stop_token stop) : stop_(std::move(stop)) {}

  bool Update(float /*percentage*/) override {
    throw_if_stopped(stop_);
    return true;
  }

 private:
  std::stop_token stop_;
};

/// Assimp reports dropped data only in its log, which is global.
class LogCapture : public Assimp::LogStream {
 public:
  explicit LogCapture(const Source& source) : source_(source) {
    if (owns_log_) Assimp::DefaultLogger::create("", Assimp::Logger::NORMAL, 0);
    Assimp::DefaultLogger::get()->attachStream(this, kSeverities);
  }
  ~LogCapture() override {
    Assimp::DefaultLogger::get()->detachStream(this, kSeverities);
    if (owns_log_) Assimp::DefaultLogger::kill();
  }
  LogCapture(const LogCapture&) = delete;
  LogCapture& operator=(const LogCapture&) = delete;

  void write(const char* text) override {
    const std::string_view line(text);
    const auto mentions = [&](const char* words) { return line.find(words) != std::string_view::npos; };
    if (!std::ranges::any_of(std::array{"dropped", "locate material"}, mentions)) return;
    const size_t start = line.find(": ") + 2;
    source_.warn(line.substr(start, line.find_last_not_of(".\n") + 1 - start));
  }

 private:
  static constexpr unsigned kSeverities = Assimp::Logger::Warn | Assimp::Logger::Err;
  static inline std::mutex mutex_;

  std::scoped_lock<std::mutex> lock_{mutex_};
  const Source& source_;
  bool owns_log_ = Assimp::DefaultLogger::isNullLogger();
};

/// Assimp's own validation would also refuse harmless things, such as an empty solid in an STL file.
void check_indices(const Source& source, const aiScene& imported) {
  for (const aiMesh* mesh : std::span(imported.mMeshes, imported.mNumMeshes)) {
    const unsigned vertices = mesh->mVertices != nullptr ? mesh->mNumVertices : 0;
    for (unsigned face = 0; mesh->HasFaces() && face < mesh->mNumFaces; ++face) {
      for (const unsigned index : std::span(mesh->mFaces[face].mIndices, mesh->mFaces[face].mNumIndices)) {
        if (index >= vertices)
          fail("{}: face {} names vertex {}, but there are {}", source.file.string(), face + 1, index, vertices);
      }
    }
  }
}

}  // namespace

void Source::warn(std::string_view message) const {
  const auto warning = fmt::format("{}: {}", file.string(), message);
  if (std::ranges::count(scene.warnings, warning) == 0) scene.warnings.push_back(warning);
}

std::shared_ptr<const aiScene> import_file(const Source& source) {
  require_complete(source.file);
  const auto importer = std::make_shared<Assimp::Importer>();
  importer->SetIOHandler(new WatchedFiles(source));
  importer->SetProgressHandler(new StopWhenAsked(source.options.stop));
  LogCapture log(source);
  const aiScene* imported = importer->ReadFile(source.file.string(), 0);
  if (imported != nullptr) {
    check_indices(source, *imported);
    imported = importer->ApplyPostProcessing(aiProcess_Triangulate);
  }
  throw_if_stopped(source.options.stop);
  if (imported == nullptr) fail("{}: {}", source.file.string(), importer->GetErrorString());
  return {importer, imported};
}

}  // namespace kerf::meshes
