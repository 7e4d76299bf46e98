find_library(XXHASH_LIBRARY xxhash REQUIRED)
repose_add_layer(inference PUBLIC repose_simulation repose_analysis
  PRIVATE repose_formats ${CMAKE_DL_LIBS} ${XXHASH_LIBRARY})
add_dependencies(repose_inference repose_networks)
set_source_files_properties(weights.cpp PROPERTIES
  COMPILE_DEFINITIONS REPOSE_NETWORKS="$<TARGET_FILE:repose_networks>")
