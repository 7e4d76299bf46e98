#include "support/scratch_folder.h"

namespace repose::test {

std::filesystem::path ScratchFolder::path() const { return QDir(folder_.path()).filesystemPath(); }

}  // namespace repose::test
