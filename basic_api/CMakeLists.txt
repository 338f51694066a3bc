belay_add_layer(basic_api VERSION 0.1.0 DEPENDS runtime OWN_HEADERS tensor_api)
