# Each folder that holds *_test.cc or *_test.asc files becomes one program, such as test_basic_api_vector.
# A .cc test is plain C++ that reaches the device through support/; an .asc test is built by belay-cc.
# Tests below a folder named dav3510 are built for that chip, and run on it.

find_package(GTest REQUIRED CONFIG)
find_package(fmt REQUIRED CONFIG)
include(GoogleTest)

# Findings are checked against line numbers. -O1 builds in half the time, and the code under test is in the libraries.
add_compile_options(-g1 -O1)
get_property(layer_targets GLOBAL PROPERTY BELAY_LAYERS)
list(TRANSFORM layer_targets PREPEND Belay::)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(belay_test_support STATIC ${support_sources})
target_include_directories(belay_test_support PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(belay_test_support PUBLIC ${layer_targets} GTest::gmock_main belay_op_command PkgConfig::hwy)
target_precompile_headers(belay_test_support PRIVATE <gmock/gmock.h> <cmath> <filesystem> <functional> <random> <span>)
set_source_files_properties(support/project.cc PROPERTIES COMPILE_DEFINITIONS
  "BELAY_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BELAY_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")

# The projects that the tests build with g++ need clang's sanitizer library, and before any other.
set(environment "")
if(BELAY_SANITIZERS)
  set(environment ENVIRONMENT "LDFLAGS=-Wl,--no-as-needed,-rpath,${BELAY_SANITIZER_FOLDER} ${BELAY_SANITIZER_LIBRARY}")
  # This test looks into a core, whose type information the runtime does not export.
  set_source_files_properties(runtime/isa/fuzz_test.cc PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()

file(GLOB_RECURSE test_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cc *_test.asc)
foreach(file IN LISTS test_files)
  cmake_path(GET file PARENT_PATH folder)
  string(REPLACE "/" "_" program "test_${folder}")
  if(NOT TARGET ${program})
    add_executable(${program})
    target_link_libraries(${program} PRIVATE belay_test_support)
    add_dependencies(${program} belay_sdk)
    gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300 LABELS ${program} ${environment})
  endif()
  set(chip 2201)
  if(file MATCHES "(^|/)dav3510/")
    set(chip 3510)
  endif()
  if(file MATCHES "\\.asc$")
    belay_add_kernels(${program} ${file} OPTIONS -std=gnu++20 --npu-arch=dav-${chip})
  else()
    target_sources(${program} PRIVATE ${file})
    if(chip EQUAL 3510)
      set_source_files_properties(${file} PROPERTIES COMPILE_DEFINITIONS __NPU_ARCH__=3510)
    endif()
    get_target_property(reused ${program} PRECOMPILE_HEADERS_REUSE_FROM)
    if(NOT reused)
      target_precompile_headers(${program} REUSE_FROM belay_test_support)
    endif()
  endif()
endforeach()

# One flag for position-independent code everywhere, so that the programs can share the precompiled header.
set(CMAKE_CXX_COMPILE_OPTIONS_PIE "${CMAKE_CXX_COMPILE_OPTIONS_PIC}")
