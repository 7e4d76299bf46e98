#pragma once

#include <string>
#include <variant>
#include <vector>

#include "viz/canvas.h"
#include "viz/view.h"

namespace repose {

/// The words on pictures. The window passes their translations.
struct Wording {
  std::string colour = "Colour";
  std::string infrared = "Infrared";
  std::string depth = "Depth";
  std::string pressure = "Pressure, measured";
  std::string simulatedPressure = "Pressure, simulated";
  std::string pressureOfFit = "Simulated from the fit";
  std::string inferredPressure = "Pressure, inferred";
  std::string rescaledPressure = "Measured, rescaled";
  std::string rescaledSimulatedPressure = "Simulated, rescaled";
  std::string inferredDifference = "Inferred minus recorded";
  std::string simulatedDifference = "Simulated minus recorded";
  std::string notInferred = "No inferred body";
  std::string nothingToCompare = "Nothing to compare";
  std::string notFitted = "Needs a fit";
  std::string notRecorded = "Not recorded";
  std::string notRead = "Missing or unreadable";
  std::string left = "Left";
  std::string right = "Right";
  std::string distance = "From depth (mm) · grey: hidden";
  std::string height = "Height above bed (cm)";
  std::string calibratedPressure = "Pressure (kPa)";
  std::string rawPressure = "Uncalibrated (raw units)";
  std::string rescaledTo = "kPa, rescaled to %1 kg";
  std::string difference = "Difference (kPa)";
  std::string onSkinInKpa = "%1 (kPa) · grey: none";  ///< Of a pressure's title, as is the next.
  std::string onSkinRaw = "%1 (raw) · grey: none";
};

struct ColourScale {
  ColourMap map = ColourMap::Height;
  double low = 0;
  double high = 1;
  bool openEnded = false;  ///< Higher values look the same as `high`.
  std::string name;        ///< With the unit.
};

struct Swatch {
  Colour colour;
  std::string name;
};

struct Caption {
  std::string title;
  std::variant<std::vector<Swatch>, ColourScale, std::string> key;  ///< The last is a line of text.
};

/// The pixels that a caption takes above its picture.
[[nodiscard]] int titleHeight(double scale);
/// What is left of a panel for the picture.
[[nodiscard]] Frame pictureFrame(const Frame& panel);
/// A panel: the picture with its title above and its key below.
[[nodiscard]] Canvas captioned(const Canvas& picture, const Caption& caption, const Theme& theme);

}  // namespace repose
