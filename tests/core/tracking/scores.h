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

// Paths are within the real data. Aborts if the import is refused.
RecordedSamples LoadRecording(const std::string& path, ImportOptions options = {});

// Errors: the mean, unless a name says otherwise.
struct Score {
  double ours = 0;
  double held = 0;  // Of holding the last sample.

  double ratio() const { return ours / held; }
};

struct WalkScore {
  Score error_m;
  Score median_error_m;
  double top_speed_mps = 0;  // From one tick to the next.
};

// Gives the tracker one fix in `every`, and compares its present position with each of the others.
// Without `doppler`, the fixes lose their speed and course, as in a GPX file.
WalkScore ScoreThinnedWalk(const RecordedSamples& walk, int every, bool doppler);

struct PredictionScore {
  Score position_m;
  Score orientation_rad;
};

// At each of the role's samples, asks for the pose `ahead` of it, and compares that with the
// recording's own, interpolated. The tracker has had one sample in `every`, up to that one.
PredictionScore ScorePrediction(const RecordedSamples& poses, const Role& role, Duration ahead,
                                int every = 1);

}  // namespace afield
