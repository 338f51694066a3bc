# What lets others find Belay, in the build tree and under an install prefix: belay-cc's map of the layers, and the
# CMake packages.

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
add_dependencies(belay_sdk belay belay-calibrate belay-cc belay-op belay-project belay_python ${layer_targets})

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Belay")
set(built_package "${PROJECT_BINARY_DIR}/${package_dir}")
list(JOIN layers ", " layer_names)
set(layer_versions "")
foreach(layer IN LISTS layers)
  get_target_property(version belay_${layer} VERSION)
  string(APPEND layer_versions "set(Belay_${layer}_VERSION ${version})\n")
endforeach()
configure_file(cmake/package/BelayConfig.cmake.in "${built_package}/BelayConfig.cmake" @ONLY)
configure_file(cmake/package/BelayAddKernels.cmake "${built_package}/BelayAddKernels.cmake" COPYONLY)
write_basic_package_version_file("${built_package}/BelayConfigVersion.cmake" COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
export(EXPORT BelayTargets NAMESPACE Belay:: FILE "${built_package}/BelayTargets.cmake")
install(EXPORT BelayTargets NAMESPACE Belay:: DESTINATION "${package_dir}")
install(FILES "${built_package}/BelayConfig.cmake" "${built_package}/BelayConfigVersion.cmake"
              "${built_package}/BelayAddKernels.cmake" DESTINATION "${package_dir}")

include(cmake/Toolkit.cmake)
