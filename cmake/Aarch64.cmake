# A toolchain file: builds for 64-bit Arm against the packages in BELAY_SYSROOT, and runs the tests under qemu.
include("${CMAKE_CURRENT_LIST_DIR}/ChooseCompiler.cmake")
belay_use_recent_clang()

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_SYSROOT "${BELAY_SYSROOT}")
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES BELAY_SYSROOT)
set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=lld)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -fuse-ld=lld)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L "${BELAY_SYSROOT}")

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_SYSROOT_DIR} "${BELAY_SYSROOT}")
set(ENV{PKG_CONFIG_LIBDIR} "${BELAY_SYSROOT}/usr/lib/aarch64-linux-gnu/pkgconfig:${BELAY_SYSROOT}/usr/share/pkgconfig")
