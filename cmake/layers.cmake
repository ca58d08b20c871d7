# Compiling is mostly reading headers. Clang would refuse to share them between targets whose options differ.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC would collect its garbage far more often than a gigabyte calls for.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:--param=ggc-min-heapsize=524288>)
  # Some libraries ask for -pthread, and then all must have it. Any other such difference costs only time.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-pthread;-Wno-error=invalid-pch>")
  file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
  add_library(kerf_common_headers OBJECT ${PROJECT_BINARY_DIR}/common_headers.cpp)
  target_link_libraries(kerf_common_headers PRIVATE kerf_internals TBB::tbb)
  target_precompile_headers(kerf_common_headers PRIVATE ${CMAKE_CURRENT_LIST_DIR}/common_headers.hpp)
endif()
function(use_common_headers target)
  if(TARGET kerf_common_headers)
    target_precompile_headers(${target} REUSE_FROM kerf_common_headers)
  endif()
endfunction()

# A source whose name ends in that of a system is for that one alone.
function(drop_other_systems sources)
  if(WIN32)
    list(FILTER ${sources} EXCLUDE REGEX "_linux\\.cpp$")
  else()
    list(FILTER ${sources} EXCLUDE REGEX "_windows\\.cpp$")
  endif()
  set(${sources} ${${sources}} PARENT_SCOPE)
endfunction()

# add_layer(NAME [OPTIMIZE FLAG] [USES LAYER...] [LINKS LIBRARY...]) makes the target kerf_NAME of src/NAME. It may include the layers
# that it uses and those below them. Any other include stops the build. A layer with no inner loop is optimized
# less, which saves a quarter of its compile time.
function(add_layer name)
  cmake_parse_arguments(layer "" OPTIMIZE "USES;LINKS" ${ARGN})
  set(allowed ${name})
  foreach(used ${layer_USES})
    get_target_property(below kerf_${used} KERF_ALLOWED_LAYERS)
    list(APPEND allowed ${below})
  endforeach()
  list(REMOVE_DUPLICATES allowed)

  set(folder ${PROJECT_SOURCE_DIR}/src/${name})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
  drop_other_systems(files)
  # The macros of <windows.h> clash with much else.
  set_source_files_properties(${folder}/os_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

  list(JOIN allowed "," allowed_text)
  set(check ${PROJECT_SOURCE_DIR}/cmake/check_layer.cmake)
  add_custom_command(
    OUTPUT ${name}.checked
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DALLOWED=${allowed_text} -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.checked
    DEPENDS ${files} ${check}
    VERBATIM)
  add_library(kerf_${name} OBJECT ${files} ${name}.checked)
  set_target_properties(kerf_${name} PROPERTIES KERF_ALLOWED_LAYERS "${allowed}")
  use_common_headers(kerf_${name})
  target_compile_options(kerf_${name} PRIVATE $<$<CONFIG:Release>:${layer_OPTIMIZE}>)
  target_link_libraries(kerf_${name} PUBLIC kerf_internals PRIVATE ${layer_LINKS})
  set(KERF_LAYERS ${KERF_LAYERS} ${name} PARENT_SCOPE)
endfunction()
