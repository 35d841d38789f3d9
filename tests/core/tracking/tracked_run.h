// A tracker with a level, a vocabulary and a queue of samples, for tests and benchmarks.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/tracking/tracker.h"

namespace afield {

inline const Role kHead{1, "head"};
inline const Role kGun{1, "gun"};

constexpr Time At(double seconds) { return Time{} + Seconds(seconds); }

// Aborts if the text is not JSON.
Value Json(std::string_view text);

// Its actions are fire, reload and jump, and its axes strafe and advance.
class TrackedRun {
 public:
  explicit TrackedRun(const Value& rig = {}, const Anchor& anchor = {});

  // The rig's mistakes.
  const absl::Status& status() const { return status_; }
  Tracker& tracker() { return *tracker_; }
  Time now() const { return level_.rate.StartOf(ticks_); }
  TrackedPose Now(const Role& role = kHead) const { return tracker_->PoseAt(role, now()); }
  Vec3 Position(const Role& role = kHead) const { return Now(role).world_from_body.position_m; }
  Quat Orientation(const Role& role = kHead) const { return Now(role).world_from_body.orientation; }
  double YawDeg(const Role& role = kHead) const { return Degrees(Yaw(Orientation(role))); }

  StreamId Declare(StreamDeclaration declaration);
  // Samples may be sent in any order, and are taken in order of arrival.
  void Send(Sample sample);
  void Send(StreamId stream, double arrival_s, Payload payload);
  // Sends payload(t) at `rate_hz`, from `from_s` up to but not including `to_s`.
  void SendEach(StreamId stream, double rate_hz, double from_s, double to_s,
                const std::function<Payload(double t_s)>& payload);

  void Step();
  // Calls `after_tick` with each tick's end.
  void RunTo(double seconds, const std::function<void(double t_s)>& after_tick = {});

  // Everything so far. Changes read "lost player1/head".
  const std::vector<std::string>& changes() const { return changes_; }
  const std::vector<Action>& actions() const { return actions_; }
  const std::vector<Jump>& jumps() const { return jumps_; }
  // The greatest speed of player 1's head from one tracked tick to the next, since last asked.
  double TakeTopSpeedMps();

  // The floor's height, which is zero unless this is set.
  Tracker::FloorQuery floor;
  int floor_queries = 0;

 private:
  Level level_;
  Vocabulary vocabulary_;
  std::unique_ptr<Tracker> tracker_;
  absl::Status status_;
  Tick ticks_ = 0;
  StreamId streams_ = 0;
  std::deque<Sample> queue_;
  std::vector<Sample> due_;
  std::vector<std::string> changes_;
  std::vector<Action> actions_;
  std::vector<Jump> jumps_;
  std::optional<Vec3> last_head_m_;
  double top_speed_mps_ = 0;
};

}  // namespace afield
