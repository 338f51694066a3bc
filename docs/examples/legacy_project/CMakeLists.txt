# A project from before the checker. Its tests pass, and one of its kernels has a race.
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(legacy LANGUAGES ASC CXX)
enable_testing()
add_executable(scale ../faulty/scale.asc)
add_test(NAME scale COMMAND scale)
