#include "tests/core/tracking/tracked_run.h"

#include <algorithm>
#include <utility>

#include "io/base/json.h"

namespace afield {

Value Json(std::string_view text) { return ParseJson(text, "test").value(); }

TrackedRun::TrackedRun(const Value& rig, const Anchor& anchor)
    : level_{.anchor = anchor},
      vocabulary_{.role_parts = {"shield"},
                  .actions = {"fire", "reload", "jump"},
                  .axes = {"strafe", "advance"}} {
  const ValueReader reader(rig, "rig.json");
  tracker_ = std::make_unique<Tracker>(reader, level_, vocabulary_, [this](Vec3 point_m) {
    ++floor_queries;
    return floor ? floor(point_m) : 0.0;
  });
  status_ = reader.Finish();
}

StreamId TrackedRun::Declare(StreamDeclaration declaration) {
  Send({streams_, now(), std::nullopt, std::move(declaration)});
  return streams_++;
}

void TrackedRun::Send(Sample sample) {
  const auto place =
      std::upper_bound(queue_.begin(), queue_.end(), sample.arrival,
                       [](Time arrival, const Sample& other) { return arrival < other.arrival; });
  queue_.insert(place, std::move(sample));
}

void TrackedRun::Send(StreamId stream, double arrival_s, Payload payload) {
  Send({stream, At(arrival_s), At(arrival_s), std::move(payload)});
}

void TrackedRun::SendEach(StreamId stream, double rate_hz, double from_s, double to_s,
                          const std::function<Payload(double)>& payload) {
  for (int i = 0; from_s + i / rate_hz < to_s; ++i) {
    Send(stream, from_s + i / rate_hz, payload(from_s + i / rate_hz));
  }
}

void TrackedRun::Step() {
  ++ticks_;
  due_.clear();
  for (; !queue_.empty() && queue_.front().arrival < now(); queue_.pop_front()) {
    due_.push_back(std::move(queue_.front()));
  }
  tracker_->Update(due_, now());
  for (const TrackingChange& change : tracker_->changes()) {
    changes_.push_back((change.tracked ? "regained " : "lost ") + change.role.ToString());
  }
  actions_.insert(actions_.end(), tracker_->actions().begin(), tracker_->actions().end());
  jumps_.insert(jumps_.end(), tracker_->jumps().begin(), tracker_->jumps().end());

  const TrackedPose head = Now();
  const Vec3 head_m = head.world_from_body.position_m;
  if (head.tracked() && last_head_m_) {
    top_speed_mps_ =
        std::max(top_speed_mps_, Distance(head_m, *last_head_m_) / level_.rate.period_s());
  }
  last_head_m_ = head.tracked() && head.has_position ? std::optional(head_m) : std::nullopt;
}

void TrackedRun::RunTo(double seconds, const std::function<void(double)>& after_tick) {
  // A tick's end is rounded down to the nanosecond.
  while (now() + Duration{1} < At(seconds)) {
    Step();
    if (after_tick) after_tick(now().seconds());
  }
}

double TrackedRun::TakeTopSpeedMps() { return std::exchange(top_speed_mps_, 0); }

}  // namespace afield
