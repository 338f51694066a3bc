# Each example checks its own result, so running it under the checker is its test.
get_property(layers GLOBAL PROPERTY BELAY_LAYERS)
list(TRANSFORM layers PREPEND Belay::)
file(GLOB examples CONFIGURE_DEPENDS *.asc *.c)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(example_${name})
  target_link_libraries(example_${name} PRIVATE ${layers})
  belay_add_kernels(example_${name} "${source}" OPTIONS --sanitizer -Wall -Werror)
  add_test(NAME Example.${name} COMMAND example_${name})
  set_tests_properties(Example.${name} PROPERTIES ENVIRONMENT "BELAY_CHECK=1;BELAY_CHECK_STRICT=1")
endforeach()

add_test(NAME Example.scaled_add COMMAND belay op "${CMAKE_CURRENT_SOURCE_DIR}/scaled_add" --check --strict
         --input x=float16:3,1000:1 --input y=float16:3,1000:2 --attr scale=3 --expect z=float16:3,1000:7)
set_tests_properties(Example.scaled_add PROPERTIES ENVIRONMENT "BELAY_CACHE=${PROJECT_BINARY_DIR}/test_cache")
