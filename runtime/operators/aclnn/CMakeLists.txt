belay_add_layer(aclnn VERSION 0.2.0 DEPENDS runtime tiling)
target_link_libraries(belay_aclnn PRIVATE belay_operators)
target_compile_options(belay_aclnn PRIVATE -O1)
