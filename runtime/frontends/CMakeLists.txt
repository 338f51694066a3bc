# The commands. Only this folder parses arguments, prints for people and exits.

find_package(CLI11 REQUIRED CONFIG)

function(belay_add_command name)
  add_executable(${name} ${ARGN})
  add_executable(Belay::${name} ALIAS ${name})
  target_link_libraries(${name} PRIVATE belay_compiler)
  add_dependencies(${name} belay_rules)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}>")
  install(TARGETS ${name} EXPORT BelayTargets)
endfunction()

# A part of the belay command that needs the runtime, and so is a program of its own.
function(belay_add_private_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES INSTALL_RPATH "$ORIGIN/.."
                        RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/${BELAY_PRIVATE_DIR}>")
  install(TARGETS ${name} DESTINATION "${BELAY_PRIVATE_DIR}")
endfunction()

belay_add_command(belay-cc commands/belay_cc.cc)
belay_add_command(belay commands/belay.cc commands/child.cc commands/describe.cc commands/op.cc commands/run.cc commands/supervisor.cc
                  commands/test.cc operator_request.cc)
target_link_libraries(belay PRIVATE CLI11::CLI11 belay_report)
target_link_options(belay PRIVATE LINKER:--as-needed)
target_sources(belay PRIVATE commands/ranks.cc)
# It only reads the command line, and CLI11 takes longer to optimise than any other source.
set_source_files_properties(commands/belay.cc PROPERTIES COMPILE_OPTIONS -O0)

# All of `belay op` but its main function, so that tests can link it.
file(GLOB sources CONFIGURE_DEPENDS op/*.cc)
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
add_library(belay_op_command STATIC ${sources} operator_request.cc)
target_link_libraries(belay_op_command PUBLIC belay_operators)
target_precompile_headers(belay_op_command REUSE_FROM belay_operators)
target_compile_options(belay_op_command PRIVATE -O1)

belay_add_private_program(belay-op op/main.cc)
target_link_libraries(belay-op PRIVATE belay_op_command)

belay_add_private_program(belay-project project/main.cc project/new_project.cc project/package.cc)
target_link_libraries(belay-project PRIVATE belay_op_command)
target_compile_options(belay-project PRIVATE -O0)

file(GLOB sources CONFIGURE_DEPENDS calibrate/*.cc)
belay_add_private_program(belay-calibrate ${sources})
target_link_libraries(belay-calibrate PRIVATE belay_runtime belay_report)
target_compile_options(belay-calibrate PRIVATE -O1)

add_subdirectory(python)

# `belay test` is written in Python, as the references that it runs are.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${BELAY_PRIVATE_DIR}")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/cases" "${PROJECT_BINARY_DIR}/${BELAY_PRIVATE_DIR}/cases" SYMBOLIC)
install(DIRECTORY cases DESTINATION "${BELAY_PRIVATE_DIR}" FILES_MATCHING PATTERN *.py)
