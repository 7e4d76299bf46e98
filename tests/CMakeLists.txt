# Each tests/LAYER/NAME_test.cpp is one Qt Test program, built as LAYER_NAME_test and run as LAYER/NAME.

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp support/*.h)
add_library(repose_test_support STATIC ${support_sources})
target_include_directories(repose_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(repose_test_support PUBLIC repose_simulation Qt6::Test Qt6::Widgets)
target_compile_definitions(repose_test_support PRIVATE REPOSE_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/repose"
  REPOSE_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
repose_use_qt(repose_test_support)

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
foreach(source IN LISTS test_sources)
  string(REGEX MATCH "^([a-z]+)/(.+)_test.cpp$" _ ${source})
  set(layer ${CMAKE_MATCH_1})
  set(name ${layer}/${CMAKE_MATCH_2})
  set(target ${layer}_${CMAKE_MATCH_2}_test)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE repose_${layer} repose_test_support)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  repose_use_qt(${target})
  if(layer STREQUAL "app")
    add_dependencies(${target} repose)
  endif()
  if(layer MATCHES "widgets|app")
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/with_display $<TARGET_FILE:${target}>)
  else()
    add_test(NAME ${name} COMMAND ${target})
  endif()
  # Keeps the tests away from the user's own settings and caches.
  set(home ${CMAKE_CURRENT_BINARY_DIR}/home/${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "XDG_CONFIG_HOME=${home}/config;XDG_CACHE_HOME=${home}/cache;XDG_DATA_HOME=${home}/data")
endforeach()
