# A project as it is written for the vendor's toolkit. Nothing in it names Belay.
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(add LANGUAGES ASC CXX)
add_executable(add ../add.asc)
target_compile_options(add PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-2201>)
enable_testing()
add_test(NAME add COMMAND add)
