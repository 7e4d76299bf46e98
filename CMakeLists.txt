cmake_minimum_required(VERSION 3.29)
project(Repose VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Eigen3 REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Widgets Test)
include(cmake/Layers.cmake)

# A layer uses only those before it.
foreach(layer core formats body datasets fitting simulation networks inference analysis viz study jobs widgets app)
  add_subdirectory(src/${layer})
endforeach()

add_subdirectory(benchmarks/review)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
