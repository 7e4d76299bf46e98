#pragma once

#include <span>
#include <string>
#include <vector>

#include "jobs/export/export_item.h"

namespace repose {

/// A colour image with the fitted body projected onto it.
struct CocoImage {
  std::string fileName;  ///< From the dataset's folder.
  Eigen::Vector2i size;
  Eigen::Matrix<double, 3, 17> keypoints;  ///< Column, row and visibility.
  Eigen::Vector4d box;                     ///< Left, top, width and height.
  double area = 0;
};

/// One for each of the item's covers, all of which have a colour image. Throws Error if one cannot be read or placed.
[[nodiscard]] std::vector<CocoImage> cocoImages(const ExportItem& item);
[[nodiscard]] std::string cocoFile(std::span<const CocoImage> images);

}  // namespace repose
