# The plug-in for ranks on several machines. The runtime loads it when a group needs it, so no other program needs Gloo.

find_library(BELAY_GLOO_LIBRARY gloo)
if(NOT BELAY_GLOO_LIBRARY)
  message(STATUS "Gloo (libgloo-dev) is missing, so ranks must all be on one machine")
  return()
endif()

add_library(belay_gloo MODULE "${CMAKE_CURRENT_LIST_DIR}/gloo_network.cc")
target_include_directories(belay_gloo PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(belay_gloo PRIVATE "${BELAY_GLOO_LIBRARY}" Threads::Threads)
set_target_properties(belay_gloo PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/${BELAY_PRIVATE_DIR}>")
add_dependencies(belay_runtime belay_gloo)
install(TARGETS belay_gloo DESTINATION "${BELAY_PRIVATE_DIR}")
