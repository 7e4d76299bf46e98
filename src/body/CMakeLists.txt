find_library(XXHASH_LIBRARY xxhash REQUIRED)
repose_add_layer(body PUBLIC repose_formats PRIVATE ${XXHASH_LIBRARY})
