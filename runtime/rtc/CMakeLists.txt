# Run-time compilation stands above the compiler, so it is a library of its own, as the vendor's acl_rtc is.
belay_add_layer(rtc VERSION 0.1.0 DEPENDS runtime)
target_link_libraries(belay_rtc PRIVATE belay_compiler)
