#include "core/events/marker_events.h"

namespace afield {

bool MarkerEvents::Latch::Press(bool pressed, double step_s, double settle_s) {
  pressed_s = pressed ? pressed_s + step_s : 0;
  if (pressed_s <= settle_s) return false;
  *this = {.on = !on};
  return true;
}

void MarkerEvents::Latch::Visit(StateVisitor& state) {
  state.Field("on", on);
  state.Field("pressed_s", pressed_s);
}

void MarkerEvents::UpdateTilt(const SeenMarker& marker, const Thresholds& thresholds, double step_s,
                              EventBatch& batch) {
  const double tilt_deg = Degrees(Acos((marker.pose.orientation * kUp).z));
  const Latch before = *tilted_.Find(marker.id);
  Latch latch = before;
  const bool across =
      latch.on ? tilt_deg <= thresholds.levelled_deg : tilt_deg >= thresholds.tilted_deg;
  if (latch.Press(across, step_s, thresholds.settle_s)) {
    batch.Add(latch.on ? BodyEvent::kTilted : BodyEvent::kLevelled, {marker.id})
        .With("tilt_deg", tilt_deg);
  }
  if (latch != before) *tilted_.Edit(marker.id) = latch;
}

void MarkerEvents::UpdateNearness(const SeenMarker& first, const SeenMarker& second,
                                  const Thresholds& thresholds, double step_s, EventBatch& batch) {
  const double distance_m = Distance(first.pose.position_m, second.pose.position_m);
  const std::pair key(first.id, second.id);
  if (distance_m > thresholds.approached_m && !near_.contains(key)) return;
  Latch& latch = near_[key];
  const bool across =
      latch.on ? distance_m >= thresholds.parted_m : distance_m <= thresholds.approached_m;
  if (latch.Press(across, step_s, thresholds.settle_s)) {
    batch.Add(latch.on ? BodyEvent::kApproached : BodyEvent::kParted, {first.id}, {second.id})
        .With("distance_m", distance_m)
        .With("speed_mps", Distance(first.velocity_mps, second.velocity_mps));
  }
  if (latch == Latch{}) near_.erase(key);
}

void MarkerEvents::Update(std::span<const SeenMarker> seen, const Thresholds& thresholds,
                          double step_s, EventBatch& batch) {
  for (size_t i = 0; i < seen.size(); ++i) {
    const SeenMarker& marker = seen[i];
    if (tilted_.Find(marker.id) == nullptr) {
      tilted_.Add(marker.id);
      batch.Add(BodyEvent::kAppeared, {marker.id}).With("point_m", marker.pose.position_m);
    }
    UpdateTilt(marker, thresholds, step_s, batch);
    for (const SeenMarker& other : seen.subspan(i + 1)) {
      UpdateNearness(marker, other, thresholds, step_s, batch);
    }
  }
}

void MarkerEvents::Vanish(EntityId marker, Vec3 last_seen_m, std::string_view cause,
                          EventBatch& batch) {
  const Latch* tilted = tilted_.Find(marker);
  if (tilted == nullptr) return;
  batch.Add(BodyEvent::kVanished, {marker}).With("point_m", last_seen_m).With("cause", cause);
  if (tilted->on) batch.Add(BodyEvent::kLevelled, {marker}).With("cause", cause);
  tilted_.Remove(marker);
  for (auto entry = near_.begin(); entry != near_.end();) {
    const auto [first, second] = entry->first;
    if (first != marker && second != marker) {
      ++entry;
      continue;
    }
    if (entry->second.on) batch.Add(BodyEvent::kParted, {first}, {second}).With("cause", cause);
    entry = near_.erase(entry);
  }
}

void MarkerEvents::Visit(StateVisitor& state) {
  state.Field("tilted", tilted_);
  state.Field("near", near_);
}

}  // namespace afield
