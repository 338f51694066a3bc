# The operator's tests. `belay op` itself needs no build file.
cmake_minimum_required(VERSION 3.25)
project(scaled_add LANGUAGES NONE)

find_package(Belay REQUIRED)
enable_testing()
add_test(NAME values COMMAND Belay::belay op ${PROJECT_SOURCE_DIR} --check --strict --attr scale=3
         --input x=float16:3,1000:1 --input y=float16:3,1000:2 --expect z=float16:3,1000:7)
add_test(NAME shapes COMMAND Belay::belay op ${PROJECT_SOURCE_DIR} --sweep --dim N=1..5000
         --input x=float16:N --input y=float16:N)
