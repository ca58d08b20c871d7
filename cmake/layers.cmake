# add_layer(NAME [USES LAYER...] [LINKS LIBRARY...]) makes the target kerf_NAME of src/NAME. It may include the layers
# that it uses and those below them. Any other include stops the build.
function(add_layer name)
  cmake_parse_arguments(layer "" "" "USES;LINKS" ${ARGN})
  set(allowed ${name})
  foreach(used ${layer_USES})
    get_target_property(below kerf_${used} KERF_ALLOWED_LAYERS)
    list(APPEND allowed ${below})
  endforeach()
  list(REMOVE_DUPLICATES allowed)

  set(folder ${PROJECT_SOURCE_DIR}/src/${name})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
  # Of the files os_SYSTEM.cpp, only this system's.
  string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
  set(own_os ${files})
  list(FILTER own_os INCLUDE REGEX "/os_${system}\\.cpp$")
  list(FILTER files EXCLUDE REGEX "/os_[a-z]+\\.cpp$")
  list(APPEND files ${own_os})

  list(JOIN allowed "," allowed_text)
  set(check ${PROJECT_SOURCE_DIR}/cmake/check_layer.cmake)
  add_custom_command(
    OUTPUT ${name}.checked
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DALLOWED=${allowed_text} -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.checked
    DEPENDS ${files} ${check}
    VERBATIM)
  add_library(kerf_${name} OBJECT ${files} ${name}.checked)
  set_target_properties(kerf_${name} PROPERTIES KERF_ALLOWED_LAYERS "${allowed}" UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(kerf_${name} PUBLIC kerf_internals PRIVATE ${layer_LINKS})
  set(KERF_LAYERS ${KERF_LAYERS} ${name} PARENT_SCOPE)
endfunction()
