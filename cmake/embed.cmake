# Writes OUTPUT, the source of kerf::embedded_file, from ENTRIES: a comma-separated list of NAME=PATH.
# The assembler reads the files, which is far quicker than compiling their bytes as an array.
string(REPLACE "," ";" entries "${ENTRIES}")
set(index 0)
foreach(entry IN LISTS entries)
  string(REGEX MATCH "^([^=]+)=(.+)$" _ "${entry}")
  file(SIZE "${CMAKE_MATCH_2}" size)
  set(symbol "kerf_embedded_${index}")
  string(APPEND data "asm(R\"(.pushsection .rodata; .balign 16; ${symbol}: .incbin \"${CMAKE_MATCH_2}\"; .popsection)\");\n"
                     "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[];\n")
  string(APPEND cases "  if (path == \"${CMAKE_MATCH_1}\") return {${symbol}, ${size}};\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"util/embedded.hpp\"\n${data}"
                       "std::string_view kerf::embedded_file(std::string_view path) {\n${cases}  return {};\n}\n")
