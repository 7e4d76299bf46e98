find_package(VTK REQUIRED COMPONENTS CommonCore CommonDataModel RenderingCore RenderingFreeType RenderingOpenGL2)
repose_add_layer(viz PUBLIC repose_simulation repose_analysis PRIVATE ${VTK_LIBRARIES})
set_source_files_properties(scene_renderer.cpp PROPERTIES
  COMPILE_DEFINITIONS REPOSE_EGL_VENDORS="${VTK_PREFIX_PATH}/share/glvnd/egl_vendor.d")
