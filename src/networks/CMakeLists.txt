# This folder needs only LibTorch. Configured by itself, it builds `repose-train` for a machine with a GPU.
cmake_minimum_required(VERSION 3.20)
if(NOT PROJECT_NAME)
  project(ReposeNetworks LANGUAGES C CXX)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
endif()

# LibTorch's own CMake package demands the development files of all that it was built with.
find_path(TORCH_HEADERS torch/library.h REQUIRED)
find_library(TORCH_CPU torch_cpu REQUIRED)
find_library(TORCH_C10 c10 REQUIRED)
find_library(TORCH_CUDA torch_cuda)
add_library(repose_torch INTERFACE)
target_include_directories(repose_torch SYSTEM INTERFACE ${TORCH_HEADERS} ${TORCH_HEADERS}/torch/csrc/api/include)
target_link_libraries(repose_torch INTERFACE ${TORCH_CPU} ${TORCH_C10})
if(TORCH_CUDA)
  # Nothing calls it by name: it registers its kernels when it is loaded.
  target_link_libraries(repose_torch INTERFACE -Wl,--push-state,--no-as-needed ${TORCH_CUDA} -Wl,--pop-state)
endif()

# A library of its own, since loading LibTorch takes longer than most commands do.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(repose_networks SHARED ${sources})
target_include_directories(repose_networks PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(repose_networks PRIVATE repose_torch)
set_target_properties(repose_networks PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
target_precompile_headers(repose_networks PRIVATE <filesystem> <format> <fstream> <torch/nn/module.h>
  <torch/nn/modules/batchnorm.h> <torch/nn/modules/conv.h> <torch/nn/modules/linear.h>
  <torch/nn/modules/container/modulelist.h> <torch/nn/modules/container/sequential.h>)
# The time goes in LibTorch's kernels, so optimising the calls to them would only slow the build.
target_compile_options(repose_networks PRIVATE -O0 -fvisibility=hidden)

add_executable(repose-train main.cpp)
target_link_libraries(repose-train PRIVATE repose_networks)
