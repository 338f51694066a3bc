belay_add_layer(adv_api VERSION 0.2.0 DEPENDS basic_api INCLUDES "${BELAY_TILING_DATA_INCLUDES}" OWN_HEADERS convolution matmul)
