#include "core/resources.h"

#include "core/error.h"

struct EmbeddedResource {
  const char* name;
  const char* data;
  std::size_t size;
};
// Written by cmake/EmbedResources.cmake; a null name ends it.
extern "C" const EmbeddedResource kEmbeddedResources[];

namespace repose {

std::string_view resource(std::string_view name) {
  for (const EmbeddedResource* entry = kEmbeddedResources; entry->name != nullptr; ++entry) {
    if (name == entry->name) return {entry->data, entry->size};
  }
  throw Error("This build of Repose lacks the resource {}", name);
}

}  // namespace repose
