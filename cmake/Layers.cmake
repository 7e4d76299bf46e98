# What every target shares: flags, precompiled headers, and the way a folder becomes a library.

include(CheckCSourceRuns)
check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"x86-64-v3\"); }" REPOSE_AVX2)
if(REPOSE_AVX2)
  add_compile_options(-march=x86-64-v3)
endif()
add_compile_options(-fPIC -pipe -fno-math-errno -Wall -Wextra -Wpedantic)
add_compile_options($<IF:$<CXX_COMPILER_ID:GNU>,-Wshadow=local,-Wshadow>)
# GCC reports these falsely inside Eigen's vectorised code.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds> $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
add_link_options(LINKER:--as-needed)

set(common_headers <algorithm> <array> <chrono> <filesystem> <format> <fstream> <functional> <map> <memory> <mutex>
    <optional> <random> <ranges> <span> <string> <thread> <vector> <Eigen/Core> <Eigen/Geometry> <Eigen/Cholesky>)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")

add_library(repose_pch OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(repose_pch PUBLIC Eigen3::Eigen)
target_precompile_headers(repose_pch PRIVATE ${common_headers})

# Qt Test's definitions name each target's folder, which would keep targets from sharing a precompiled header.
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS "")
add_library(repose_qt_pch OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(repose_qt_pch PUBLIC Eigen3::Eigen Qt6::Widgets Qt6::Test)
target_precompile_headers(repose_qt_pch PRIVATE ${common_headers} <QApplication> <QWidget> <QPainter> <QTest>)

# Gives a target moc and the precompiled headers that include Qt. Its code only reacts to a person, so it is
# optimised lightly, which halves its build time.
function(repose_use_qt target)
  set_target_properties(${target} PROPERTIES AUTOMOC ON)
  target_link_libraries(${target} PRIVATE Qt6::Widgets)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  target_precompile_headers(${target} REUSE_FROM repose_qt_pch)
endfunction()
target_compile_options(repose_qt_pch PRIVATE $<$<CONFIG:Release>:-O1>)

# repose_add_layer(NAME [QT] [PUBLIC libraries…] [PRIVATE libraries…]): the current folder as library repose_NAME.
function(repose_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "QT" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(repose_${name} STATIC ${sources})
  target_include_directories(repose_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(repose_${name} PUBLIC Eigen3::Eigen ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
  if(layer_QT)
    repose_use_qt(repose_${name})
  else()
    target_precompile_headers(repose_${name} REUSE_FROM repose_pch)
  endif()
endfunction()
