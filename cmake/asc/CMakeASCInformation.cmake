# How CMake compiles and links the language ASC.

set(CMAKE_ASC_FLAGS_DEBUG_INIT "-O0 -g")
set(CMAKE_ASC_FLAGS_RELEASE_INIT "-O3 -DNDEBUG")
set(CMAKE_ASC_FLAGS_RELWITHDEBINFO_INIT "-O2 -g -DNDEBUG")
set(CMAKE_ASC_FLAGS_MINSIZEREL_INIT "-Os -DNDEBUG")
cmake_initialize_per_config_variable(CMAKE_ASC_FLAGS "Flags for the Ascend C compiler")

set(belay_flags "")
if(CMAKE_ASC_ARCHITECTURES)
  string(APPEND belay_flags " --npu-arch=${CMAKE_ASC_ARCHITECTURES}")
endif()
if(CMAKE_ASC_STANDARD)
  string(APPEND belay_flags " -std=gnu++${CMAKE_ASC_STANDARD}")
endif()
if(CMAKE_ASC_ENABLE_SIMT)
  string(APPEND belay_flags " --enable-simt")
endif()
# CMake applies launchers only to the languages that it knows.
list(JOIN CMAKE_ASC_COMPILER_LAUNCHER " " belay_compiler_launcher)
list(JOIN CMAKE_ASC_LINKER_LAUNCHER " " belay_linker_launcher)

set(CMAKE_INCLUDE_FLAG_ASC "-I")
set(CMAKE_INCLUDE_SYSTEM_FLAG_ASC "-isystem ")
set(CMAKE_ASC_COMPILE_OPTIONS_PIC -fPIC)
set(CMAKE_ASC_COMPILE_OPTIONS_VISIBILITY "-fvisibility=")
set(CMAKE_DEPFILE_FLAGS_ASC "-MD -MT <DEP_TARGET> -MF <DEP_FILE>")
set(CMAKE_ASC_DEPFILE_FORMAT gcc)
set(CMAKE_ASC_DEPENDS_USE_COMPILER TRUE)
set(CMAKE_ASC_LINKER_WRAPPER_FLAG "-Xlinker" " ")
set(CMAKE_SHARED_LIBRARY_SONAME_ASC_FLAG "-Wl,-soname,")
set(CMAKE_EXE_EXPORTS_ASC_FLAG "-Wl,--export-dynamic")
foreach(belay_kind EXECUTABLE SHARED_LIBRARY)
  set(CMAKE_${belay_kind}_RUNTIME_ASC_FLAG "-Wl,-rpath,")
  set(CMAKE_${belay_kind}_RUNTIME_ASC_FLAG_SEP ":")
  set(CMAKE_${belay_kind}_RPATH_LINK_ASC_FLAG "-Wl,-rpath-link,")
endforeach()

string(STRIP "${belay_compiler_launcher} <CMAKE_ASC_COMPILER>${belay_flags} <DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -c -x asc <SOURCE>"
       CMAKE_ASC_COMPILE_OBJECT)
string(STRIP "${belay_linker_launcher} <CMAKE_ASC_COMPILER>" belay_linker)
set(CMAKE_ASC_LINK_EXECUTABLE "${belay_linker} <FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_ASC_CREATE_SHARED_LIBRARY
    "${belay_linker} -shared <LANGUAGE_COMPILE_FLAGS> <LINK_FLAGS> <SONAME_FLAG><TARGET_SONAME> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_ASC_CREATE_SHARED_MODULE "${CMAKE_ASC_CREATE_SHARED_LIBRARY}")
set(belay_archiver "<CMAKE_AR>")
if(CMAKE_ASC_COMPILER_AR)
  set(belay_archiver "\"${CMAKE_ASC_COMPILER_AR}\"")
endif()
set(CMAKE_ASC_ARCHIVE_CREATE "${belay_archiver} qc <TARGET> <LINK_FLAGS> <OBJECTS>")
set(CMAKE_ASC_ARCHIVE_APPEND "${belay_archiver} q <TARGET> <LINK_FLAGS> <OBJECTS>")
set(CMAKE_ASC_ARCHIVE_FINISH "${belay_archiver} s <TARGET>")

# What another language's linker must add for a static library that holds kernels.
set(CMAKE_ASC_IMPLICIT_LINK_LIBRARIES ${BELAY_TOOLKIT_LIBRARIES})

set(CMAKE_ASC_INFORMATION_LOADED 1)
