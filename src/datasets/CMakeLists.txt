repose_add_layer(datasets PUBLIC repose_body)
