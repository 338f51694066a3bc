# Nothing here is Belay's own: the vendor's toolkit builds this project for the device.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "The chip")
find_package(ASC REQUIRED)
project(example_ops LANGUAGES ASC CXX)

execute_process(COMMAND python3 -c "import torch, torch_npu; print(*torch.__path__, *torch_npu.__path__, sep=';', end='')"
                OUTPUT_VARIABLE packages COMMAND_ERROR_IS_FATAL ANY)

add_library(example_ops SHARED scale.asc)
foreach(package IN LISTS packages)
  target_include_directories(example_ops SYSTEM PRIVATE "${package}/include")
  target_link_directories(example_ops PRIVATE "${package}/lib")
endforeach()
target_link_libraries(example_ops PRIVATE torch_npu torch_cpu c10)
target_compile_options(example_ops PRIVATE -std=c++20)
