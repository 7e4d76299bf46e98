repose_add_layer(jobs PUBLIC repose_study repose_viz)
