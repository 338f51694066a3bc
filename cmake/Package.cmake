# Tells belay-cc where the rest of Belay is, once for the build tree and once for an install prefix.

get_property(layers GLOBAL PROPERTY BELAY_LAYERS)

function(belay_json_strings result)
  list(TRANSFORM ARGN REPLACE "(.+)" "\"\\1\"")
  list(JOIN ARGN ", " text)
  set(${result} "[${text}]" PARENT_SCOPE)
endfunction()

function(belay_write_layout path for_install)
  set(entries "")
  foreach(layer IN LISTS layers)
    get_target_property(version belay_${layer} VERSION)
    get_target_property(folders belay_${layer} BELAY_INCLUDE_FOLDERS)
    if(for_install)
      set(folders "${CMAKE_INSTALL_INCLUDEDIR}/belay/${layer}")
    endif()
    belay_json_strings(includes ${folders})
    list(APPEND entries "{\"name\": \"${layer}\", \"version\": \"${version}\", \"includes\": ${includes}}")
  endforeach()
  list(JOIN entries ",\n    " entries)
  belay_json_strings(shared_flags ${BELAY_SHARED_FLAGS})
  file(RELATIVE_PATH prefix "/${BELAY_PRIVATE_DIR}" "/")
  configure_file("${PROJECT_SOURCE_DIR}/cmake/package/layout.json.in" "${path}" @ONLY)
endfunction()

belay_write_layout("${PROJECT_BINARY_DIR}/${BELAY_PRIVATE_DIR}/layout.json" FALSE)
belay_write_layout("${PROJECT_BINARY_DIR}/for_install/layout.json" TRUE)
install(FILES "${PROJECT_BINARY_DIR}/for_install/layout.json" DESTINATION "${BELAY_PRIVATE_DIR}")

# What a program needs to be built by belay-cc from the build tree.
add_custom_target(belay_sdk)
list(TRANSFORM layers PREPEND belay_ OUTPUT_VARIABLE layer_targets)
add_dependencies(belay_sdk belay-cc ${layer_targets})
