# Everything Repose is built from. ./run creates this environment in the user's cache folder.
name: repose
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - gxx>=15
  - cmake
  - ninja
  - ccache
  - mold
  - clang-tools=22
  - clang-22  # the headers that clang-tidy needs
  - qt6-main=6.11
  - vtk=9.6
  - ceres-solver=2.2=cpu*
  - libmujoco=3.12
  - libtorch=2.10=cpu*
  - tomlplusplus
  - libpng
  - libdeflate
  - eigen=5.0
  - libmatio
  - libzip
  - tbb-devel
  - cli11
  - libsqlite
  - nlohmann_json
  - xxhash
  - libgl-devel
  - libegl-devel
  - libopengl-devel
  - mesalib
  - fonts-conda-ecosystem
  # For the programs in tools/ and benchmarks/ only.
  - python
  - numpy
  - scipy
  - mypy
