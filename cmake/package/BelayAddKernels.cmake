# belay_add_kernels(TARGET SOURCE... [OPTIONS option...])
#
# Compiles kernel sources (.asc, .cpp, .c) with belay-cc and adds their objects to TARGET. They see the target's
# include folders and definitions, and so only the layers that it links. OPTIONS go to belay-cc.
function(belay_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "COMPILER" "OPTIONS")
  if(NOT TARGET ${target} OR NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "belay_add_kernels takes an existing target, and then its kernel sources")
  endif()
  # ascendc_library() has no Belay targets, so it names the compiler, and its kernels see every layer.
  if(NOT arg_COMPILER)
    set(arg_COMPILER Belay::belay-cc)
    list(PREPEND arg_OPTIONS --belay-linked-layers-only)
  endif()
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    string(MD5 path_hash "${source}")
    string(SUBSTRING "${path_hash}" 0 8 path_hash)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.kernels")
    set(object "${folder}/${path_hash}-${name}.o")
    add_custom_command(
      OUTPUT "${object}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND "${arg_COMPILER}"
              "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
              "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
              "$<$<CONFIG:Debug>:-O0;-g>" "$<$<CONFIG:RelWithDebInfo>:-g>" ${arg_OPTIONS}
              -MD -MF "${object}.d" -c "${source}" -o "${object}"
      DEPENDS "${source}" "${arg_COMPILER}"
      DEPFILE "${object}.d"
      COMMENT "Building kernel object ${name}"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${object}")
  endforeach()
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if("CXX" IN_LIST languages)
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  else()
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
  endif()
endfunction()
