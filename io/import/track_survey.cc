#include "io/import/track_survey.h"

#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/measurements.h"

namespace afield {
namespace {

void Drain(TimeRepair& repair, Duration max_gap, TrackSurvey& track) {
  while (const Reading* reading = repair.Pop()) {
    const Time time = reading->time.value_or(Time{});
    if (track.spans.empty() || time - track.spans.back().last > max_gap) {
      track.spans.push_back({time});
    }
    track.spans.back().last = time;
    ++track.count;
    ++track.count_of_kind[reading->payload.index()];
    track.kinds.set(reading->payload.index());
    track.motion.Add(reading->payload, time);
  }
}

absl::Status CheckRate(const TrackSurvey& track, const std::string& path) {
  const bool is_gnss = track.kinds == KindsOf<GnssFix>();
  const bool is_sampled =
      (track.kinds & KindsOf<GnssFix, PoseSample, OrientationSample, ImuSample>()) == track.kinds;
  if (track.count < (is_gnss ? 3 : 10) || !is_sampled) return absl::OkStatus();
  const double span_s = (track.spans.back().last - track.spans.front().first).seconds();
  const int most_hz = is_gnss ? 2000 : 100'000;
  if (static_cast<double>(track.count) < span_s * most_hz) return absl::OkStatus();
  return BadInput(path, ": its times are unusable: ", track.count, " samples lie within ", span_s,
                  " s, and the limit is ", most_hz, " a second. Give their rate with --rate",
                  is_gnss ? "." : ", or the unit with --time-unit.");
}

}  // namespace

absl::StatusOr<PartSurvey> SurveyPart(const InputPart& part, const TimeRules& rules,
                                      Duration max_gap) {
  const std::unique_ptr<Recording> recording = part.open();
  const DecodeReport& report = recording->report();
  PartSurvey survey;
  std::deque<TimeRepair> repairs;
  Readings readings;
  int64_t place = -1;
  for (bool more = true; more; readings.clear()) {
    AFIELD_ASSIGN_OR_RETURN(more, recording->Read(readings));
    survey.tracks.resize(report.channels.size());
    while (repairs.size() < report.channels.size()) {
      repairs.emplace_back(rules, DecodeReport{report.origin, report.place_name});
    }
    for (Reading& reading : readings) {
      const uint32_t channel = reading.channel;
      survey.places += std::exchange(place, reading.place) != reading.place ? 1 : 0;
      survey.void_fixes += IsVoidFix(reading.payload) ? 1 : 0;
      repairs[channel].Push(std::move(reading));
      Drain(repairs[channel], max_gap, survey.tracks[channel]);
    }
  }
  for (uint32_t channel = 0; channel < repairs.size(); ++channel) {
    TrackSurvey& track = survey.tracks[channel];
    TimeRepair& repair = repairs[channel];
    repair.Finish();
    Drain(repair, max_gap, track);
    track.channel = report.channels[channel];
    if (track.channel.device.empty()) track.channel.device = part.device;
    track.channel_index = channel;
    track.repairs = repair.report();
    track.untimed = repair.untimed();
    track.status = CheckRate(track, part.path);
    track.status.Update(repair.status());
  }
  survey.report = report;
  return survey;
}

}  // namespace afield
