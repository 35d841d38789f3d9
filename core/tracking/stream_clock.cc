#include "core/tracking/stream_clock.h"

#include <algorithm>

namespace afield {
namespace {

constexpr double kStretchS = 2;
constexpr size_t kStretchesForDrift = 16;
constexpr size_t kStretchesForOffset = 3;
constexpr double kMostDrift = 0.02;
// Further than this from the estimate, a stamp may be wrong or the clock may have stepped.
constexpr double kDoubtfulDelayS = 0.05;
// Later than this, sample after sample, a clock is not synchronised as it claims.
constexpr Duration kLongestTrueDelay = Seconds(3);

}  // namespace

Time StreamClock::Place(const Sample& sample, Time now) {
  const Time arrival = std::min(sample.arrival, now);
  if (!sample.device_time || IsStuck(arrival, *sample.device_time)) return arrival;
  return synchronised_ ? PlaceSynchronised(arrival, *sample.device_time, now)
                       : PlaceFree(arrival, *sample.device_time);
}

// A few samples may share a stamp, as the parts of one report or as duplicates.
bool StreamClock::IsStuck(Time arrival, Time device) {
  if (last_device_ != device) {
    last_device_ = device;
    last_device_since_ = arrival;
    repeats_ = 0;
    return false;
  }
  repeats_ = std::min(repeats_ + 1, 3);
  return (repeats_ == 3 || device.ns == 0) &&
         (arrival - last_device_since_).seconds() > kDoubtfulDelayS;
}

Time StreamClock::PlaceSynchronised(Time arrival, Time device, Time now) {
  const bool early = (device - now).seconds() > kDoubtfulDelayS;
  const bool overtaken = (newest_trusted_ - device).seconds() > kDoubtfulDelayS;
  if (!early && !overtaken && arrival - device < kLongestTrueDelay) {
    doubt_ = {};
    newest_trusted_ = std::max(newest_trusted_, device);
  } else if (Doubts(arrival, device, early)) {
    synchronised_ = false;
    Restart(doubt_.promptest_arrival, doubt_.promptest_device);
    return PlaceFree(arrival, device);
  }
  return device <= now ? device : arrival;
}

Time StreamClock::PlaceFree(Time arrival, Time device) {
  if (promptest_.empty()) Restart(arrival, device);
  const double device_s = (device - base_device_).seconds();
  const Passage passage{device_s, (arrival - base_arrival_).seconds() - device_s};
  const double lateness_s = passage.delay_s - DelayAt(device_s);
  if (std::abs(lateness_s) <= kDoubtfulDelayS) {
    doubt_ = {};
    Remember(passage);
  } else if (Doubts(arrival, device, lateness_s < 0)) {
    const Doubt doubt = doubt_;
    Restart(doubt.promptest_arrival, doubt.promptest_device);
    return std::min(arrival, doubt.promptest_arrival + (device - doubt.promptest_device));
  }
  return arrival - Seconds(std::max(lateness_s, 0.0));
}

bool StreamClock::Doubts(Time arrival, Time device, bool early) {
  if (doubt_.count == 0 || doubt_.early != early) doubt_ = {0, early, arrival, arrival, device};
  doubt_.count = std::min(doubt_.count + 1, 3);
  if (arrival - doubt_.promptest_arrival < device - doubt_.promptest_device) {
    doubt_.promptest_arrival = arrival;
    doubt_.promptest_device = device;
  }
  // The backlog after a stall is late too, but it comes all at once.
  return doubt_.count == 3 && (early || arrival - doubt_.since > Milliseconds(250));
}

void StreamClock::Restart(Time arrival, Time device) {
  base_arrival_ = arrival;
  base_device_ = device;
  promptest_.reserve(kStretchesForDrift);
  promptest_.assign(1, {});
  doubt_ = {};
}

void StreamClock::Remember(const Passage& passage) {
  Passage& last = promptest_.back();
  if (std::floor(passage.device_s / kStretchS) > std::floor(last.device_s / kStretchS)) {
    FitDrift();
    if (promptest_.size() >= kStretchesForDrift) promptest_.erase(promptest_.begin());
    promptest_.push_back(passage);
  } else if (passage.device_s > last.device_s &&
             passage.delay_s < last.delay_s + drift_ * (passage.device_s - last.device_s)) {
    last = passage;
  }
}

// Least squares, drawn towards the last slope while the points span little time.
void StreamClock::FitDrift() {
  Passage mean;
  for (const Passage& passage : promptest_) {
    mean.device_s += passage.device_s / static_cast<double>(promptest_.size());
    mean.delay_s += passage.delay_s / static_cast<double>(promptest_.size());
  }
  double spread = kStretchS * kStretchS;
  double covariance = drift_ * spread;
  for (const Passage& passage : promptest_) {
    const double from_mean_s = passage.device_s - mean.device_s;
    spread += from_mean_s * from_mean_s;
    covariance += from_mean_s * (passage.delay_s - mean.delay_s);
  }
  drift_ = std::clamp(covariance / spread, -kMostDrift, kMostDrift);
}

double StreamClock::DelayAt(double device_s) const {
  const auto carried = [&](const Passage& p) {
    return p.delay_s + drift_ * (device_s - p.device_s);
  };
  double least_s = carried(promptest_.back());
  for (size_t age = 1; age < std::min(kStretchesForOffset, promptest_.size()); ++age) {
    least_s = std::min(least_s, carried(promptest_[promptest_.size() - 1 - age]));
  }
  return least_s;
}

void StreamClock::Passage::Visit(StateVisitor& state) {
  state.Field("device_s", device_s);
  state.Field("delay_s", delay_s);
}

void StreamClock::Doubt::Visit(StateVisitor& state) {
  state.Field("count", count);
  state.Field("early", early);
  state.Field("since", since);
  state.Field("promptest_arrival", promptest_arrival);
  state.Field("promptest_device", promptest_device);
}

void StreamClock::Visit(StateVisitor& state) {
  state.Field("synchronised", synchronised_);
  state.Field("newest_trusted", newest_trusted_);
  state.Field("base_arrival", base_arrival_);
  state.Field("base_device", base_device_);
  state.Field("promptest", promptest_);
  state.Field("drift", drift_);
  state.Field("doubt", doubt_);
  state.Field("last_device", last_device_);
  state.Field("last_device_since", last_device_since_);
  state.Field("repeats", repeats_);
}

}  // namespace afield
