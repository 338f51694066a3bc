# `cpack` makes a .deb and a .tar.gz of the install. Kernels are compiled when they are run, so both need clang.

string(REGEX MATCH "^[0-9]+" clang_major "${CMAKE_CXX_COMPILER_VERSION}")
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME belay)
set(CPACK_PACKAGE_FILE_NAME "belay-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The Belay project")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
set(CPACK_PACKAGE_DESCRIPTION
    "Builds kernels for Ascend devices unchanged, runs them, finds their races and overruns, and estimates their time.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${clang_major}, lld-${clang_major}, llvm-${clang_major}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, g++, make")
include(CPack)
