# find_package(AICPU): makes AICPU a language that project() and enable_language() accept, compiled by belay-cc.

include("${CMAKE_CURRENT_LIST_DIR}/../ASC/ASCConfig.cmake")
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
