cmake_minimum_required(VERSION 3.22)
project(kerf VERSION 0.1.0 DESCRIPTION "A real-time OpenCL ray tracer for CSG solids and meshes" LANGUAGES C CXX)

option(KERF_PROGRAM "Build the program, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(KERF_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KERF_PEERS "Build the tracers that bench/ compares kerf with" OFF)
option(KERF_ARCHIVE "Install as one folder that runs wherever it is unpacked, as ./run package does" OFF)
option(KERF_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Sources share many templates, so they are compiled in batches, which are small enough for an edit to be quick.
option(KERF_UNITY_BUILD "Compile the sources in batches" ON)
set(CMAKE_UNITY_BUILD ${KERF_UNITY_BUILD})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 8 CACHE STRING "Sources in a batch; 0 for a whole layer")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Designated initializers leave fields out on purpose.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
                    $<$<BOOL:${KERF_WARNINGS_AS_ERRORS}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # These blame std::string's own code, wherever inlining happens to put it.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict;-Wno-stringop-overflow>")
endif()

foreach(package Threads TBB fmt glm nlohmann_json meshoptimizer draco PkgConfig)
  find_package(${package} REQUIRED)
endforeach()
find_package(OpenEXR 3 REQUIRED)
foreach(header boost/multiprecision/cpp_int.hpp CL/opencl.hpp simde/x86/sse2.h utf8cpp/utf8.h xxhash.h)
  string(MAKE_C_IDENTIFIER KERF_FOLDER_OF_${header} folder)
  find_path(${folder} ${header} REQUIRED)
  include_directories(SYSTEM ${${folder}})
endforeach()
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(formats REQUIRED IMPORTED_TARGET libzip pugixml libwebp libwebpmux zlib)
pkg_check_modules(modeling REQUIRED IMPORTED_TARGET polyclipping qhull_r fontconfig freetype2 harfbuzz)

# The kernels, some scenes and the font go into the binary, so that it needs no file beside it.
file(GLOB embedded_names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} kernels/*.* kernels/*/*.* scenes/showcase.json scenes/benchmark.json scenes/cornell.json)
list(TRANSFORM embedded_names PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_files)
list(TRANSFORM embedded_names REPLACE ".+" "\\0=${PROJECT_SOURCE_DIR}/\\0" OUTPUT_VARIABLE embedded_entries)
find_file(KERF_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF
          NO_CMAKE_FIND_ROOT_PATH)
if(KERF_FONT)
  list(APPEND embedded_entries font=${KERF_FONT})
endif()
list(JOIN embedded_entries , embedded_entries)
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded.cpp -DENTRIES=${embedded_entries} -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded_files} cmake/embed.cmake
  VERBATIM)

# What code inside kerf needs beyond the public headers.
add_library(kerf_internals INTERFACE)
target_compile_features(kerf_internals INTERFACE cxx_std_20)
target_include_directories(kerf_internals INTERFACE
                           "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}/src;${PROJECT_SOURCE_DIR}/kernels>")
target_compile_definitions(kerf_internals INTERFACE KERF_VERSION="${PROJECT_VERSION}")
target_link_libraries(kerf_internals INTERFACE Threads::Threads ${CMAKE_DL_LIBS} fmt::fmt
                      "$<BUILD_INTERFACE:glm::glm;nlohmann_json::nlohmann_json>")
# fmt 11 calls malloc without including its header, which libc++ does not bring in by the way.
if(fmt_VERSION_MAJOR EQUAL 11 AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  target_compile_options(kerf_internals INTERFACE "$<BUILD_INTERFACE:--include=cstdlib>")
endif()

# The layers of the library, from the bottom up. docs/architecture.md has their jobs.
include(cmake/layers.cmake)
add_layer(util)
add_layer(scene USES util LINKS TBB::tbb)
add_layer(solid USES scene LINKS TBB::tbb)
add_layer(modeling USES solid LINKS TBB::tbb PkgConfig::modeling)
add_layer(raster USES modeling LINKS TBB::tbb)
add_layer(io USES modeling LINKS TBB::tbb meshoptimizer::meshoptimizer draco::draco OpenEXR::OpenEXR PkgConfig::stb PkgConfig::formats)
add_layer(scad USES io)
add_layer(scad_geometry USES scad LINKS TBB::tbb)
add_layer(loading USES scad_geometry)
add_layer(exporting USES loading LINKS TBB::tbb)
add_layer(bvh USES scene LINKS TBB::tbb)
add_layer(csg USES bvh LINKS TBB::tbb)
add_layer(compile USES csg modeling LINKS TBB::tbb)
add_layer(device OPTIMIZE -O1 USES util)
add_layer(render USES compile device)
add_layer(analysis USES render io LINKS TBB::tbb)
add_layer(session OPTIMIZE -O1 USES analysis exporting)
add_layer(lab OPTIMIZE -O1 USES analysis loading LINKS TBB::tbb)

add_library(kerf_library STATIC embedded.cpp)
foreach(layer ${KERF_LAYERS})
  target_sources(kerf_library PRIVATE $<TARGET_OBJECTS:kerf_${layer}>)
endforeach()
add_library(kerf::kerf ALIAS kerf_library)
set_target_properties(kerf_library PROPERTIES OUTPUT_NAME kerf EXPORT_NAME kerf UNITY_BUILD OFF)
target_compile_features(kerf_library PUBLIC cxx_std_20)
target_include_directories(kerf_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(kerf_library PRIVATE kerf_internals TBB::tbb meshoptimizer::meshoptimizer draco::draco OpenEXR::OpenEXR PkgConfig::stb PkgConfig::formats PkgConfig::modeling)

if(KERF_PROGRAM)
  include(cmake/program.cmake)
endif()
if(KERF_ARCHIVE)
  include(cmake/archive.cmake)
elseif(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
if(KERF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(KERF_PEERS)
  add_subdirectory(bench)
endif()
