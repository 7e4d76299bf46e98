find_package(SQLite3 REQUIRED)
repose_add_layer(study PUBLIC repose_fitting PRIVATE SQLite3::SQLite3)
