cmake_minimum_required(VERSION 3.25)

include(cmake/ChooseCompiler.cmake)
project(Belay VERSION 0.1.0 DESCRIPTION "Runs Ascend C kernels on the CPU" LANGUAGES CXX)

option(BELAY_BUILD_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(BELAY_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(BELAY_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(BELAY_SANITIZERS "" CACHE STRING "Sanitizers for Belay and the programs that it builds, as for -fsanitize=")

include(GNUInstallDirs)
include(cmake/BuildSettings.cmake)
include(cmake/Layer.cmake)
include(cmake/package/BelayAddKernels.cmake)

add_subdirectory(runtime)
add_subdirectory(basic_api)
add_subdirectory(c_api)
add_subdirectory(tiling)
add_subdirectory(adv_api)
add_subdirectory(runtime/operators)

include(cmake/Package.cmake)

if(BELAY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(docs/examples)
  add_subdirectory(tests)
endif()
if(BELAY_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
