// Slicers ignore a standard file's colors. PrusaSlicer takes ranges of one mesh's triangles as volumes, each with an
// extruder. Bambu Studio and OrcaSlicer have parts only as separate meshes, which PrusaSlicer would drop to the bed one
// by one; so for them each volume's faces are painted with its filament.
#include <fmt/compile.h>
#include <zip.h>

#include <pugixml.hpp>
#include <sstream>
#include <utility>

#include "io/mesh/writers.hpp"
#include "util/fail.hpp"

namespace kerf::meshes {
namespace {

constexpr std::string_view kDeclaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
constexpr std::string_view kContentTypes =
    R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
<Default Extension="config" ContentType="text/xml"/>
</Types>
)";
constexpr std::string_view kRelationships =
    R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Target="/3D/3dmodel.model" Id="rel0" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>
)";
/// Slicers paint with no more.
constexpr size_t kMostPaints = 16;

/// ` key="value"`, with the value escaped.
std::string xml_attribute(const char* key, const std::string& value) {
  pugi::xml_document document;
  document.append_child("a").append_attribute(key) = value.c_str();
  std::ostringstream out;
  document.first_child().print(out, "", pugi::format_raw);
  const auto element = out.str();
  return element.substr(2, element.rfind('"') - 1);
}

/// A whole face of one filament, in the slicers' code.
std::string paint_of(size_t filament) {
  return filament <= 2 ? std::to_string(4 * filament) : fmt::format("{:X}C", filament - 3);
}

std::string write_model(const std::string& name, std::span<const ColorVolume> volumes) {
  auto text = fmt::format(
      "{}<model unit=\"millimeter\" xmlns=\"http://schemas.microsoft.com/3dmanufacturing/core/2015/02\">\n"
      "<metadata name=\"Application\">kerf " KERF_VERSION "</metadata>\n<resources>\n<basematerials id=\"1\">\n",
      kDeclaration);
  const auto out = std::back_inserter(text);
  for (const auto& [volume_name, color, mesh] : volumes)
    fmt::format_to(out, "<base{} displaycolor=\"#{:02X}{:02X}{:02X}\"/>\n", xml_attribute("name", volume_name), color.r,
                   color.g, color.b);
  fmt::format_to(out,
                 "</basematerials>\n<object id=\"2\" type=\"model\"{} pid=\"1\" pindex=\"0\">\n<mesh>\n<vertices>\n",
                 xml_attribute("name", name));
  for (const auto& volume : volumes) {
    for (size_t i = 0; i < volume.mesh.surface.vertices.size(); ++i)
      append_vertex(volume.mesh, i, {"<vertex x=\"", "\" y=\"", "\" z=\"", "\"/>\n"}, text);
  }
  text += "</vertices>\n<triangles>\n";
  for (size_t i = 0, first = 0; i < volumes.size(); first += volumes[i++].mesh.surface.vertices.size()) {
    const auto color =
        i == 0 ? "" : fmt::format(R"( pid="1" p1="{}" paint_color="{}")", i, paint_of(i % kMostPaints + 1));
    for (const auto& corners : volumes[i].mesh.surface.triangles) {
      fmt::format_to(out, FMT_COMPILE("<triangle v1=\"{}\" v2=\"{}\" v3=\"{}\"{}/>\n"), first + corners.x,
                     first + corners.y, first + corners.z, color);
    }
  }
  return text +=
         "</triangles>\n</mesh>\n</object>\n</resources>\n<build>\n<item objectid=\"2\"/>\n</build>\n</model>\n";
}

std::string write_setting(const char* type, const char* key, const std::string& value) {
  return fmt::format("<metadata type=\"{}\" key=\"{}\"{}/>\n", type, key, xml_attribute("value", value));
}

/// `more` follows the object's own.
std::string write_settings(const std::string& name, const std::string& more) {
  return fmt::format("{}<config>\n<object id=\"2\">\n{}{}</object>\n</config>\n", kDeclaration,
                     write_setting("object", "name", name), more);
}

std::string write_prusa_volumes(std::span<const ColorVolume> volumes) {
  std::string text;
  for (size_t i = 0, first = 0; i < volumes.size(); ++i) {
    const size_t end = first + volumes[i].mesh.surface.triangles.size();
    text += fmt::format("<volume firstid=\"{}\" lastid=\"{}\">\n{}{}</volume>\n", std::exchange(first, end), end - 1,
                        write_setting("volume", "name", volumes[i].name),
                        write_setting("volume", "extruder", std::to_string(i + 1)));
  }
  return text;
}

std::string zip_parts(const std::vector<std::pair<const char*, std::string>>& parts) {
  constexpr int kQuickDeflate = 2;
  const auto require = [](bool holds) {
    if (!holds) fail("there is not enough memory to pack a 3MF file");
  };
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> memory(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  require(memory != nullptr);
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr),
                                                         zip_discard);
  require(archive != nullptr);
  zip_source_keep(memory.get());
  for (const auto& [name, bytes] : parts) {
    const auto index =
        zip_file_add(archive.get(), name, zip_source_buffer(archive.get(), bytes.data(), bytes.size(), 0), 0);
    require(index >= 0 && zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, kQuickDeflate) == 0);
  }
  require(zip_close(archive.get()) == 0);
  std::ignore = archive.release();
  zip_stat_t facts;
  require(zip_source_stat(memory.get(), &facts) == 0 && zip_source_open(memory.get()) == 0);
  std::string bytes(facts.size, '\0');
  require(zip_source_read(memory.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  return bytes;
}

}  // namespace

std::string write_3mf(const std::string& name, std::span<const ColorVolume> volumes) {
  return zip_parts(
      {{"[Content_Types].xml", std::string(kDeclaration).append(kContentTypes)},
       {"_rels/.rels", std::string(kDeclaration).append(kRelationships)},
       {"3D/3dmodel.model", write_model(name, volumes)},
       {"Metadata/Slic3r_PE_model.config", write_settings(name, write_prusa_volumes(volumes))},
       {"Metadata/model_settings.config", write_settings(name, write_setting("object", "extruder", "1"))}});
}

}  // namespace kerf::meshes
