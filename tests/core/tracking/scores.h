// The tracker's accuracy on real recordings, each figure beside that of doing nothing.
#pragma once

#include <string>
#include <vector>

#include "afield/sample.h"
#include "io/import/import.h"

namespace afield {

struct RecordedSamples {
  Value rig;
  std::vector<Sample> samples;
};

// The path is within the real data, and joins any files in the options. Aborts if the import is
// refused.
RecordedSamples LoadRecording(const std::string& path, ImportOptions options = {});

// Errors: the mean, unless a name says otherwise.
struct Score {
  double ours = 0;
  double held = 0;  // Of holding the last sample.

  double ratio() const { return ours / held; }
};

// The 99th percentile of the speed of a point 1 m along the role's forward axis.
struct TipSpeeds {
  double ours_mps = 0;     // As each tick's pose gives it.
  double samples_mps = 0;  // From each sample to the next.
};
TipSpeeds ScoreTipSpeeds(const RecordedSamples& poses, const Role& role);

struct PredictionScore {
  Score position_m;
  Score orientation_rad;
};

// At each of the role's samples, asks for the pose `ahead` of it, and compares that with the
// recording's own, interpolated. The tracker has had one sample in `every`, up to that one.
PredictionScore ScorePrediction(const RecordedSamples& poses, const Role& role, Duration ahead,
                                int every = 1);

}  // namespace afield
