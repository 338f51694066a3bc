# What runs an operator project: `belay op` and the aclnn library. It stands above the layers and the toolchain.

file(GLOB sources CONFIGURE_DEPENDS *.cc command/*.cc)
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
add_library(belay_operators STATIC ${sources})
target_link_libraries(belay_operators PUBLIC belay_runtime belay_tiling belay_toolchain ${CMAKE_DL_LIBS})
target_precompile_headers(belay_operators PRIVATE <fmt/format.h> <filesystem> <random>
                          "${PROJECT_SOURCE_DIR}/tiling/include/belay/tiling/optional/op/standard_headers.h")
# Its time goes to the compiler and the kernel, and -O1 builds sooner.
target_compile_options(belay_operators PRIVATE -O1)

add_executable(belay-op command/main.cc)
target_link_libraries(belay-op PRIVATE belay_operators)
set_target_properties(belay-op PROPERTIES INSTALL_RPATH "$ORIGIN/.."
                      RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/${BELAY_PRIVATE_DIR}>")
install(TARGETS belay-op DESTINATION "${BELAY_PRIVATE_DIR}")

add_subdirectory(aclnn)
