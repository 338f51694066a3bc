belay_add_layer(basic_api VERSION 0.2.0 DEPENDS runtime OWN_HEADERS tensor_api)
