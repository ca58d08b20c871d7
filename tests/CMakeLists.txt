find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(kerf_tests ${test_sources})
add_dependencies(kerf_tests kerf)
target_include_directories(kerf_tests PRIVATE .)
target_compile_definitions(kerf_tests PRIVATE KERF_PROGRAM="$<TARGET_FILE:kerf>" KERF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(kerf_tests PRIVATE -O1)
target_link_libraries(kerf_tests PRIVATE kerf_viewer assimp::assimp OpenEXR::OpenEXR GTest::gmock GTest::gtest_main)

# The tests keep their compiled kernels out of the user's cache.
gtest_discover_tests(kerf_tests PROPERTIES TIMEOUT 600 ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

file(GLOB openscad_cases CONFIGURE_DEPENDS openscad/cases/*.scad)
foreach(model ${openscad_cases})
  get_filename_component(name ${model} NAME_WE)
  add_test(NAME MatchesOpenscad.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/openscad/check_against_openscad.py $<TARGET_FILE:kerf> ${model})
  set_tests_properties(MatchesOpenscad.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
endforeach()
