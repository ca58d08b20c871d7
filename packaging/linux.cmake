# The toolchain for the Linux archive: the system's, with nothing linked dynamically but glibc.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static-libstdc++ -static-libgcc -Wl,--gc-sections")
set(PKG_CONFIG_ARGN --static)
