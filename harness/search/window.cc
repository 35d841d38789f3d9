#include "harness/search/window.h"

#include "afield/geodesy.h"
#include "afield/text.h"

namespace afield {

void Window::Take(const Sample& sample, std::vector<Sample>& out) {
  const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload);
  if (declaration != nullptr && declaration->clock == DeviceClock::kSynchronised) {
    synchronised_.insert(sample.stream);
  }
  if (sample.arrival < from_) return Remember(sample);
  Flush(out);
  out.push_back(Shifted(sample));
}

void Window::Flush(std::vector<Sample>& out) {
  for (const Sample& sample : standing_) out.push_back(Shifted(sample));
  for (const auto& [what, sample] : latest_) {
    out.push_back(Shifted(*sample));
    out.back().device_time.reset();
  }
  standing_.clear();
  latest_.clear();
}

void Window::Remember(const Sample& sample) {
  const Payload& payload = sample.payload;
  const auto keep = [this](std::string what, Sample kept) {
    auto& latest = latest_[{kept.stream, std::move(what)}];
    latest = std::make_shared<const Sample>(std::move(kept));
  };
  if (std::holds_alternative<StreamDeclaration>(payload)) {
    standing_.push_back(sample);
  } else if (const auto* command = std::get_if<Command>(&payload)) {
    // Recentring goes by where the player was, so it needs those poses again.
    if (command->name == "recentre") {
      for (const auto& [stream, pose] : last_poses_) standing_.push_back(pose);
    }
    if (command->name == "recentre" || command->name == "recalibrate") standing_.push_back(sample);
  } else if (const auto* edge = std::get_if<ButtonEdge>(&payload)) {
    const std::pair what(sample.stream, Cat("button ", edge->button));
    latest_.erase(what);
    if (edge->pressed)
      keep(what.second, {sample.stream, sample.arrival, {}, ButtonEdge{edge->button, true}});
  } else if (const auto* patch = std::get_if<ScanPatch>(&payload)) {
    keep(Cat("patch ", patch->patch), sample);
  } else if (std::holds_alternative<AxesSample>(payload)) {
    keep("axes", sample);
  } else if (std::holds_alternative<LinkStatus>(payload)) {
    keep("link", sample);
  } else if (std::holds_alternative<PoseSample>(payload) ||
             std::holds_alternative<OrientationSample>(payload)) {
    Sample& pose = last_poses_[sample.stream] = sample;
    pose.device_time.reset();
  }
}

Sample Window::Shifted(Sample sample) const {
  const Duration shift = from_ - Time{};
  sample.arrival = std::max(Time{}, sample.arrival - shift);
  if (sample.device_time && synchronised_.contains(sample.stream)) {
    sample.device_time = *sample.device_time - shift;
  }
  if (auto* edge = std::get_if<ButtonEdge>(&sample.payload); edge != nullptr && edge->seen) {
    edge->seen = *edge->seen - shift;
  }
  return sample;
}

const GnssFix* SoundFixIn(const Sample& sample) {
  const auto* fix = std::get_if<GnssFix>(&sample.payload);
  const bool sound = fix != nullptr && fix->kind != FixKind::kNone &&
                     std::abs(fix->lat_deg) <= 90 && std::abs(fix->lon_deg) <= 180 &&
                     std::abs(fix->height_m.value_or(0)) < 1e4;
  return sound ? fix : nullptr;
}

bool IsStrayZero(const GnssFix& fix, const Geodetic& elsewhere) {
  return fix.lat_deg == 0 && fix.lon_deg == 0 &&
         std::abs(elsewhere.lat_deg) + std::abs(elsewhere.lon_deg) > 1;
}

void PinLevel(const GnssFix& first_fix, Value& level) {
  const ValueReader anchor = ValueReader(level, "")["anchor"];
  // A level that is also turned to the first heading cannot be given a place alone.
  if (anchor["lat_deg"].present() || anchor["start_yaw_deg"].present()) return;
  const double height_m = first_fix.height_m.value_or(0);
  const Geodetic origin = LocalFrame({first_fix.lat_deg, first_fix.lon_deg, height_m})
                              .ToGeodetic(-Horizontal(anchor["start_m"].VectorOr({})));
  level["anchor"].Merge(Value::Object{
      {"lat_deg", origin.lat_deg}, {"lon_deg", origin.lon_deg}, {"height_m", height_m}});
}

}  // namespace afield
