find_package(CLI11 REQUIRED CONFIG)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(belay_toolchain STATIC ${sources})
target_include_directories(belay_toolchain PUBLIC "${PROJECT_SOURCE_DIR}" "${BELAY_ARCHITECTURE_INCLUDES}"
                                           PRIVATE ../include "${PROJECT_SOURCE_DIR}/tiling/data/include")
target_link_libraries(belay_toolchain PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json PkgConfig::xxhash Threads::Threads
                                      ${CMAKE_DL_LIBS})
target_precompile_headers(belay_toolchain PRIVATE ${BELAY_COMMON_HEADERS})
file(RELATIVE_PATH layout "/${CMAKE_INSTALL_BINDIR}" "/${BELAY_PRIVATE_DIR}/layout.json")
set_source_files_properties(installation.cc PROPERTIES COMPILE_DEFINITIONS "BELAY_LAYOUT_FROM_PROGRAMS=\"${layout}\"")

function(belay_add_command name)
  add_executable(${name} ${ARGN})
  add_executable(Belay::${name} ALIAS ${name})
  target_link_libraries(${name} PRIVATE belay_toolchain)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}>")
  install(TARGETS ${name} EXPORT BelayTargets)
endfunction()

belay_add_command(belay-cc commands/belay_cc.cc)
belay_add_command(belay commands/belay.cc commands/describe.cc commands/op.cc commands/run.cc)
target_link_libraries(belay PRIVATE CLI11::CLI11)
# It only reads the command line, and CLI11 takes longer to optimise than any other source.
set_source_files_properties(commands/belay.cc PROPERTIES COMPILE_OPTIONS -O0)
