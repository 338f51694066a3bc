set(belay_language ASC)
include("${CMAKE_CURRENT_LIST_DIR}/LanguageInformation.cmake")
