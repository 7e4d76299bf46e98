find_package(mujoco REQUIRED)
repose_add_layer(simulation PUBLIC repose_fitting PRIVATE mujoco::mujoco)
target_compile_options(repose_simulation PRIVATE $<$<CONFIG:Release>:-O3> -fno-semantic-interposition)
