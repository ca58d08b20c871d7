# Writes OUTPUT, the source of kerf::embedded_file, from ENTRIES: a comma-separated list of NAME=PATH.
string(REPLACE "," ";" entries "${ENTRIES}")
file(WRITE "${OUTPUT}" "#include \"util/embedded.hpp\"\nstd::string_view kerf::embedded_file(std::string_view path) {\n")
foreach(entry IN LISTS entries)
  string(REGEX MATCH "^([^=]+)=(.+)$" _ "${entry}")
  set(name "${CMAKE_MATCH_1}")
  file(READ "${CMAKE_MATCH_2}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(APPEND "${OUTPUT}" "  if (path == \"${name}\") {\n    static const unsigned char bytes[] = {${bytes}};\n"
                          "    return {reinterpret_cast<const char*>(bytes), sizeof bytes};\n  }\n")
endforeach()
file(APPEND "${OUTPUT}" "  return {};\n}\n")
