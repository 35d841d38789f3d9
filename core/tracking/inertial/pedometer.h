// Steps, from the way that walking bounces a sensor up and down. The Reckoner turns them into a
// path, and learns how long this player's really are.
#pragma once

#include "afield/state.h"

namespace afield {

class Pedometer {
 public:
  // `up_mps2` is the vertical acceleration over the last `elapsed_s`, without gravity.
  void Add(double up_mps2, double elapsed_s);

  // Of a typical adult who stepped like this. It falls to zero once a step is overdue.
  double speed_mps() const { return speed_mps_; }
  bool stepping() const;

  void Visit(StateVisitor& state);

 private:
  void Step();

  // Two low-pass stages, and the mean that a wrong scale or bias leaves.
  double rough_mps2_ = 0;
  double smooth_mps2_ = 0;
  double mean_mps2_ = 0;
  bool rising_ = false;
  double trough_mps2_ = 0;
  double peak_mps2_ = 0;
  double usual_swing_mps2_ = 0;
  double since_step_s_ = 10;
  double period_s_ = 0;
  double stride_m_ = 0;
  double speed_mps_ = 0;
};

}  // namespace afield
