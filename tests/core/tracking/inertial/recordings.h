// The real recordings that the inertial tests and benchmarks are scored on.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "afield/math.h"
#include "afield/sample.h"

namespace afield {

// The rows of a text table that begin with a number.
std::vector<std::vector<double>> NumericRows(const std::string& path);

struct ImuRow {
  Time time{};
  ImuSample sample{};
  std::optional<Quat> truth{};  // Only where the row is scored.
};

struct BroadTrial {
  std::string name;
  double vqf_error_deg = 0;
  std::vector<ImuRow> rows{};
};

std::vector<BroadTrial> BroadTrials();

// Root mean squares, as BROAD defines them.
struct OrientationScore {
  double total_deg = 0;
  double tilt_deg = 0;
};

// Of a new OrientationFilter.
OrientationScore ScoreOrientation(const std::vector<ImuRow>& rows);

struct HeadRow {
  Time time{};
  double height_m = 0;
};

struct Flight {
  double takeoff_s = 0;
  double landing_s = 0;
};

struct HeadClip {
  std::string name;
  std::vector<Flight> jumps{};  // A runner's flights are not among them.
  std::vector<HeadRow> rows{};
};

std::vector<HeadClip> HeadClips();

struct HeadTracker {
  double most_hz = 1000;
  double noise_m = 0;
  double loss = 0;
  double wild = 0;  // The share of heights that have 30 cm of noise.
};

std::vector<HeadClip> AsTracked(std::vector<HeadClip> clips, const HeadTracker& tracker,
                                uint64_t seed);

struct JumpScore {
  int jumps = 0;            // With a quarter of a second of flight or more.
  int found = 0;            // Of those, before landing.
  int false_jumps = 0;      // In the clips that have no jump.
  int strays = 0;           // In the other clips, but outside every flight or twice in one.
  double mean_delay_s = 0;  // After take-off.
};

// `detect` gives the times at which it decides that a jump has begun.
using DetectJumps = std::function<std::vector<Time>(const std::vector<HeadRow>&)>;
JumpScore ScoreJumps(const std::vector<HeadClip>& clips, const DetectJumps& detect);

// With a new JumpDetector.
std::vector<Time> JumpsIn(const std::vector<HeadRow>& rows);

}  // namespace afield
