repose_add_layer(viz PUBLIC repose_fitting)
