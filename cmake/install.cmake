# `cmake --install`, `find_package(kerf)` and the Debian package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS kerf_library kerf_internals EXPORT kerf INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/kerf TYPE INCLUDE)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/kerf)
install(EXPORT kerf NAMESPACE kerf:: FILE kerf-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(kerf-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES packaging/kerf-config.cmake ${PROJECT_BINARY_DIR}/kerf-config-version.cmake DESTINATION ${package_folder})
if(NOT KERF_PROGRAM)
  return()
endif()

install(TARGETS kerf)
install(DIRECTORY scenes bench/results DESTINATION ${CMAKE_INSTALL_DATADIR}/kerf)
install(FILES docs/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/kerf)
install(FILES packaging/kerf.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES packaging/kerf.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES packaging/kerf.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The kerf developers")
set(CPACK_PACKAGE_DESCRIPTION "kerf traces solids built from booleans exactly. It opens OpenSCAD
models, meshes and its own scenes, and measures and tunes its own speed.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-libopencl1 | libopencl1, pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-liberation, fonts-wqy-microhei | fonts-noto-cjk")
# What a program that links the library needs.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "pkg-config, libfmt-dev, libtbb-dev, libdraco-dev, libmeshoptimizer-dev, libwebp-dev, libopenexr-dev, libstb-dev, libpolyclipping-dev, libqhull-dev, libfontconfig-dev, libfreetype-dev, libharfbuzz-dev, libzip-dev, zlib1g-dev, libpugixml-dev")
include(CPack)
