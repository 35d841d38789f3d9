// The runtime's end of the lockstep protocol: each of the app's frames is one tick of afield's.
// The feed keeps the recent ticks' poses and the state of the controls, in OpenXR's axes and time.
#pragma once

#include <openxr/openxr.h>

#include <array>
#include <deque>
#include <optional>
#include <string>

#include "afield/math.h"
#include "afield/value.h"
#include "io/xr/bindings.h"

namespace afield::xr {

// Where something is in the stage, and how it moves there.
struct Whereabouts {
  Pose pose{};
  Vec3 velocity_mps{};
  Vec3 spin_radps{};
  bool valid = true;
  bool position_tracked = true;
  bool orientation_tracked = true;
};

enum class FedBody : uint8_t { kHead, kLeftAim, kRightAim, kLeftGrip, kRightGrip };

// A controller as of the last xrSyncActions.
struct SyncedHand {
  bool present = false;
  std::array<bool, kActions.size()> held{};
  std::array<XrTime, kActions.size()> held_since{};
  std::array<double, kAxes.size()> axes{};
  std::array<bool, kAxes.size()> ever_moved{};
};

class Feed {
 public:
  // Null, with a message, unless afield started this process.
  static std::optional<Feed> FromEnvironment();

  // Answers the last tick and waits for the next, unless the run has ended. Time goes on anyway.
  void Advance();
  bool started() const { return started_; }
  bool ended() const { return ended_; }
  XrTime now() const { return now_; }
  XrDuration period() const { return period_; }
  // Counted from 1. Zero for a time that is no recent frame's.
  int64_t FrameAt(XrTime time) const;

  // Between ticks it is interpolated, and after the newest it is predicted a little way.
  Whereabouts Locate(FedBody body, XrTime time) const;
  // Takes one edge of each button, so that the app sees even the shortest press.
  const std::array<SyncedHand, 2>& Sync();
  // It goes with the answer to this tick.
  void Raise(const Value& event);

 private:
  struct FedTick {
    int64_t frame = 0;
    XrTime time = 0;
    std::array<Whereabouts, 5> bodies{};
  };
  struct FedEdge {
    bool pressed = false;
    XrTime time = 0;
  };

  Feed() = default;
  std::optional<Value> Exchange(const std::string& answer);
  void TakeAppEvents();
  void TakeTick(const Value& line);
  void TakeControls(const Value& line);
  void DropStalePresses(std::deque<FedEdge>& edges) const;

  int socket_ = -1;
  std::string introduction_;
  std::string received_;
  std::string events_;     // JSON objects, with commas between them.
  std::string app_lines_;  // What the app has written of a line that it has not ended.
  bool started_ = false;
  bool ended_ = false;
  XrTime now_ = 0;
  XrDuration period_ = 0;
  std::deque<FedTick> ticks_;
  std::array<std::array<std::deque<FedEdge>, kActions.size()>, 2> edges_;
  std::array<SyncedHand, 2> hands_;
};

}  // namespace afield::xr
