find_package(benchmark REQUIRED CONFIG)
find_package(fmt REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET openblas)
find_library(DNNL_LIBRARY dnnl REQUIRED)

get_property(layers GLOBAL PROPERTY BELAY_LAYERS)
list(TRANSFORM layers PREPEND Belay::)
file(GLOB sources CONFIGURE_DEPENDS *.cc)
file(GLOB kernels CONFIGURE_DEPENDS *.asc)
file(GLOB dav3510_kernels CONFIGURE_DEPENDS dav3510/*.asc)

add_executable(belay_benchmarks ${sources})
belay_add_kernels(belay_benchmarks ${kernels} OPTIONS -std=gnu++20)
belay_add_kernels(belay_benchmarks ${dav3510_kernels} OPTIONS -std=gnu++20 --npu-arch=dav-3510)
belay_add_kernels(belay_benchmarks instrumented/lookup.asc OPTIONS -std=gnu++20 --sanitizer)
belay_add_kernels(belay_benchmarks instrumented/grid_stride.asc instrumented/register_chain.asc
                  OPTIONS -std=gnu++20 --npu-arch=dav-3510 --sanitizer)
target_link_libraries(belay_benchmarks PRIVATE ${layers} belay_compiler benchmark::benchmark PkgConfig::openblas
                                               "${DNNL_LIBRARY}" PkgConfig::hwy)
set_source_files_properties(compile.cc PROPERTIES COMPILE_DEFINITIONS
  "BELAY_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BELAY_BUILD_DIR=\"${PROJECT_BINARY_DIR}\";BELAY_CLANG=\"${CMAKE_CXX_COMPILER}\"")
add_dependencies(belay_benchmarks belay_sdk)
