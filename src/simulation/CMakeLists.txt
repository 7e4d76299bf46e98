find_package(mujoco REQUIRED)
find_package(tomlplusplus REQUIRED)
repose_add_layer(simulation PUBLIC repose_fitting PRIVATE mujoco::mujoco tomlplusplus::tomlplusplus)
target_compile_options(repose_simulation PRIVATE $<$<CONFIG:Release>:-O3> -fno-semantic-interposition)
# Lets GCC vectorise loops that choose between floating-point values. The precompiled header lacks the flag.
set_source_files_properties(cloth.cpp depth_sensor.cpp photograph.cpp
  PROPERTIES COMPILE_OPTIONS -fno-trapping-math SKIP_PRECOMPILE_HEADERS ON)
