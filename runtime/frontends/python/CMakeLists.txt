# The library under the Python package. Python loads it with ctypes, so one build serves every interpreter.

file(GLOB sources CONFIGURE_DEPENDS native/*.cc)
add_library(belay_python SHARED ${sources})
target_link_libraries(belay_python PRIVATE belay_operators belay_report)
target_precompile_headers(belay_python REUSE_FROM belay_operators)
target_compile_options(belay_python PRIVATE -O1)
target_link_options(belay_python PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
set_target_properties(belay_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}>")
install(TARGETS belay_python)
