foreach(package SDL2 CLI11 Fontconfig)
  find_package(${package} REQUIRED)
endforeach()
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

# The window. Distributions ship Dear ImGui's SDL back ends as sources, under names that depend on its version.
set(backend_folders /usr/share/doc/libimgui-dev/examples/backends ${imgui_INCLUDEDIR}/backends)
find_file(KERF_IMGUI_PLATFORM NAMES imgui_impl_sdl2.cpp imgui_impl_sdl.cpp PATHS ${backend_folders} REQUIRED)
find_file(KERF_IMGUI_RENDERER NAMES imgui_impl_sdlrenderer2.cpp imgui_impl_sdlrenderer.cpp PATHS ${backend_folders} REQUIRED)
set_source_files_properties(${KERF_IMGUI_PLATFORM} ${KERF_IMGUI_RENDERER} PROPERTIES COMPILE_OPTIONS -w
                            SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/viewer/platform/x11.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_layer(viewer USES session lab LINKS SDL2::SDL2 PkgConfig::imgui Fontconfig::Fontconfig)
target_sources(kerf_viewer PRIVATE ${KERF_IMGUI_PLATFORM} ${KERF_IMGUI_RENDERER})
target_include_directories(kerf_viewer SYSTEM PRIVATE ${imgui_INCLUDEDIR}/backends)
find_package(X11)
if(X11_FOUND)
  target_compile_definitions(kerf_viewer PRIVATE KERF_HAS_X11)
  target_link_libraries(kerf_viewer PRIVATE X11::X11)
endif()

# The program.
add_layer(cli USES viewer raster LINKS CLI11::CLI11)
add_executable(kerf)
target_link_libraries(kerf PRIVATE kerf_cli kerf_viewer kerf_library)

# Neither has an inner loop, and optimizing them in full would take a third of the build's time.
target_compile_options(kerf_viewer PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_options(kerf_cli PRIVATE $<$<CONFIG:Release>:-Og>)
