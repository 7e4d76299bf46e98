#pragma once

#include <string>

#include "jobs/export/export_item.h"

// The formats with a file for each pose. docs/exports.md describes their keys and frames.
namespace repose {

[[nodiscard]] std::string slp3dFitsFile(const ExportItem& item);
[[nodiscard]] std::string smplxFile(const ExportItem& item);
[[nodiscard]] std::string amassFile(const ExportItem& item);
[[nodiscard]] std::string smplFile(const ExportItem& item);
[[nodiscard]] std::string bvhFile(const ExportItem& item);
[[nodiscard]] std::string plyFile(const ExportItem& item);
[[nodiscard]] std::string objFile(const ExportItem& item);
[[nodiscard]] std::string gltfFile(const ExportItem& item);
[[nodiscard]] std::string vtpFile(const ExportItem& item);

/// A built-in body as an npz with SMPL's keys, without which its parameters mean nothing to other programs.
[[nodiscard]] std::string builtInBodyFile(const BodyModel& model);

}  // namespace repose
