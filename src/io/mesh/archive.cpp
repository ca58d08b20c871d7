#include "io/mesh/archive.hpp"

#include <zip.h>

#include <algorithm>

#include "io/mesh/uri.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"

namespace kerf::meshes {
namespace {

zip* open_archive(const std::string& file, std::string_view kind) {
  int code = 0;
  zip* archive = zip_open(file.c_str(), ZIP_RDONLY, &code);
  if (archive != nullptr) return archive;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  fail("{}: not {}, or cut short: {}", file, kind, cause);
}

}  // namespace

Archive::Archive(const std::filesystem::path& file, std::string_view kind)
    : file_(file.string()), archive_(open_archive(file_, kind), zip_discard) {}

/// The names of parts start with a slash, and their case does not count. Some writers escape them in the archive too.
std::int64_t Archive::find(const std::string& part) const {
  const auto name = part.substr(part.starts_with('/') ? 1 : 0);
  const auto index = zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE);
  return index >= 0 ? index : zip_name_locate(archive_.get(), unescaped_uri(name).c_str(), ZIP_FL_NOCASE);
}

std::string Archive::read(const std::string& part) {
  // Deflate packs at most so many bytes into one.
  constexpr size_t kBestRatio = 1032;
  zip_stat_t entry;
  const auto index = find(part);
  if (index < 0 || zip_stat_index(archive_.get(), index, 0, &entry) != 0)
    fail("{}: the archive has no part {}", file_, part);
  if (entry.size > limits::kArchiveBytes - bytes_read_)
    fail("{}: {}: it claims {} bytes, and the limit for a whole archive is {} MiB", file_, part, entry.size,
         limits::kArchiveBytes >> 20);
  if (entry.size / kBestRatio > std::min<size_t>(entry.comp_size, std::filesystem::file_size(file_)))
    fail("{}: {}: it is damaged: it claims {} bytes", file_, part, entry.size);
  bytes_read_ += entry.size;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(zip_fopen_index(archive_.get(), index, 0), zip_fclose);
  if (!stream) fail("{}: {}: {}", file_, part, zip_strerror(archive_.get()));
  // The checksum is tested at the end of the stream, which takes one more byte to reach.
  std::string bytes(entry.size + 1, '\0');
  if (zip_fread(stream.get(), bytes.data(), bytes.size()) != static_cast<zip_int64_t>(entry.size) ||
      zip_fread(stream.get(), &bytes.back(), 1) != 0)
    fail("{}: {}: it is damaged: its size or its checksum is wrong", file_, part);
  bytes.pop_back();
  return bytes;
}

std::unique_ptr<XmlFile> Archive::read_xml(const std::string& part) {
  return std::make_unique<XmlFile>(file_ + ": " + part, read(part));
}

std::vector<std::string> Archive::part_names() const {
  std::vector<std::string> names;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    if (const char* name = zip_get_name(archive_.get(), i, 0)) names.emplace_back(name);
  }
  return names;
}

}  // namespace kerf::meshes
