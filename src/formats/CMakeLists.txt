find_package(PNG REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
repose_add_layer(formats PUBLIC repose_core PRIVATE PNG::PNG ${MATIO_LIBRARY} ${ZIP_LIBRARY})
