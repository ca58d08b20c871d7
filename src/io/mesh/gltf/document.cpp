#include "io/mesh/gltf/document.hpp"

#include <meshoptimizer.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "io/mesh/gltf/version_1.hpp"
#include "io/mesh/uri.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/line_index.hpp"
#include "util/text.hpp"

namespace kerf::meshes {
namespace {

/// Padding and line breaks are skipped.
std::string from_base64(std::string_view text) {
  std::array<int, 256> values{};
  values.fill(-1);
  int next = 0;
  for (const unsigned char digit : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"))
    values[digit] = next++;
  std::string bytes;
  unsigned bits = 0;
  int count = 0;
  for (const unsigned char digit : text) {
    if (values[digit] < 0) continue;
    bits = bits << 6 | values[digit];
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

}  // namespace

GltfDocument::GltfDocument(const Source& source) : source_(source), file_bytes_(read_file(source.file)) {
  auto text =
      file_bytes_.starts_with("glTF") ? std::string(split_glb()) : decode_text(std::move(file_bytes_), source.file);
  // Exporters pad the text with zeros, and write names in their user's code page.
  text.erase(text.find_last_not_of('\0') + 1);
  auto decoded = decode_utf8(std::move(text));
  if (const auto bad = decoded.first_bad_offset) {
    source.scene.warnings.push_back(
        LineIndex(source.file.string(), decoded.text).location(*bad) +
        ": this byte is not UTF-8, so a letter is lost; export the file with its names in UTF-8");
  }
  json_.emplace(source.file, std::move(decoded.text), source.options.stop, JsonFile::RepeatedKeys::last_wins);
  if (const auto meshes = root().find("meshes"); meshes && meshes->json().is_object())
    json_.emplace(source.file, upgraded_from_gltf_1(root()), source.options.stop);
}

/// Returns the JSON. In both versions it starts after twenty bytes, and its length is the fourth word.
std::string_view GltfDocument::split_glb() {
  constexpr size_t kHeader = 20;
  constexpr size_t kChunkHeader = 8;
  const std::string_view bytes = file_bytes_;
  const auto part = [&](size_t start, size_t length, const char* what) {
    if (start + length > bytes.size())
      fail("{}: the file is cut short in {}: it has {} bytes of {}", source_.file.string(), what, bytes.size(),
           start + length);
    return bytes.substr(start, length);
  };
  const auto word_at = [&](size_t start) {
    std::uint32_t word = 0;
    std::memcpy(&word, part(start, sizeof word, "a header").data(), sizeof word);
    return size_t{word};
  };
  const auto text = part(kHeader, word_at(12), "its JSON");
  const size_t end = kHeader + text.size();
  const size_t aligned = std::min((end + 3) / 4 * 4, bytes.size());
  if (word_at(4) == 1) binary_chunk_ = bytes.substr(aligned);
  for (const size_t start : {end, aligned}) {
    if (start + kChunkHeader <= bytes.size() && bytes.substr(start + 4).starts_with("BIN"))
      binary_chunk_ = part(start + kChunkHeader, word_at(start), "its binary chunk");
  }
  return text;
}

const std::vector<JsonValue>& GltfDocument::all(const std::string& kind) {
  const auto known = lists_.find(kind);
  return known != lists_.end() ? known->second : lists_[kind] = list_of(root(), kind);
}

size_t GltfDocument::index(const std::string& kind, const JsonValue& reference) {
  const size_t found = whole_number(reference);
  if (found >= all(kind).size())
    reference.fail(fmt::format("it names {} of the {}, but there are {}", found, kind, all(kind).size()));
  return found;
}

std::string GltfDocument::read_uri(const JsonValue& uri) const {
  const std::string_view text = uri.string();
  if (text.starts_with("data:")) {
    const size_t comma = text.find(',');
    if (comma == std::string_view::npos) uri.fail("the data URI has no comma");
    const auto data = text.substr(comma + 1);
    return text.substr(0, comma).ends_with(";base64") ? from_base64(data) : unescaped_uri(std::string(data));
  }
  // Not every exporter escapes a percent sign.
  std::error_code unreadable;
  const auto unescaped = source_.locate(unescaped_uri(uri.string()));
  const auto literal = exists(unescaped, unreadable) ? unescaped : source_.locate(uri.string());
  return source_.read_other(exists(literal, unreadable) ? literal : unescaped);
}

std::string_view GltfDocument::buffer(const JsonValue& reference) {
  const size_t number = index("buffers", reference);
  if (buffers_.contains(number)) return buffers_.at(number);
  const JsonValue& entry = all("buffers")[number];
  const auto uri = entry.find("uri");
  if (!uri && !binary_chunk_) entry.fail("it has no \"uri\", and the file has no binary chunk; it may be cut short");
  if (!uri) return *binary_chunk_;
  try {
    return buffers_[number] = read_uri(*uri);
  } catch (const Error& error) {
    entry.fail(error.what());
  }
}

std::string_view GltfDocument::slice(const JsonValue& range) {
  const auto bytes = buffer(range["buffer"]);
  const size_t start = whole_number(range, "byteOffset", 0);
  const size_t length = whole_number(range, "byteLength", bytes.size() - std::min(start, bytes.size()));
  if (start + length > bytes.size())
    range.fail(
        fmt::format("it ends at byte {}, but its buffer has {}; that may be cut short", start + length, bytes.size()));
  return bytes.substr(start, length);
}

std::string_view GltfDocument::view(const JsonValue& reference) {
  const size_t number = index("bufferViews", reference);
  const JsonValue& entry = all("bufferViews")[number];
  const auto compressed = extension_in(entry, "EXT_meshopt_compression");
  if (!compressed) return slice(entry);
  if (!decoded_views_.contains(number)) decoded_views_[number] = decode_meshopt(*compressed);
  return decoded_views_.at(number);
}

std::string GltfDocument::decode_meshopt(const JsonValue& compressed) {
  constexpr size_t kLongestVertex = 256;
  constexpr size_t kBestRatio = 1024;
  const auto packed = slice(compressed);
  const size_t count = whole_number(compressed["count"]);
  const size_t stride = whole_number(compressed["byteStride"]);
  const size_t mode = compressed["mode"].choice("mode", {"ATTRIBUTES", "TRIANGLES", "INDICES"});
  const auto stated = compressed.find("filter");
  const size_t filter = stated ? stated->choice("filter", {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"}) : 0;
  // The library asserts these.
  const bool fits_mode =
      mode == 0 ? stride > 0 && stride <= kLongestVertex && stride % 4 == 0 : stride == 2 || stride == 4;
  const bool fits_filter = std::array{true, stride == 4 || stride == 8, stride == 8, stride % 4 == 0}.at(filter);
  if (!fits_mode || !fits_filter || (mode == 1 && count % 3 != 0))
    compressed.fail("its count and stride do not fit its mode and filter");
  if (count * stride > kBestRatio * packed.size())
    compressed.fail(fmt::format("{} bytes cannot hold {} items", packed.size(), count));
  count_unpacked(count * stride, compressed);

  std::string bytes(count * stride, '\0');
  using Decoder = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
  const Decoder decode =
      std::array<Decoder, 3>{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence}.at(
          mode);
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()), packed.size()) != 0)
    compressed.fail("its data is damaged, or of a later version of meshopt");
  if (filter > 0)
    std::array{meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp}.at(filter - 1)(
        bytes.data(), count, stride);
  return bytes;
}

void GltfDocument::count_unpacked(size_t bytes, const JsonValue& cause) {
  unpacked_bytes_ += bytes;
  if (unpacked_bytes_ > limits::kArchiveBytes)
    cause.fail(fmt::format("the file unpacks to more than the limit of {} MiB", limits::kArchiveBytes >> 20));
}

size_t whole_number(const JsonValue& value) {
  const double number = value.number({0, UINT32_MAX});
  if (number != std::floor(number)) value.fail(fmt::format("expected a whole number, found {}", number));
  return static_cast<size_t>(number);
}

size_t whole_number(const JsonValue& object, const std::string& key, size_t otherwise) {
  const auto value = object.find(key);
  return value ? whole_number(*value) : otherwise;
}

double any_number(const JsonValue& value) {
  return value.number({std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()});
}

double any_number(const JsonValue& object, const std::string& key, double otherwise) {
  const auto value = object.find(key);
  return value && !value->json().is_null() ? any_number(*value) : otherwise;
}

std::vector<JsonValue> list_of(const JsonValue& object, const std::string& key) {
  const auto list = object.find(key);
  return list && !list->json().is_null() ? list->items() : std::vector<JsonValue>();
}

std::string name_in(const JsonValue& object) {
  const auto name = object.find("name");
  return name && name->is_string() ? name->string() : "";
}

std::optional<JsonValue> extension_in(const JsonValue& object, const std::string& name) {
  const auto extensions = object.find("extensions");
  return extensions && extensions->json().is_object() ? extensions->find(name) : std::nullopt;
}

}  // namespace kerf::meshes
