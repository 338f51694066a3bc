set(belay_language AICPU)
include("${CMAKE_CURRENT_LIST_DIR}/../ASC/LanguageInformation.cmake")
