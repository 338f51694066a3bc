# The plug-in that applies the rules of the device language. It works only in the clang that builds it, and takes its
# symbols from there, so it links nothing.

file(REAL_PATH "${CMAKE_CXX_COMPILER}" clang_prefix)
cmake_path(GET clang_prefix PARENT_PATH clang_prefix)
cmake_path(GET clang_prefix PARENT_PATH clang_prefix)
add_custom_target(belay_rules)
if(CMAKE_CROSSCOMPILING)
  return()
endif()
if(NOT EXISTS "${clang_prefix}/include/clang/AST/Decl.h" OR NOT EXISTS "${clang_prefix}/include/llvm/ADT/StringRef.h")
  message(WARNING "The headers of clang and LLVM are not in ${clang_prefix}/include, so the checker will skip the rules of the "
                  "device language. On Debian they are in libclang-N-dev and llvm-N-dev.")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.cc")
add_library(belay_language_rules MODULE ${sources})
add_dependencies(belay_rules belay_language_rules)
target_include_directories(belay_language_rules PRIVATE "${PROJECT_SOURCE_DIR}" base/include)
target_include_directories(belay_language_rules SYSTEM PRIVATE "${clang_prefix}/include")
target_link_libraries(belay_language_rules PRIVATE belay_chip)
# clang itself may have no type information, and has no sanitizer's library. Its headers take most of the time to compile.
target_compile_options(belay_language_rules PRIVATE -O1 -fno-rtti -fno-sanitize=all)
target_link_options(belay_language_rules PRIVATE -fno-sanitize=all)
target_precompile_headers(belay_language_rules PRIVATE <clang/AST/ASTContext.h> <clang/AST/ExprCXX.h>)
set_target_properties(belay_language_rules PROPERTIES PREFIX "" OUTPUT_NAME language_rules
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/${BELAY_PRIVATE_DIR}>")
install(TARGETS belay_language_rules DESTINATION "${BELAY_PRIVATE_DIR}")
