find_package(PNG REQUIRED)
find_package(libdeflate REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
repose_add_layer(formats PUBLIC repose_core PRIVATE PNG::PNG libdeflate::libdeflate_shared ${MATIO_LIBRARY} ${ZIP_LIBRARY}
  nlohmann_json::nlohmann_json)
