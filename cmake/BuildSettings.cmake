# How Belay's own targets are compiled, and where they go. The build tree has the layout of an install prefix.

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS BELAY_OLDEST_CLANG)
  if(PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "Belay needs clang ${BELAY_OLDEST_CLANG} or newer, and the compiler is ${CMAKE_CXX_COMPILER}; "
                        "configure with -DCMAKE_CXX_COMPILER=clang++-${BELAY_OLDEST_CLANG}")
  endif()
  # The enclosing project keeps its compiler; this holds for Belay's folders alone.
  belay_use_recent_clang()
endif()

# An unoptimised simulator is of no use to a project that names no build type.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN")

set(BELAY_TOOLKIT_DIR "${CMAKE_INSTALL_LIBEXECDIR}/belay/toolkit")
set(BELAY_PRIVATE_DIR "${CMAKE_INSTALL_LIBDIR}/belay")

# The flags that findings and bit-exact results depend on. belay-cc gives kernels the same ones.
add_compile_options(-ffp-contract=off "SHELL:-Xclang -ffloat16-excess-precision=none" -fno-strict-aliasing
                    -fno-omit-frame-pointer -fno-optimize-sibling-calls)
# A switch that misses an enumerator is always an error, so that a new chip or operation stops the build where it matters.
add_compile_options(-Werror=switch)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-designated-field-initializers -Wno-missing-field-initializers
                    $<$<BOOL:${BELAY_WARNINGS_AS_ERRORS}>:-Werror>)

# Parsing these takes two fifths of the time that a typical source of the runtime or the toolchain needs.
set(BELAY_COMMON_HEADERS <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional> <ranges> <span>
                         <unordered_map> <variant> <vector> <fmt/format.h>)

# The counters live in mapped files, one for each program or library, so they survive exec, _exit and a signal. Threads
# and processes share them, so updates are atomic. Other people's headers have none, which keeps the SIMD loops quick.
if(BELAY_COVERAGE)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/coverage.list" CONTENT "[clang]\nsource:/usr/*=skip\ndefault:allow\n")
  set(instrument "-fprofile-instr-generate=${PROJECT_BINARY_DIR}/profiles/%c%m.profraw")
  add_compile_options("${instrument}" -fcoverage-mapping -fprofile-update=atomic "SHELL:-mllvm -runtime-counter-relocation"
                      "-fprofile-list=${PROJECT_BINARY_DIR}/coverage.list")
  # GNU ld refuses a program that has the counters' library and no counters, as one made only of kernels does.
  add_link_options("${instrument}" -fuse-ld=lld)
endif()

# The sanitizers' library is shared, so that Belay's libraries, and hosts that g++ links, can name it.
set(BELAY_SHARED_FLAGS "")
if(BELAY_SANITIZERS)
  string(REGEX MATCH "address|thread" kind "${BELAY_SANITIZERS}")
  set(name_for_address asan)
  set(name_for_thread tsan)
  set(name_for_ ubsan_standalone)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libclang_rt.${name_for_${kind}}-${CMAKE_SYSTEM_PROCESSOR}.so
                  OUTPUT_VARIABLE BELAY_SANITIZER_LIBRARY OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(GET BELAY_SANITIZER_LIBRARY PARENT_PATH BELAY_SANITIZER_FOLDER)
  set(BELAY_SHARED_FLAGS -fsanitize=${BELAY_SANITIZERS} -fno-sanitize-recover=all)
  add_compile_options(${BELAY_SHARED_FLAGS})
  list(APPEND BELAY_SHARED_FLAGS -Qunused-arguments -shared-libsan "-Wl,-rpath,${BELAY_SANITIZER_FOLDER}")
  add_link_options(${BELAY_SHARED_FLAGS})
endif()
