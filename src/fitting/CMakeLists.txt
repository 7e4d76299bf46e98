find_package(Ceres REQUIRED)
repose_add_layer(fitting PUBLIC repose_datasets PRIVATE repose_formats)
# Ceres's TinySolver and Jet are headers. Its library would load SuiteSparse and a BLAS at each start for nothing.
target_include_directories(repose_fitting SYSTEM PRIVATE $<TARGET_PROPERTY:Ceres::ceres,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(repose_fitting PRIVATE $<$<CONFIG:Release>:-O3> -fno-semantic-interposition)
