find_package(nlohmann_json REQUIRED)
repose_add_layer(jobs PUBLIC repose_study repose_inference repose_viz PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(export/manifest.cpp simulate/set_folder.cpp
  PROPERTIES COMPILE_DEFINITIONS REPOSE_VERSION="${PROJECT_VERSION}")
