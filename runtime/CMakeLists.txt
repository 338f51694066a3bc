find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS context)
find_package(fmt REQUIRED CONFIG)
find_package(nlohmann_json 3.11 REQUIRED CONFIG)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET GLOBAL libhwy>=1.0.3)
# These SIMD targets would add build time and gain little over their neighbours.
target_compile_definitions(PkgConfig::hwy INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# The tables of chips, which tiling and the compiler read without the rest of the runtime.
set(BELAY_CHIP_INCLUDES "${CMAKE_CURRENT_SOURCE_DIR}/chip/include" CACHE INTERNAL "")
add_library(belay_chip INTERFACE)
target_include_directories(belay_chip INTERFACE "${BELAY_CHIP_INCLUDES}")

# Makes the target belay_NAME from the sources below the folder of that name. It sees the headers of the libraries that
# follow, and those in its own include/, which are installed.
function(belay_add_folder name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cc)
  # That folder is a library of its own.
  list(FILTER sources EXCLUDE REGEX "/compiler/rules/[^/]+$")
  add_library(belay_${name} STATIC ${sources})
  target_include_directories(belay_${name} PUBLIC "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/${name}/include")
  target_link_libraries(belay_${name} PUBLIC ${ARGN})
  if(name STREQUAL "base")
    target_precompile_headers(belay_base PRIVATE ${BELAY_COMMON_HEADERS})
  else()
    target_precompile_headers(belay_${name} REUSE_FROM belay_base)
  endif()
endfunction()

belay_add_folder(base belay_chip fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
belay_add_folder(numeric belay_base)
belay_add_folder(isa belay_numeric)
belay_add_folder(execute belay_isa PkgConfig::hwy PkgConfig::sleef)
belay_add_folder(report belay_isa PkgConfig::libdw nlohmann_json::nlohmann_json)
belay_add_folder(core belay_execute belay_report Boost::context)
belay_add_folder(device belay_core)
belay_add_folder(tools belay_device PkgConfig::zstd)
belay_add_folder(host belay_tools)
belay_add_folder(language belay_host)
target_include_directories(belay_report PUBLIC "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR}/belay/runtime")

# The layer is the whole of these folders.
set(objects base numeric isa execute report core device tools host language)
list(TRANSFORM objects REPLACE "(.+)" "$<TARGET_OBJECTS:belay_\\1>")
set(public_folders base chip numeric isa core host language)
list(TRANSFORM public_folders REPLACE "(.+)" "${CMAKE_CURRENT_SOURCE_DIR}/\\1/include")
belay_add_layer(runtime VERSION 0.2.0 SOURCES ${objects} INCLUDES ${public_folders})
target_link_libraries(belay_runtime PRIVATE belay_language)
# Its threads and its handlers of signals and of exit must not outlive its code.
target_link_options(belay_runtime PRIVATE LINKER:-z,nodelete)

include(network/Network.cmake)

# With the sanitizers' checks in them, these unrolled loops take clang many minutes to optimise.
if(BELAY_SANITIZERS)
  set_source_files_properties(execute/atomic_store.cc execute/fixpipe.cc execute/matrix_multiply.cc
                              PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
endif()

include(tools/profile/page/Page.cmake)
belay_generate_report_page("${CMAKE_CURRENT_BINARY_DIR}/page")
set_source_files_properties(tools/profile/report.cc PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}/page")

pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
belay_add_folder(compiler belay_base nlohmann_json::nlohmann_json PkgConfig::xxhash PkgConfig::libelf)
file(RELATIVE_PATH layout "/${CMAKE_INSTALL_BINDIR}" "/${BELAY_PRIVATE_DIR}/layout.json")
set_source_files_properties(compiler/driver/installation.cc PROPERTIES
                            COMPILE_DEFINITIONS "BELAY_LAYOUT_FROM_PROGRAMS=\"${layout}\"")
include(compiler/rules/Rules.cmake)
