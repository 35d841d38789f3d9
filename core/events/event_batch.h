#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "afield/world.h"
#include "core/physics/step_report.h"

namespace afield {

// In the order that they are raised within one phase of a tick.
enum class BodyEvent : uint8_t {
  kAppeared,
  kVanished,
  kTilted,
  kLevelled,
  kApproached,
  kParted,
  kTouched,
  kHit,
  kSeparated,
  kLanded,
  kBumped,
  kFell,
  kEncroached,
  kEntered,
  kLeftVolume,
  kInPath,
  kOutOfPath,
  kJointBroke,
};

std::vector<EventType> BodyEventTypes();

// The values of the field "cause", which says that a state did not end by itself.
inline constexpr std::string_view kCauseLost = "lost";
inline constexpr std::string_view kCauseDestroyed = "destroyed";

// Collects one phase's events, and raises them by kind, then subject, then object.
class EventBatch {
 public:
  // The result is valid until the next call.
  Event& Add(BodyEvent kind, Party subject, Party object = {.chunk = kNobody});
  void RaiseAll(World& world);

 private:
  static constexpr int kNobody = kGroundChunk - 1;

  struct Entry {
    BodyEvent kind;
    Party subject;
    Party object;
    size_t index;

    auto operator<=>(const Entry&) const = default;
  };

  std::vector<Entry> entries_;
  std::vector<Event> events_;
};

}  // namespace afield
