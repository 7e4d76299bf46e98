find_package(CLI11 REQUIRED)
repose_add_layer(app QT PUBLIC repose_widgets PRIVATE CLI11::CLI11)
set_source_files_properties(command_line.cpp window/run_window.cpp
  PROPERTIES COMPILE_DEFINITIONS REPOSE_VERSION="${PROJECT_VERSION}")

add_executable(repose main.cpp)
target_link_libraries(repose PRIVATE repose_app)
repose_use_qt(repose)
