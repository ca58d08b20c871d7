# The libraries whose sources have no build that makes a static library with the names that Debian gives it.
cmake_minimum_required(VERSION 3.22)
project(small_libraries LANGUAGES C CXX)

# add_small_library(NAME FOLDER HEADERS... SOURCES...), with the headers in include/NAME and a file for pkg-config.
function(add_small_library name folder)
  cmake_parse_arguments(library "" "" "HEADERS;SOURCES" ${ARGN})
  list(TRANSFORM library_HEADERS PREPEND ${folder}/)
  add_library(${name} STATIC ${library_SOURCES})
  target_include_directories(${name} PUBLIC ${folder})
  file(WRITE ${PROJECT_BINARY_DIR}/${name}.pc "Name: ${name}\nDescription:\nVersion:\n"
       "Libs: -L${CMAKE_INSTALL_PREFIX}/lib -l${name}\nCflags: -I${CMAKE_INSTALL_PREFIX}/include/${name}\n")
  install(TARGETS ${name})
  install(FILES ${library_HEADERS} DESTINATION include/${name})
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

file(WRITE ${PROJECT_BINARY_DIR}/stb.c "#define STB_IMAGE_IMPLEMENTATION\n#include <stb_image.h>\n"
     "#define STB_IMAGE_WRITE_IMPLEMENTATION\n#include <stb_image_write.h>\n")
add_small_library(stb ${SOURCES}/libstb HEADERS stb_image.h stb_image_write.h SOURCES ${PROJECT_BINARY_DIR}/stb.c)
target_compile_options(stb PRIVATE -fwrapv)

file(GLOB imgui_sources ${SOURCES}/imgui/imgui*.cpp)
add_small_library(imgui ${SOURCES}/imgui HEADERS imgui.h imgui_internal.h imconfig.h imstb_textedit.h SOURCES ${imgui_sources})
target_include_directories(imgui PRIVATE ${SOURCES}/libstb)
install(FILES ${SOURCES}/libstb/stb_textedit.h DESTINATION include/imgui)

add_small_library(polyclipping ${SOURCES}/libpolyclipping/cpp HEADERS clipper.hpp SOURCES ${SOURCES}/libpolyclipping/cpp/clipper.cpp)

file(GLOB qhull_sources ${SOURCES}/qhull/src/libqhull_r/*.c)
add_small_library(qhull_r ${SOURCES}/qhull/src/libqhull_r HEADERS libqhull_r.h SOURCES ${qhull_sources})
install(DIRECTORY ${SOURCES}/qhull/src/libqhull_r TYPE INCLUDE FILES_MATCHING PATTERN *.h)
