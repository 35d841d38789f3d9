#pragma once

#include <optional>

#include "afield/time.h"
#include "core/tracking/walk_filter.h"

namespace afield {

// A horizontal position in the real frame, from a GNSS receiver or a surveyed marker.
struct PlaceFix {
  Time time;
  Vec3 position_m;
  double sigma_m = 0;  // Positive.
  std::optional<Vec3> velocity_mps{};
};

// Decides how far each fix is to be believed, and keeps the filter that those believed go into.
//
// Most of a receiver's stated error changes only over minutes, and no filter can remove that. How
// much of it is scatter from fix to fix differs between receivers, so it is learnt.
class WalkEstimator {
 public:
  // False if it changed nothing: a fix no later than the newest is ignored.
  bool Add(const PlaceFix& fix);
  // The next fix is of another kind, so its distance from the estimate is not to be held against
  // it, or taken for speed.
  void ChangeSource() { source_changed_ = true; }

  bool empty() const { return believed_.fixes == 0; }
  // The estimate is for this time, the newest fix's.
  Time time() const { return believed_.time; }
  const WalkFilter& filter() const { return believed_.filter; }
  // Of the whole error, and of the part that is scatter.
  double sigma_m() const;
  double scatter_m() const;

  void Visit(StateVisitor& state);

 private:
  // One account of where the fixes are going.
  struct Account {
    WalkFilter filter;
    Time time;
    Time since;
    int fixes = 0;
    double slow_variance_m2 = 0;  // The stated variance lately.

    void Begin(const PlaceFix& fix, double scatter_share);
    // Moves on to the fix's time and takes its velocity. Takes its position too, and returns true,
    // if that is plausible.
    bool Follow(const PlaceFix& fix, double scatter_share);
    void Visit(StateVisitor& state);
  };

  void LearnScatter(const PlaceFix& fix);

  Account believed_;
  Account rival_;  // Of the fixes that are being rejected, in case they turn out to be right.
  bool source_changed_ = false;
  double scatter_share_ = 0.3;  // Of the stated variance.
  int scatters_ = 0;
  // The last fix believed, and the velocity from the one before it.
  Time last_time_;
  Vec3 last_position_m_;
  std::optional<Vec3> last_stride_mps_;
  double last_stride_s_ = 0;
};

}  // namespace afield
