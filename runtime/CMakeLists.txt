find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS context)
find_package(fmt REQUIRED CONFIG)
find_package(nlohmann_json 3.11 REQUIRED CONFIG)
find_package(spdlog REQUIRED CONFIG)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET GLOBAL libhwy>=1.0.3)
# These SIMD targets would add build time and gain little over their neighbours.
target_compile_definitions(PkgConfig::hwy INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# The table of architectures, which tiling and the toolchain read without the rest of the runtime.
set(BELAY_ARCHITECTURE_INCLUDES "${CMAKE_CURRENT_SOURCE_DIR}/isa/include" CACHE INTERNAL "")

belay_add_layer(runtime VERSION 0.1.0 EXCLUDE "^(toolchain|operators)/" INCLUDES "${BELAY_ARCHITECTURE_INCLUDES}")
target_link_libraries(belay_runtime PRIVATE Boost::context spdlog::spdlog Threads::Threads PkgConfig::hwy
                                            PkgConfig::sleef PkgConfig::libdw PkgConfig::zstd nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_precompile_headers(belay_runtime PRIVATE ${BELAY_COMMON_HEADERS})

# With the sanitizers' checks in them, these unrolled loops take clang many minutes to optimise.
if(BELAY_SANITIZERS)
  set_source_files_properties(execute/atomic_store.cc execute/fixpipe.cc execute/matrix_multiply.cc
                              PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
endif()

include(profile/page/Page.cmake)
belay_generate_report_page("${CMAKE_CURRENT_BINARY_DIR}/page")
set_source_files_properties(profile/report.cc PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}/page")

add_subdirectory(toolchain)
