#include "harness/report/stream_digest.h"

#include <algorithm>
#include <array>

#include "harness/report/page_values.h"

namespace afield {
namespace {

constexpr double kMostSlices = 240;
constexpr double kMeasurementsPerSlice = 8;
constexpr size_t kMostGaps = 500;
constexpr double kGapIntervals = 2.5;
constexpr double kShortestGapS = 0.04;
// A stream's first sample comes after its latency, which is no gap.
constexpr Duration kStartUp = Milliseconds(500);
// A stamp that is older than the last by more than this was not merely overtaken.
constexpr Duration kMostReordering = Seconds(1);
// Over this, a clock's drift is negligible.
constexpr Duration kClockWindow = Seconds(10);

std::string_view SampleKindOf(const Payload& payload) {
  constexpr std::array kFixes{"no fix",    "autonomous fix", "differential fix",
                              "RTK float", "RTK fixed",      "dead reckoning"};
  constexpr std::array kPayloads{"declaration", "fix",       "pose",   "orientation", "IMU",
                                 "button",      "axes",      "marker", "scan patch",  "command",
                                 "link status", "game data", "end"};
  static_assert(kPayloads.size() == std::variant_size_v<Payload>);
  const auto* fix = std::get_if<GnssFix>(&payload);
  if (fix == nullptr) return kPayloads[payload.index()];
  return kFixes[std::min(static_cast<size_t>(fix->kind), kFixes.size() - 1)];
}

// Whether it is of a kind that comes at a steady pace, so that its absence means something.
bool IsMeasurement(const Payload& payload) {
  if (const auto* fix = std::get_if<GnssFix>(&payload)) return fix->kind != FixKind::kNone;
  return std::holds_alternative<PoseSample>(payload) ||
         std::holds_alternative<OrientationSample>(payload) ||
         std::holds_alternative<ImuSample>(payload) ||
         std::holds_alternative<MarkerSighting>(payload);
}

Value MedianAndTail(const LogHistogram& histogram, Value series, int decimals) {
  if (!histogram.Quantile(0.5)) return {};
  return Value::Object{{"median", ToDecimals(histogram.Quantile(0.5), decimals)},
                       {"p95", ToDecimals(histogram.Quantile(0.95), decimals)},
                       {"series", std::move(series)}};
}

}  // namespace

StreamDigest::StreamDigest(StreamDeclaration declaration, Duration length)
    : declaration_(std::move(declaration)), length_(std::max(length, Duration{1})) {}

void StreamDigest::Count(const Sample& sample) {
  ++kinds_[SampleKindOf(sample.payload)];
  if (!IsMeasurement(sample.payload)) return;
  // Samples that arrive together say nothing of the pace.
  if (counted_ && sample.arrival > *counted_) {
    intervals_s_.Add((sample.arrival - *counted_).seconds());
  }
  counted_ = sample.arrival;
}

void StreamDigest::Add(const Sample& sample) {
  // A device that was plugged in again may have started its clock again.
  if (std::holds_alternative<LinkStatus>(sample.payload)) window_end_ = {};
  if (!IsMeasurement(sample.payload)) return;
  if (slices_.empty()) {
    double slices = kMostSlices;
    if (const std::optional<double> usual_s = intervals_s_.Quantile(0.5)) {
      // A stream that comes in bursts has long intervals that are usual too.
      const double long_s = std::max(kGapIntervals * *usual_s, 1.5 * *intervals_s_.Quantile(0.8));
      gap_threshold_ = Seconds(std::max(long_s, kShortestGapS));
      slices = length_.seconds() / *usual_s / kMeasurementsPerSlice;
    }
    slices_.resize(static_cast<size_t>(std::clamp(slices, 1.0, kMostSlices)));
  }
  const double place =
      sample.arrival.seconds() / length_.seconds() * static_cast<double>(slices_.size());
  Slice& slice = slices_[std::min(static_cast<size_t>(std::max(place, 0.0)), slices_.size() - 1)];
  if (added_) slice.interval_s.Add((sample.arrival - *added_).seconds());
  NoteSilence(sample.arrival);
  NoteLatency(sample, slice);
  NoteAccuracy(sample.payload, slice);
  added_ = sample.arrival;
}

void StreamDigest::NoteSilence(Time until) {
  const Gap gap{added_.value_or(Time{}), until - added_.value_or(Time{})};
  if (!gap_threshold_ || gap.length <= *gap_threshold_ || (!added_ && gap.length <= kStartUp))
    return;
  ++gaps_;
  silence_ = silence_ + gap.length;
  const auto shorter = std::find_if(longest_gaps_.begin(), longest_gaps_.end(),
                                    [&gap](const Gap& other) { return other.length < gap.length; });
  longest_gaps_.insert(shorter, gap);
  if (longest_gaps_.size() > kMostGaps) longest_gaps_.pop_back();
}

void StreamDigest::NoteLatency(const Sample& sample, Slice& slice) {
  if (!sample.device_time) return;
  Duration delay = sample.arrival - *sample.device_time;
  if (declaration_.clock == DeviceClock::kFree) {
    const Duration back = stamped_.value_or(*sample.device_time) - *sample.device_time;
    const bool resumed = added_ && gap_threshold_ && sample.arrival - *added_ > *gap_threshold_;
    if (back > (resumed ? Duration{} : kMostReordering)) window_end_ = {};
    stamped_ = sample.device_time;
    if (sample.arrival >= window_end_) {
      promptest_before_ = window_end_ == Time{} ? delay : promptest_;
      promptest_ = delay;
      window_end_ = sample.arrival + kClockWindow;
    }
    promptest_ = std::min(promptest_, delay);
    delay = delay - std::min(promptest_, promptest_before_);
  }
  delayed_ = delayed_ || delay != Duration{};
  latencies_s_.Add(delay.seconds());
  slice.latency_s.Add(delay.seconds());
}

void StreamDigest::NoteAccuracy(const Payload& payload, Slice& slice) {
  const auto note = [](std::optional<double> value, LogHistogram& all, Mean& mean) {
    if (!value || !std::isfinite(*value) || *value < 0) return;
    all.Add(*value);
    mean.Add(*value);
  };
  if (const auto* fix = std::get_if<GnssFix>(&payload)) {
    note(fix->horizontal_sigma_m, sigmas_m_, slice.sigma_m);
    note(fix->hdop, hdops_, slice.hdop);
  } else if (const auto* pose = std::get_if<PoseSample>(&payload)) {
    note(pose->position_sigma_m, sigmas_m_, slice.sigma_m);
  } else if (const auto* sighting = std::get_if<MarkerSighting>(&payload)) {
    note(sighting->position_sigma_m, sigmas_m_, slice.sigma_m);
  }
}

Value StreamDigest::Series(Mean Slice::*measure, int decimals) const {
  Value::Array series;
  for (const Slice& slice : slices_) {
    const Mean& mean = slice.*measure;
    series.push_back(mean.count > 0 ? ToDecimals(mean.mean, decimals) : Value());
  }
  return series;
}

Value StreamDigest::Rates() const {
  if (!gap_threshold_) return {};
  const double slice_s = length_.seconds() / static_cast<double>(slices_.size());
  LogHistogram rates_hz;
  Value::Array series;
  for (const Slice& slice : slices_) {
    // Counting alone would wobble as the slices' edges fall between measurements.
    const auto [count, interval_s] = slice.interval_s;
    const double counted_hz = static_cast<double>(count) / slice_s;
    const bool covered = std::abs(counted_hz * interval_s - 1) < 0.5;
    const double rate_hz = covered ? 1 / interval_s : counted_hz;
    if (rate_hz > 0) rates_hz.Add(rate_hz);
    series.push_back(ToDecimals(rate_hz, 3));
  }
  return MedianAndTail(rates_hz, std::move(series), 3);
}

Value StreamDigest::Finish() && {
  NoteSilence(Time{} + length_);
  Value::Array kinds;
  for (const auto& [name, count] : kinds_) {
    kinds.emplace_back(Value::Object{{"name", name}, {"count", count}});
  }
  Value::Array gaps;
  for (const Gap& gap : longest_gaps_) {
    gaps.emplace_back(
        Value::Array{ToDecimals(gap.from.seconds(), 3), ToDecimals(gap.length.seconds(), 3)});
  }
  return Value::Object{
      {"name", ClipText(declaration_.name)},
      {"role", ClipText(declaration_.role.ToString())},
      {"free_clock", declaration_.clock == DeviceClock::kFree},
      {"kinds", std::move(kinds)},
      {"gap_count", gaps_},
      {"silent_s", ToDecimals(silence_.seconds(), 3)},
      {"gaps", std::move(gaps)},
      {"rate_hz", Rates()},
      {"latency_s",
       delayed_ ? MedianAndTail(latencies_s_, Series(&Slice::latency_s, 4), 4) : Value()},
      {"sigma_m", MedianAndTail(sigmas_m_, Series(&Slice::sigma_m, 4), 4)},
      {"hdop", MedianAndTail(hdops_, Series(&Slice::hdop, 2), 2)}};
}

}  // namespace afield
