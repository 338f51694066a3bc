belay_add_layer(c_api VERSION 0.2.0 DEPENDS runtime OWN_HEADERS simt)
