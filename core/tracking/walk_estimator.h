#pragma once

#include "core/tracking/fix_noise.h"
#include "core/tracking/turn_rate.h"
#include "core/tracking/walk_filter.h"

namespace afield {

// Decides how far each fix is to be believed, and keeps the filter that those believed go into.
class WalkEstimator {
 public:
  enum class Outcome : uint8_t {
    kIgnored,     // It is stale, or no later than the newest, and has changed nothing.
    kRejected,    // Its position is taken for a leap.
    kFollowsOn,   // It continues the path.
    kBegins,      // It is the first of its kind, or the first for a long time.
    kOverturned,  // The fixes that were being rejected are now believed.
  };

  Outcome Add(const PlaceFix& fix);
  FixTrust TrustIn(const PlaceFix& fix) const;

  bool empty() const { return believed_.fixes == 0; }
  // The estimate is for this time, the newest fix's.
  Time time() const { return believed_.time; }
  bool by_markers() const { return by_markers_; }
  const WalkFilter& filter() const { return believed_.filter; }
  double turn_radps() const { return believed_.turn.expected_radps(); }
  // Of the whole error, slow and fast.
  double sigma_m() const;

  void Visit(StateVisitor& state);

 private:
  struct RawStep {
    Vec3 position_m;
    Vec3 stride_mps;

    void Visit(StateVisitor& state);
  };

  // One account of where the fixes are going.
  struct Account {
    WalkFilter filter;
    TurnRate turn;
    Time time;
    Time since;
    int fixes = 0;
    double slow_variance_m2 = 0;        // The stated variance lately.
    std::optional<RawStep> last_taken;  // Missing if the last fix was rejected.

    void Begin(const PlaceFix& fix, const FixNoise& noise);
    // Moves on to the fix's time and takes its velocity. Takes its position too, and returns true,
    // if that is plausible. For a suspect fix, the doubt that has grown meanwhile is no excuse.
    bool Follow(const PlaceFix& fix, const FixNoise& noise, bool suspect = false);
    // Whether a receiver that is on the move has sent its last position again.
    bool IsStale(const PlaceFix& fix) const;
    // From the place expected at its time.
    double MissM(const PlaceFix& fix) const;
    // The variance to give the fix.
    double VarianceOf(const PlaceFix& fix, const FixNoise& noise) const;
    // The same, once the fix has shown up what it can of the error before it.
    double Weigh(const PlaceFix& fix, const FixNoise& noise);
    void Visit(StateVisitor& state);
  };

  // Takes a fix that the believed account has rejected. True if it is time to give that up.
  bool RivalPrevails(const PlaceFix& fix, const FixNoise& noise);

  Account believed_;
  Account rival_;  // Of the fixes that are being rejected, in case they turn out to be right.
  Time rejecting_since_;
  double first_rejected_by_m_ = 0;
  bool by_markers_ = false;
  FixNoise receiver_noise_;
  FixNoise marker_noise_;
};

}  // namespace afield
