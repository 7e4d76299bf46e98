repose_add_layer(body PUBLIC repose_core)
