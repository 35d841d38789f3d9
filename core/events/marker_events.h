#pragma once

#include <map>
#include <span>
#include <string_view>
#include <utility>

#include "afield/table.h"
#include "core/events/event_batch.h"
#include "core/events/thresholds.h"

namespace afield {

struct SeenMarker {
  EntityId id{};
  Pose pose{};
  Vec3 velocity_mps{};
};

// The events that follow from markers' poses alone: appeared, tilted, approached and their ends.
class MarkerEvents {
 public:
  // `seen` has every marker that is tracked, in handle order.
  void Update(std::span<const SeenMarker> seen, const Thresholds& thresholds, double step_s,
              EventBatch& batch);
  // Ends every state that the marker is in.
  void Vanish(EntityId marker, Vec3 last_seen_m, std::string_view cause, EventBatch& batch);

  void Visit(StateVisitor& state);

 private:
  // A state that changes only when the reason to has lasted a while, so that jitter cannot flip it.
  struct Latch {
    bool on = false;
    double pressed_s = 0;

    // Returns whether it has just changed.
    bool Press(bool pressed, double step_s, double settle_s);
    void Visit(StateVisitor& state);
    bool operator==(const Latch&) const = default;
  };

  void UpdateTilt(const SeenMarker& marker, const Thresholds& thresholds, double step_s,
                  EventBatch& batch);
  void UpdateNearness(const SeenMarker& first, const SeenMarker& second,
                      const Thresholds& thresholds, double step_s, EventBatch& batch);

  Table<Latch> tilted_;                                  // A row for each marker that has appeared.
  std::map<std::pair<EntityId, EntityId>, Latch> near_;  // Only the latches that are not idle.
};

}  // namespace afield
