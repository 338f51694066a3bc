# Finds the compiler of the language that belay_language names, which is ASC or AICPU.

get_filename_component(belay_compiler "${CMAKE_CURRENT_LIST_DIR}/../../../bin/bisheng" ABSOLUTE)
if(NOT CMAKE_${belay_language}_COMPILER)
  set(CMAKE_${belay_language}_COMPILER "${belay_compiler}" CACHE FILEPATH "The compiler of ${belay_language} sources")
endif()
set(belay_compiler "${CMAKE_${belay_language}_COMPILER}")
set(belay_extensions ${CMAKE_${belay_language}_SOURCE_FILE_EXTENSIONS})
if(NOT belay_extensions)
  string(TOLOWER ${belay_language} belay_extensions)
endif()
find_program(CMAKE_AR ar)
find_program(CMAKE_RANLIB ranlib)
set(CMAKE_${belay_language}_COMPILER_ENV_VAR ${belay_language})

# Both are above C++, so that belay-cc links whatever holds a kernel.
set(belay_preference 35)
if(belay_language STREQUAL "ASC")
  set(belay_preference 40)
endif()

file(CONFIGURE OUTPUT "${CMAKE_PLATFORM_INFO_DIR}/CMake${belay_language}Compiler.cmake" @ONLY CONTENT [[
set(CMAKE_@belay_language@_COMPILER "@belay_compiler@")
set(CMAKE_@belay_language@_COMPILER_LOADED 1)
set(CMAKE_@belay_language@_COMPILER_WORKS TRUE)
set(CMAKE_@belay_language@_COMPILER_ENV_VAR @belay_language@)
set(CMAKE_@belay_language@_SOURCE_FILE_EXTENSIONS @belay_extensions@)
set(CMAKE_@belay_language@_OUTPUT_EXTENSION .o)
set(CMAKE_@belay_language@_LINKER_PREFERENCE @belay_preference@)
set(CMAKE_@belay_language@_LINKER_PREFERENCE_PROPAGATES 1)
]])
