// Tells a sensor that has frozen from one that is still. Drivers and bridges often go on sending a
// dead tracker's last reading, so silence alone does not show that it is lost.
#pragma once

#include <optional>

#include "afield/math.h"
#include "afield/state.h"

namespace afield {

// Watches one three-valued reading, as the device gave it.
//
// A noisy sensor never repeats itself exactly, so one that begins to has frozen. A script, a mouse
// or a coarse sensor repeats itself whenever it rests. Noise is told from those by zigzag: it bends
// the reading's path to and fro, across its direction, by more than rounding could.
class FreezeWatch {
 public:
  void Add(Time arrival, Vec3 reading);
  bool frozen() const { return frozen_; }

  void Visit(StateVisitor& state);

 private:
  void Repeat(Time arrival);
  void Change(Time arrival, Vec3 reading);

  std::optional<Vec3> last_;
  Time changed_;
  int repeats_ = 0;
  Vec3 step_;
  double earlier_length_ = 0;  // Of the step before that.
  Vec3 swerve_;
  Vec3 kink_;              // How the swerve has changed.
  double resolution_ = 1;  // The finest that the readings have shown.
  double zigzag_ = 0;      // The share of recent readings that did.
  bool noisy_ = false;
  Time may_rest_until_;
  bool frozen_ = false;
};

}  // namespace afield
