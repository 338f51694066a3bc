# The toolkit's python/site-packages, which `belay env` puts on Python's path: `belay` and the stand-in for `torch_npu`.
# In the build tree its files are links to the sources.

set(site "python/site-packages")
file(GLOB_RECURSE python_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_LIST_DIR}" "${CMAKE_CURRENT_LIST_DIR}/belay/*"
     "${CMAKE_CURRENT_LIST_DIR}/torch_npu/*")
list(FILTER python_files EXCLUDE REGEX "__pycache__")
foreach(file IN LISTS python_files)
  cmake_path(GET file PARENT_PATH folder)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${BELAY_TOOLKIT_DIR}/${site}/${folder}")
  file(CREATE_LINK "${CMAKE_CURRENT_LIST_DIR}/${file}" "${PROJECT_BINARY_DIR}/${BELAY_TOOLKIT_DIR}/${site}/${file}" SYMBOLIC)
  install(FILES "${CMAKE_CURRENT_LIST_DIR}/${file}" DESTINATION "${BELAY_TOOLKIT_DIR}/${site}/${folder}")
endforeach()

belay_add_toolkit_link(lib64/libbelay_python.so "${CMAKE_INSTALL_LIBDIR}/libbelay_python.so" "")
# What extensions call is in the stand-in's headers, and those need only acl.
belay_add_toolkit_link(${site}/torch_npu/lib/libtorch_npu.so "${CMAKE_INSTALL_LIBDIR}/libbelay_runtime.so.${BELAY_ABI}" "")
foreach(name acl belay)
  belay_add_toolkit_link(${site}/torch_npu/include/${name} "${BELAY_TOOLKIT_DIR}/include/${name}" "")
endforeach()
belay_add_toolkit_link(${site}/torch_npu/include/third_party/acl/inc "${BELAY_TOOLKIT_DIR}/include" "")

# The entry points by which pytest and torch find the two, and the names that `pip show` knows.
function(belay_describe_distribution name version entry_points)
  foreach(root "${PROJECT_BINARY_DIR}" "${PROJECT_BINARY_DIR}/for_install")
    set(folder "${root}/${BELAY_TOOLKIT_DIR}/${site}/${name}-${version}.dist-info")
    file(WRITE "${folder}/METADATA" "Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\nSummary: Part of Belay\n")
    file(WRITE "${folder}/entry_points.txt" "${entry_points}")
  endforeach()
endfunction()
belay_describe_distribution(belay ${PROJECT_VERSION} "[pytest11]\nbelay = belay.pytest_plugin\n")
belay_describe_distribution(torch_npu 2.10.0+belay "[torch.backends]\ntorch_npu = torch_npu:_autoload\n")

# Extensions include these, and use from them only what the stand-in's other headers declare.
foreach(header aten/NPUNativeFunctions.h core/npu/NPUMacros.h framework/interface/EnvVariables.h framework/utils/CalcuOpUtil.h
               framework/utils/OpAdapter.h npu/Module.h)
  foreach(root "${PROJECT_BINARY_DIR}" "${PROJECT_BINARY_DIR}/for_install")
    belay_write_header("${root}/${BELAY_TOOLKIT_DIR}/${site}/torch_npu/include/torch_npu/csrc/${header}"
                       "#include \"torch_npu/csrc/framework/OpCommand.h\"\n")
  endforeach()
endforeach()
