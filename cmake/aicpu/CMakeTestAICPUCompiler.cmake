# ASC, which has the same compiler, tests it.
set(CMAKE_AICPU_COMPILER_WORKS TRUE CACHE INTERNAL "")
