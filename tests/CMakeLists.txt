find_package(GTest REQUIRED)
pkg_check_modules(decoders REQUIRED IMPORTED_TARGET stb libwebpdemux)
include(GoogleTest)
# Tests are seldom edited one by one, and share much of GoogleTest.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

file(GLOB test_sources CONFIGURE_DEPENDS */*_test*.cpp support/*.cpp)
drop_other_systems(test_sources)
if(WIN32)
  # They drive the window through X11. tests/wine/run has Linux's build of them drive the Windows program.
  list(FILTER test_sources EXCLUDE REGEX "/viewer/[a-z_]+\\.cpp$")
endif()
add_executable(kerf_tests ${test_sources})
add_dependencies(kerf_tests kerf)
use_common_headers(kerf_tests)
target_include_directories(kerf_tests PRIVATE .)
target_compile_definitions(kerf_tests PRIVATE KERF_PROGRAM="$<TARGET_FILE:kerf>" KERF_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           KERF_FAILING_DRIVER="${CMAKE_CURRENT_BINARY_DIR}/libfailing_driver.so")
# At that level GCC sees faults in std::string that are not there.
target_compile_options(kerf_tests PRIVATE $<$<CONFIG:Release>:-O1> $<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds>)
target_link_libraries(kerf_tests PRIVATE kerf_viewer kerf_library OpenEXR::OpenEXR PkgConfig::formats PkgConfig::decoders GTest::gmock GTest::gtest_main)

if(WIN32)
  target_link_libraries(kerf_tests PRIVATE kerf_resources)
  set(program ${CMAKE_CURRENT_SOURCE_DIR}/wine/kerf)
  set(known_answers_options --no-links)
else()
  find_package(X11 REQUIRED)
  find_package(assimp REQUIRED)
  target_link_libraries(kerf_tests PRIVATE assimp::assimp X11::X11)
  set_source_files_properties(support/drop_linux.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  # A driver that can be made to fail.
  add_library(failing_driver MODULE failing_driver/failing_driver.cpp)
  target_compile_features(failing_driver PRIVATE cxx_std_20)
  target_link_libraries(failing_driver PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(kerf_tests failing_driver)
  set(program $<TARGET_FILE:kerf>)
endif()

# For tests/drivers/run.
add_executable(offline_tool EXCLUDE_FROM_ALL drivers/offline_tool.cpp)
target_compile_definitions(offline_tool PRIVATE KERF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(offline_tool PRIVATE kerf_library kerf_internals)

# The tests keep their compiled kernels out of the user's cache.
set(properties TIMEOUT 600 ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
gtest_discover_tests(kerf_tests TEST_FILTER -Lengthy.* DISCOVERY_TIMEOUT 120 PROPERTIES ${properties})
gtest_discover_tests(kerf_tests TEST_FILTER Lengthy.* DISCOVERY_TIMEOUT 120 PROPERTIES ${properties} RUN_SERIAL ON)

add_test(NAME SchemaAgreesWithTheReader COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/io/check_schema.py ${program})

add_test(NAME MeshFiles.AreReadAsOtherProgramsWriteThem COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/meshes/check.py ${program})
set_tests_properties(MeshFiles.AreReadAsOtherProgramsWriteThem PROPERTIES ${properties})

# ARGUMENT is the client's, within the release's folder.
function(add_released_client release argument)
  add_executable(client_${release} released/${release}/client.cpp)
  target_link_libraries(client_${release} PRIVATE kerf::kerf)
  add_test(NAME Released.ClientWorks/${release} COMMAND client_${release} ${CMAKE_CURRENT_SOURCE_DIR}/released/${release}/${argument})
  set_tests_properties(Released.ClientWorks/${release} PROPERTIES ${properties})
endfunction()
add_released_client(1ef9fbb scene.json)
add_released_client(d6903da .)

add_executable(live_scene ../examples/live_scene.cpp)
target_link_libraries(live_scene PRIVATE kerf::kerf)
add_test(NAME Session.ExampleRuns COMMAND live_scene ${PROJECT_SOURCE_DIR}/scenes/cornell.json ${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(Session.ExampleRuns PROPERTIES ${properties} PASS_REGULAR_EXPRESSION "after.png: 16 samples")

# The check of each layer, as if session were allowed only util.
add_test(NAME Layers.IncludeThatPointsUpIsRefused COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/src/session
         -DALLOWED=session,util -P ${PROJECT_SOURCE_DIR}/cmake/check_layer.cmake)
set_tests_properties(Layers.IncludeThatPointsUpIsRefused PROPERTIES PASS_REGULAR_EXPRESSION "points[ \n]+out")

file(GLOB openscad_cases CONFIGURE_DEPENDS openscad/cases/*.scad)
foreach(model ${openscad_cases})
  get_filename_component(name ${model} NAME_WE)
  add_test(NAME MatchesOpenscad.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/openscad/check_against_openscad.py ${program} ${model})
  set_tests_properties(MatchesOpenscad.${name} PROPERTIES ${properties})
endforeach()

foreach(cases wrong solids snapshots checks)
  add_test(NAME KnownAnswers.${cases}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/solid/check.py ${program} ${CMAKE_CURRENT_SOURCE_DIR}/solid/${cases} ${known_answers_options})
  set_tests_properties(KnownAnswers.${cases} PROPERTIES ${properties})
endforeach()

file(GLOB language_cases CONFIGURE_DEPENDS openscad/language/*.scad)
add_test(NAME MatchesOpenscad.Language COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/openscad/check_language.py ${program} ${language_cases})
