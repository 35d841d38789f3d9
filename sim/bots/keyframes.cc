#include "sim/bots/keyframes.h"

#include <algorithm>

#include "afield/bot.h"
#include "afield/text.h"
#include "sim/bots/role_reader.h"

namespace afield {
namespace {

struct Keyframe {
  Time time;
  Pose pose;
  bool smooth = false;  // On the way here.
  bool tracked = true;  // From here on.
};

Time ReadTime(const ValueReader& in) { return Time{} + Seconds(in["t_s"].Number({0, 1e6})); }

std::vector<Keyframe> ReadKeyframes(const ValueReader& list) {
  std::vector<Keyframe> frames;
  for (const ValueReader& in : list.Items()) {
    Keyframe frame{ReadTime(in), in.Placement(), in["smooth"].FlagOr(false),
                   in["tracked"].FlagOr(true)};
    if (!frames.empty()) {
      if (frame.time < frames.back().time) {
        in["t_s"].Fail("is before the previous pose's. List the poses in order of time.");
      }
      if (!in["position_m"].present()) frame.pose.position_m = frames.back().pose.position_m;
      if (!in["quat_xyzw"].present() && !in["yaw_deg"].present() && !in["pitch_deg"].present() &&
          !in["roll_deg"].present()) {
        frame.pose.orientation = frames.back().pose.orientation;
      }
    }
    frames.push_back(frame);
  }
  return frames;
}

// In order of time.
std::vector<Sample> ReadCues(const ValueReader& in) {
  std::vector<Sample> cues;
  for (const ValueReader& press : in["presses"].Items()) {
    const Time time = ReadTime(press);
    const auto button = static_cast<uint32_t>(press["button"].IntegerOr(0, {0, 255}));
    const Duration hold = Seconds(press["hold_s"].NumberOr(0.1, {0, 1e6}));
    cues.push_back({.arrival = time, .payload = ButtonEdge{button, true}});
    cues.push_back({.arrival = time + hold, .payload = ButtonEdge{button, false}});
  }
  for (const ValueReader& axes : in["axes"].Items()) {
    cues.push_back(
        {.arrival = ReadTime(axes), .payload = AxesSample{axes["values"].Numbers({-1, 1})}});
  }
  for (const ValueReader& command : in["commands"].Items()) {
    cues.push_back({.arrival = ReadTime(command),
                    .payload = Command{command["name"].Text(), command["arguments"].Unchecked()}});
  }
  std::stable_sort(cues.begin(), cues.end(),
                   [](const Sample& a, const Sample& b) { return a.arrival < b.arrival; });
  return cues;
}

class Keyframes final : public Source {
 public:
  explicit Keyframes(const ValueReader& in)
      : role_(ReadRole(in["role"])),
        cadence_(in["rate_hz"].IntegerOr(120, {1, 2000})),
        orientation_only_(in["orientation_only"].FlagOr(false)),
        frames_(ReadKeyframes(in["poses"])),
        cues_(ReadCues(in)) {}

  absl::Status Poll(Time until, const Simulation& /*seen*/, std::vector<Sample>& samples) override {
    while (const std::optional<Time> time = cadence_.NextBefore(until)) {
      if (*time == Time{}) {
        samples.push_back(
            {.payload = StreamDeclaration{Cat("keyframes/", role_.ToString()), role_}});
      }
      AppendCues(*time, samples);
      const std::optional<Pose> pose = PoseAt(*time);
      if (!pose) continue;
      samples.push_back(
          {.arrival = *time, .payload = PoseSample{pose->position_m, pose->orientation}});
      if (orientation_only_) samples.back().payload = OrientationSample{pose->orientation, true};
    }
    AppendCues(until, samples);
    return absl::OkStatus();
  }

  bool has_more() const override { return true; }

 private:
  void AppendCues(Time before, std::vector<Sample>& samples) {
    while (next_cue_ < cues_.size() && cues_[next_cue_].arrival < before) {
      samples.push_back(cues_[next_cue_++]);
    }
  }

  std::optional<Pose> PoseAt(Time time) {
    while (next_frame_ < frames_.size() && frames_[next_frame_].time <= time) ++next_frame_;
    if (next_frame_ == 0 || !frames_[next_frame_ - 1].tracked) return std::nullopt;
    const Keyframe& from = frames_[next_frame_ - 1];
    if (next_frame_ == frames_.size() || frames_[next_frame_].pose == from.pose) return from.pose;
    const Keyframe& to = frames_[next_frame_];
    const double t = (time - from.time).seconds() / (to.time - from.time).seconds();
    return Interpolate(from.pose, to.pose, to.smooth ? t * t * (3 - 2 * t) : t);
  }

  Role role_;
  Cadence cadence_;
  bool orientation_only_;
  std::vector<Keyframe> frames_;
  std::vector<Sample> cues_;
  size_t next_frame_ = 0;
  size_t next_cue_ = 0;
};

}  // namespace

std::unique_ptr<Source> MakeKeyframes(const ValueReader& in) {
  return std::make_unique<Keyframes>(in);
}

}  // namespace afield
