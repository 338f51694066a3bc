# The folder that stands in for the vendor's toolkit, with the vendor's names as links to Belay. It is private, so that
# Belay shadows a real toolkit only after `belay env`.

set(belay_vendor_libraries_runtime
    acl_op_compiler acl_rt acl_rt_impl ascend_dump ascend_hal ascendalog ascendc_runtime ascendcl c_sec error_manager
    hccl hccl_fwk hcomm mmpa msprofiler profapi
    runtime unified_dlog)
set(belay_vendor_libraries_tiling exe_graph graph graph_base metadef opp_registry platform register rt2_registry tiling_api)
set(belay_vendor_libraries_aclnn nnopbase opapi)
set(belay_vendor_libraries_rtc acl_rtc)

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
belay_add_toolkit_link(bin/belay "${CMAKE_INSTALL_BINDIR}/belay" "")
belay_add_toolkit_link(bin/belay-op "${BELAY_PRIVATE_DIR}/belay-op" "")

foreach(layer IN LISTS layers)
  get_target_property(major belay_${layer} SOVERSION)
  set(library "libbelay_${layer}.so.${major}")
  belay_add_toolkit_link(lib64/${library} "${CMAKE_INSTALL_LIBDIR}/${library}" "")
  foreach(name belay_${layer} ${belay_vendor_libraries_${layer}})
    belay_add_toolkit_link(lib64/lib${name}.so "${CMAKE_INSTALL_LIBDIR}/${library}" "")
  endforeach()

  # The layers that host code may use without belay-cc.
  if(layer MATCHES "^(runtime|tiling|rtc|aclnn)$")
    get_target_property(folders belay_${layer} BELAY_INCLUDE_FOLDERS)
    foreach(folder IN LISTS folders)
      file(GLOB_RECURSE headers RELATIVE "${folder}" "${folder}/*.h")
      foreach(header IN LISTS headers)
        belay_add_toolkit_link(include/${header} "${CMAKE_INSTALL_INCLUDEDIR}/belay/${layer}/${header}" "${folder}/${header}")
      endforeach()
    endforeach()
  endif()
endforeach()

# Projects also look in the toolkit's tree for the host's processor, and in older places. The headers of kernels need no
# folder, since the compiler knows them.
set(arch "${CMAKE_SYSTEM_PROCESSOR}-linux")
foreach(folder bin include lib64)
  belay_add_toolkit_link(${arch}/${folder} "${BELAY_TOOLKIT_DIR}/${folder}" "")
endforeach()
foreach(place ${arch}/ccec_compiler compiler/ccec_compiler tools/ccec_compiler tools/bisheng_compiler)
  belay_add_toolkit_link(${place}/bin "${BELAY_TOOLKIT_DIR}/bin" "")
endforeach()
foreach(place ${arch}/asc asc runtime)
  belay_add_toolkit_link(${place}/include "${BELAY_TOOLKIT_DIR}/include" "")
endforeach()
foreach(place ${arch}/devlib runtime/lib64)
  belay_add_toolkit_link(${place} "${BELAY_TOOLKIT_DIR}/lib64" "")
endforeach()

include(runtime/frontends/python/SitePackages.cmake)

file(STRINGS "${BELAY_CHIP_INCLUDES}/belay/chip/parts.h" part_names REGEX "^ +{\"Ascend")
list(TRANSFORM part_names REPLACE ".*\"(.+)\".*" "\\1")

foreach(root "${PROJECT_BINARY_DIR}" "${PROJECT_BINARY_DIR}/for_install")
  set(folder "${root}/${BELAY_TOOLKIT_DIR}/lib/cmake/ASC")
  configure_file(cmake/asc/ASCConfig.cmake.in "${folder}/ASCConfig.cmake" @ONLY)
  foreach(module CMakeDetermineASCCompiler CMakeTestASCCompiler CMakeASCInformation DetermineCompiler LanguageInformation)
    configure_file(cmake/asc/${module}.cmake "${folder}/${module}.cmake" COPYONLY)
  endforeach()
  foreach(file AICPUConfig CMakeDetermineAICPUCompiler CMakeTestAICPUCompiler CMakeAICPUInformation)
    configure_file(cmake/aicpu/${file}.cmake "${folder}/../AICPU/${file}.cmake" COPYONLY)
  endforeach()
  foreach(file vendor/AscendcLibrary.cmake vendor/OperatorPackage.cmake vendor/FinishOperatorPackage.cmake
               vendor/install_package.sh package/BelayAddKernels.cmake)
    cmake_path(GET file FILENAME name)
    configure_file(cmake/${file} "${folder}/${name}" COPYONLY)
  endforeach()
  configure_file(cmake/vendor/msopgen.sh "${root}/${BELAY_TOOLKIT_DIR}/bin/msopgen" COPYONLY)
  foreach(script set_env.sh bin/setenv.bash)
    configure_file(cmake/vendor/setenv.sh "${root}/${BELAY_TOOLKIT_DIR}/${script}" COPYONLY)
  endforeach()

  # Where projects look for the older routes.
  foreach(place tools compiler ${arch})
    file(CONFIGURE OUTPUT "${root}/${BELAY_TOOLKIT_DIR}/${place}/tikcpp/ascendc_kernel_cmake/ascendc.cmake" @ONLY
         CONTENT "include(\"\${CMAKE_CURRENT_LIST_DIR}/../../../lib/cmake/ASC/AscendcLibrary.cmake\")\n")
  endforeach()
  set(folder "${root}/${BELAY_TOOLKIT_DIR}/tools/tikicpulib/lib/cmake")
  configure_file(cmake/vendor/tikicpulib-config.cmake.in "${folder}/tikicpulib-config.cmake" @ONLY)
  configure_file(cmake/vendor/choose_compiler.sh "${folder}/choose_compiler.sh" COPYONLY)
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/for_install/${BELAY_TOOLKIT_DIR}/" DESTINATION "${BELAY_TOOLKIT_DIR}" USE_SOURCE_PERMISSIONS)
