# The plain tiling structs, which adv_api reads without the rest of this layer.
set(BELAY_TILING_DATA_INCLUDES "${CMAKE_CURRENT_SOURCE_DIR}/data/include" CACHE INTERNAL "")

belay_add_layer(tiling VERSION 0.2.0 INCLUDES "${BELAY_CHIP_INCLUDES}" "${BELAY_TILING_DATA_INCLUDES}" OWN_HEADERS op)
target_link_libraries(belay_tiling PRIVATE belay_base)
