# A project that pins Belay. It takes an installed one if there is one, and otherwise builds BELAY_URL at BELAY_COMMIT.
cmake_minimum_required(VERSION 3.25)
project(add LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(Belay GIT_REPOSITORY "${BELAY_URL}" GIT_TAG "${BELAY_COMMIT}" FIND_PACKAGE_ARGS 0.2 COMPONENTS basic_api)
FetchContent_MakeAvailable(Belay)

add_executable(add)
belay_add_kernels(add ../add.asc OPTIONS --sanitizer)
target_link_libraries(add PRIVATE Belay::basic_api)
