// A receiver that has just started is often tens of metres out, and admits to only some of that.
// Its fixes are kept from the tracker until one is good enough to place a player, or a level, by.
#pragma once

#include <optional>

#include "afield/sample.h"
#include "afield/state.h"

namespace afield {

// Per axis: the stated accuracy or, without one, what is typical of the fix's kind and HDOP.
double SigmaOfFix(const GnssFix& fix);

class Acquisition {
 public:
  // Whether this fix, whose place must be sound, is to be used. Once one is, so are all later ones.
  bool Admits(const GnssFix& fix, Time arrival);

  void Visit(StateVisitor& state);

 private:
  bool acquired_ = false;
  std::optional<Time> first_;
  double last_lat_deg_ = 0;
  double last_lon_deg_ = 0;
  uint32_t agreeing_ = 0;
  Time agreeing_since_;
};

}  // namespace afield
