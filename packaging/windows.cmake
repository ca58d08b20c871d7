# The toolchain for Windows: Debian's mingw-w64, with the threads that std::thread needs.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_LIST_DIR}/../tests/wine/wine)
set(CMAKE_FIND_ROOT_PATH ${CMAKE_PREFIX_PATH} /usr/x86_64-w64-mingw32)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${CMAKE_PREFIX_PATH}/include/mended)
# Of an inline function the linker keeps one copy, and GCC wrongly counts on that using no more registers than the copy
# which it has compiled. Debian's libstdc++ counts on it too, so that is linked as a DLL.
set(CMAKE_CXX_FLAGS_INIT -fno-ipa-ra)
# The stack is as large as on Linux, for every thread.
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--stack,8388608)
set(PKG_CONFIG_ARGN --static)
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_PREFIX_PATH}/lib/pkgconfig)
