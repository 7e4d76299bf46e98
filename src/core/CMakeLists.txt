find_package(TBB REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/EmbedResources.cmake)
repose_add_layer(core PRIVATE TBB::tbb)
repose_embed_resources(repose_core)
