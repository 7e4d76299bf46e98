# Compiles the data files of resources/ into a target, so that the program finds them wherever it is moved.
function(repose_embed_resources target)
  set(folder ${PROJECT_SOURCE_DIR}/resources)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.npz ${folder}/*.pt)
  set(arrays "")
  set(table "")
  foreach(name IN LISTS names)
    string(MAKE_C_IDENTIFIER ${name} symbol)
    string(APPEND arrays "static const unsigned char ${symbol}[] = {\n#embed \"${folder}/${name}\"\n};\n")
    string(APPEND table "  {\"${name}\", ${symbol}, sizeof ${symbol}},\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_resources.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <stddef.h>
@arrays@
const struct { const char* name; const unsigned char* data; size_t size; } kEmbeddedResources[] = {
@table@  {NULL, NULL, 0}
};
]])
  set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  add_library(${target}_resources STATIC ${source})
  target_link_libraries(${target} PRIVATE ${target}_resources)
endfunction()
