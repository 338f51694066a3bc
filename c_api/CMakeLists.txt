belay_add_layer(c_api VERSION 0.1.0 DEPENDS runtime OWN_HEADERS simt)
