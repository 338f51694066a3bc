# The folder that stands in for the vendor's toolkit, with the vendor's names as links to Belay. It is private, so that
# Belay shadows a real toolkit only after `belay env`.

set(belay_vendor_libraries_runtime
    acl_rt ascend_dump ascend_hal ascendalog ascendc_runtime ascendcl c_sec error_manager mmpa msprofiler nnopbase profapi
    runtime unified_dlog)
set(belay_vendor_libraries_tiling graph_base platform register tiling_api)

# Makes the link in the build tree, to `built` if given, and one at install time. Paths are relative to the prefix.
function(belay_add_toolkit_link name target built)
  set(link "${BELAY_TOOLKIT_DIR}/${name}")
  cmake_path(GET link PARENT_PATH folder)
  file(RELATIVE_PATH relative "/${folder}" "/${target}")
  if(NOT built)
    set(built "${relative}")
  endif()
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}" "${PROJECT_BINARY_DIR}/for_install/${folder}")
  file(CREATE_LINK "${built}" "${PROJECT_BINARY_DIR}/${link}" SYMBOLIC)
  file(CREATE_LINK "${relative}" "${PROJECT_BINARY_DIR}/for_install/${link}" SYMBOLIC)
endfunction()

file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/for_install/${BELAY_TOOLKIT_DIR}")
belay_add_toolkit_link(bin/bisheng "${CMAKE_INSTALL_BINDIR}/belay-cc" "")
belay_add_toolkit_link(bin/ccec "${CMAKE_INSTALL_BINDIR}/belay-cc" "")

foreach(layer IN LISTS layers)
  get_target_property(major belay_${layer} SOVERSION)
  set(library "libbelay_${layer}.so.${major}")
  belay_add_toolkit_link(lib64/${library} "${CMAKE_INSTALL_LIBDIR}/${library}" "")
  foreach(name belay_${layer} ${belay_vendor_libraries_${layer}})
    belay_add_toolkit_link(lib64/lib${name}.so "${CMAKE_INSTALL_LIBDIR}/${library}" "")
  endforeach()

  # The layers that host code may use without belay-cc.
  if(layer MATCHES "^(runtime|tiling)$")
    get_target_property(folders belay_${layer} BELAY_INCLUDE_FOLDERS)
    foreach(folder IN LISTS folders)
      file(GLOB_RECURSE headers RELATIVE "${folder}" "${folder}/*.h")
      foreach(header IN LISTS headers)
        belay_add_toolkit_link(include/${header} "${CMAKE_INSTALL_INCLUDEDIR}/belay/${layer}/${header}" "${folder}/${header}")
      endforeach()
    endforeach()
  endif()
endforeach()

foreach(root "${PROJECT_BINARY_DIR}" "${PROJECT_BINARY_DIR}/for_install")
  set(folder "${root}/${BELAY_TOOLKIT_DIR}/lib/cmake/ASC")
  configure_file(cmake/asc/ASCConfig.cmake.in "${folder}/ASCConfig.cmake" @ONLY)
  foreach(module CMakeDetermineASCCompiler CMakeTestASCCompiler CMakeASCInformation)
    configure_file(cmake/asc/${module}.cmake "${folder}/${module}.cmake" COPYONLY)
  endforeach()
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/for_install/${BELAY_TOOLKIT_DIR}/" DESTINATION "${BELAY_TOOLKIT_DIR}")
