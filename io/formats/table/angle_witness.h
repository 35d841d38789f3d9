// Angles with no unit are read as degrees. This watches one device's rows for whether that is safe.
//
// Radians that wrap stay within 2 pi. Those that are unwrapped, as a filter's heading often is,
// pass that on one axis. They do so smoothly, and the path turns by as many radians as they do.
#pragma once

#include <cstdint>
#include <optional>

#include "afield/math.h"

namespace afield {

class AngleWitness {
 public:
  // Of several devices' verdicts, the last in this order holds for the table.
  enum class Verdict : uint8_t { kNeverTurns, kNarrow, kMayBeUnwrapped, kDegrees, kTurnsWithPath };

  // `angles` are as the table has them. `place` is in any unit of length.
  void Add(Vec3 angles, double time_s, const std::optional<Vec3>& place);
  Verdict Judge() const;
  double widest() const;

 private:
  struct Moment {
    Vec3 angles;
    double time_s = 0;
    Vec3 place{};
  };

  void AddPace(const Moment& now);
  void AddLeg(const Moment& now);

  std::optional<Moment> first_;
  Vec3 last_;
  Vec3 widest_;
  double longest_step_ = 0;

  Moment paced_;
  double fastest_per_s_ = 0;
  double travelled_ = 0;
  double elapsed_s_ = 0;

  // The path is cut into legs. At each corner, its bend is set against the change of the angles.
  std::optional<Moment> corner_;
  std::optional<Vec3> course_;  // Of the last leg.
  Vec3 leg_angles_;             // Their mean over it.
  int64_t corners_ = 0;
  double bends_squared_ = 0;
  double turns_squared_ = 0;
  Vec3 agreement_;
};

}  // namespace afield
