repose_add_layer(widgets QT PUBLIC repose_jobs Qt6::Widgets)
