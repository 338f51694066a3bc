# Belay needs clang 19 or newer: kernels use _Float16, __bf16 and explicit specialisation inside classes.

set(BELAY_OLDEST_CLANG 19)

function(belay_is_recent_clang result program)
  execute_process(COMMAND "${program}" -dumpversion OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT version VERSION_GREATER_EQUAL BELAY_OLDEST_CLANG)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

macro(belay_use_recent_clang)
  set(clang_names "")
  foreach(major RANGE ${BELAY_OLDEST_CLANG} 30)
    list(APPEND clang_names clang++-${major})
  endforeach()
  find_program(BELAY_CLANG NAMES ${clang_names} clang++ VALIDATOR belay_is_recent_clang)
  if(NOT BELAY_CLANG)
    message(FATAL_ERROR "Belay needs clang ${BELAY_OLDEST_CLANG} or newer; ./build.sh installs it")
  endif()
  set(CMAKE_CXX_COMPILER "${BELAY_CLANG}")
endmacro()

if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND NOT DEFINED CMAKE_TOOLCHAIN_FILE)
  belay_use_recent_clang()
endif()
