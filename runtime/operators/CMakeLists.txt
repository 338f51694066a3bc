# Operators as a library, under `belay op` and aclnn. It stands above the layers and the compiler.

file(GLOB sources CONFIGURE_DEPENDS *.cc cpu/*.cc specialize/*.cc)
add_library(belay_operators STATIC ${sources})
target_link_libraries(belay_operators PUBLIC belay_runtime belay_tiling belay_compiler ${CMAKE_DL_LIBS})
find_package(nlohmann_json 3.11 REQUIRED CONFIG)
target_link_libraries(belay_operators PRIVATE nlohmann_json::nlohmann_json)
target_precompile_headers(belay_operators PRIVATE <fmt/format.h> <filesystem> <random>
                          "${PROJECT_SOURCE_DIR}/tiling/include/belay/tiling/op/standard_headers.h")
# Its time goes to the compiler and the kernel, and -O1 builds sooner.
target_compile_options(belay_operators PRIVATE -O1)

add_subdirectory(aclnn)
