# How CMake compiles and links the language that belay_language names, which is ASC or AICPU.

string(TOLOWER ${belay_language} belay_dialect)

set(CMAKE_${belay_language}_FLAGS_DEBUG_INIT "-O0 -g")
set(CMAKE_${belay_language}_FLAGS_RELEASE_INIT "-O3 -DNDEBUG")
set(CMAKE_${belay_language}_FLAGS_RELWITHDEBINFO_INIT "-O2 -g -DNDEBUG")
set(CMAKE_${belay_language}_FLAGS_MINSIZEREL_INIT "-Os -DNDEBUG")
cmake_initialize_per_config_variable(CMAKE_${belay_language}_FLAGS "Flags for the Ascend C compiler")

set(belay_flags "")
if(CMAKE_ASC_ARCHITECTURES)
  string(APPEND belay_flags " --npu-arch=${CMAKE_ASC_ARCHITECTURES}")
endif()
if(CMAKE_${belay_language}_STANDARD)
  string(APPEND belay_flags " -std=gnu++${CMAKE_${belay_language}_STANDARD}")
endif()
if(CMAKE_ASC_ENABLE_SIMT AND belay_language STREQUAL "ASC")
  string(APPEND belay_flags " --enable-simt")
endif()
# CMake applies launchers only to the languages that it knows.
list(JOIN CMAKE_${belay_language}_COMPILER_LAUNCHER " " belay_compiler_launcher)
list(JOIN CMAKE_${belay_language}_LINKER_LAUNCHER " " belay_linker_launcher)

set(CMAKE_INCLUDE_FLAG_${belay_language} "-I")
set(CMAKE_INCLUDE_SYSTEM_FLAG_${belay_language} "-isystem ")
set(CMAKE_${belay_language}_COMPILE_OPTIONS_PIC -fPIC)
set(CMAKE_${belay_language}_COMPILE_OPTIONS_VISIBILITY "-fvisibility=")
set(CMAKE_DEPFILE_FLAGS_${belay_language} "-MD -MT <DEP_TARGET> -MF <DEP_FILE>")
set(CMAKE_${belay_language}_DEPFILE_FORMAT gcc)
set(CMAKE_${belay_language}_DEPENDS_USE_COMPILER TRUE)
set(CMAKE_${belay_language}_LINKER_WRAPPER_FLAG "-Xlinker" " ")
set(CMAKE_SHARED_LIBRARY_SONAME_${belay_language}_FLAG "-Wl,-soname,")
set(CMAKE_EXE_EXPORTS_${belay_language}_FLAG "-Wl,--export-dynamic")
foreach(belay_kind EXECUTABLE SHARED_LIBRARY)
  set(CMAKE_${belay_kind}_RUNTIME_${belay_language}_FLAG "-Wl,-rpath,")
  set(CMAKE_${belay_kind}_RUNTIME_${belay_language}_FLAG_SEP ":")
  set(CMAKE_${belay_kind}_RPATH_LINK_${belay_language}_FLAG "-Wl,-rpath-link,")
endforeach()

string(STRIP "${belay_compiler_launcher} <CMAKE_${belay_language}_COMPILER>${belay_flags} <DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -c -x ${belay_dialect} <SOURCE>"
       CMAKE_${belay_language}_COMPILE_OBJECT)
string(STRIP "${belay_linker_launcher} <CMAKE_${belay_language}_COMPILER>" belay_linker)
set(CMAKE_${belay_language}_LINK_EXECUTABLE "${belay_linker} <FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_${belay_language}_CREATE_SHARED_LIBRARY
    "${belay_linker} -shared <LANGUAGE_COMPILE_FLAGS> <LINK_FLAGS> <SONAME_FLAG><TARGET_SONAME> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_${belay_language}_CREATE_SHARED_MODULE "${CMAKE_${belay_language}_CREATE_SHARED_LIBRARY}")
set(belay_archiver "<CMAKE_AR>")
if(CMAKE_${belay_language}_COMPILER_AR)
  set(belay_archiver "\"${CMAKE_${belay_language}_COMPILER_AR}\"")
endif()
set(CMAKE_${belay_language}_ARCHIVE_CREATE "${belay_archiver} qc <TARGET> <LINK_FLAGS> <OBJECTS>")
set(CMAKE_${belay_language}_ARCHIVE_APPEND "${belay_archiver} q <TARGET> <LINK_FLAGS> <OBJECTS>")
set(CMAKE_${belay_language}_ARCHIVE_FINISH "${belay_archiver} s <TARGET>")

# What another language's linker must add for a static library that holds kernels.
set(CMAKE_${belay_language}_IMPLICIT_LINK_LIBRARIES ${BELAY_TOOLKIT_LIBRARIES})

set(CMAKE_${belay_language}_INFORMATION_LOADED 1)
