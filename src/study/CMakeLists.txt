find_package(SQLite3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(libdeflate REQUIRED)
repose_add_layer(study PUBLIC repose_fitting
  PRIVATE SQLite3::SQLite3 nlohmann_json::nlohmann_json libdeflate::libdeflate_shared)
