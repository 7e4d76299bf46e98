#pragma once

#include <map>
#include <mutex>

#include "datasets/slp_writer.h"
#include "formats/array.h"
#include "jobs/simulate_job.h"

namespace repose {

/// Writes one person's files below `folder`, as the options ask. The bytes do not depend on the order of the poses.
class PersonWriter {
 public:
  PersonWriter(std::filesystem::path folder, const SimulateOptions& options, int person);

  /// Safe to call from several threads.
  void add(const SimulatedPose& pose);
  /// Needs at least one pose.
  void finish();

 private:
  std::filesystem::path folder_;
  const SimulateOptions& options_;
  int person_;
  SlpSubjectWriter slp_;
  std::mutex mutex_;
  Physique physique_;
  NamedArrays ofPerson_;
  std::map<int, NamedArrays> ofPoses_;  ///< By number.
};

}  // namespace repose
