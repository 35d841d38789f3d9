// Properties over broken and arbitrary samples.
#include <rapidcheck.h>

#include <limits>

#include "afield/random.h"
#include "core/base/state_visitors.h"
#include "tests/core/tracking/tracked_run.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

const char* const kBusyRig = R"({"afield_rig": 1, "declination_deg": 4,
    "play_space": {"yaw_deg": 30, "scale": 2},
    "markers": {"a": {"position_m": [3, 0, 1]}, "b": {"lat_deg": 49.5, "lon_deg": 5.9}},
    "streams": {"1": {"axes": "unity", "latency_s": 0.02, "mount": {"position_m": [0.1, 0, 0.1]}}}})";

// Samples that are sound, except that each number and time is wild with some chance.
class Babbler {
 public:
  Babbler(uint64_t seed, double wildness) : random_(seed, "babble"), wildness_(wildness) {}

  std::vector<Sample> Samples(int count, double seconds) {
    std::vector<Sample> samples;
    for (StreamId stream = 0; stream < kStreams; ++stream)
      samples.push_back({stream, {}, {}, Declaration()});
    for (int i = 0; i < count; ++i) {
      t_s_ = seconds * i / count;
      const auto stream = static_cast<StreamId>(Pick(kStreams + 1));
      std::optional<Time> stamp = At(Number(t_s_ - random_.Uniform(0, 0.05)));
      if (Pick(8) == 0) stamp.reset();
      // Each stream mostly keeps to a few kinds, so that its filters get going.
      samples.push_back(
          {stream, At(t_s_), stamp, Anything(Pick(4) == 0 ? Pick(10) : habits_[stream])});
    }
    return samples;
  }

 private:
  static constexpr StreamId kStreams = 4;

  size_t Pick(size_t count) {
    return static_cast<size_t>(random_.Uniform(0, static_cast<double>(count)));
  }

  double Number(double sound) {
    using Limits = std::numeric_limits<double>;
    if (random_.Uniform(0, 1) >= wildness_) return sound;
    const double sign = Pick(2) == 0 ? 1 : -1;
    if (Pick(2) == 0) return sign * std::pow(10, random_.Uniform(-10, 10));
    const std::array special = {0.0,
                                Limits::quiet_NaN(),
                                Limits::infinity(),
                                Limits::max(),
                                Limits::denorm_min(),
                                1e154,
                                90.0,
                                180.0};
    return sign * special[Pick(special.size())];
  }
  std::optional<double> Maybe(double sound) {
    return Pick(3) == 0 ? std::nullopt : std::optional(Number(sound));
  }
  Vec3 Vector(Vec3 sound) { return {Number(sound.x), Number(sound.y), Number(sound.z)}; }
  Quat Rotation() { return {Number(0), Number(0), Number(std::sin(t_s_)), Number(std::cos(t_s_))}; }

  StreamDeclaration Declaration() {
    const std::array<const char*, 5> parts = {"head", "head", "head", "gun", "marker/c"};
    return {std::to_string(Pick(3)),
            {Pick(4) == 0 ? 2 : 1, parts[Pick(parts.size())]},
            static_cast<DeviceClock>(Pick(2)),
            Pick(6) == 0,
            Pick(5) == 0 ? Json(kBusyRig) : Value()};
  }

  Payload Anything(size_t kind) {
    switch (kind) {
      case 0:
        return GnssFix{static_cast<FixKind>(Pick(6)),
                       Number(49.5 + 1e-5 * t_s_),
                       Number(5.9),
                       Maybe(300),
                       Maybe(2),
                       Maybe(4),
                       Maybe(1),
                       9,
                       Maybe(1.1),
                       Maybe(0)};
      case 1:
        return PoseSample{Vector({t_s_, 0, 1.7}),
                          Pick(4) == 0 ? std::nullopt : std::optional(Rotation()), Maybe(0.01)};
      case 2:
        return OrientationSample{Rotation(), Pick(2) == 0};
      case 3:
        return ImuSample{Vector({0, 0, 0.1}), Vector({0, 0, 9.8}), Vector({0, 20, -40})};
      case 4:
        return MarkerSighting{
            std::string(1, "abc /"[Pick(5)]), {Vector({2, 0, 0}), Rotation()}, Maybe(0.02)};
      case 5:
        return ButtonEdge{static_cast<uint32_t>(Pick(4)), Pick(2) == 0, At(Number(t_s_))};
      case 6:
        return AxesSample{{Number(0.5), Number(0), Number(1)}};
      case 7:
        return Pick(2) == 0 ? Command{"recentre", Value::Object{{"yaw_deg", Number(10)}}}
                            : Command{"recalibrate", Value::Object{{"eye_height_m", Number(1.5)}}};
      case 8:
        return LinkStatus{Pick(2) == 0};
      default:
        return Pick(10) == 0 ? Payload(Declaration()) : GameData{};
    }
  }

  Random random_;
  double wildness_;
  double t_s_ = 0;
  std::array<size_t, kStreams + 1> habits_{Pick(5), Pick(5), Pick(5), Pick(5), Pick(5)};
};

std::vector<Sample> ArbitrarySamples(double seconds) {
  const auto seed = *rc::gen::arbitrary<uint64_t>();
  const double wildness = *rc::gen::element(0.0, 0.01, 0.1, 0.5);
  return Babbler(seed, wildness).Samples(*rc::gen::element(20, 300, 2000), seconds);
}

Anchor ArbitraryAnchor() {
  Anchor anchor;
  if (*rc::gen::arbitrary<bool>()) anchor.origin = Geodetic{49.5, 5.9, 0};
  if (*rc::gen::arbitrary<bool>()) anchor.start_yaw_rad = 1;
  return anchor;
}

bool IsSound(const TrackedPose& pose) {
  const Quat& q = pose.world_from_body.orientation;
  return Length(pose.world_from_body.position_m) < 1e9 && std::abs(Dot(q, q) - 1) < 1e-9 &&
         Length(pose.velocity_mps) < 1e4 && pose.position_sigma_m >= 0 &&
         pose.position_sigma_m < 1e6 && pose.age >= Duration{};
}

void CheckSoundness(TrackedRun& run) {
  const Tracker& tracker = run.tracker();
  for (const Role& role : tracker.roles()) {
    for (const Duration shift : {Duration{}, Milliseconds(-300), Milliseconds(40), Seconds(1e10)}) {
      RC_ASSERT(IsSound(tracker.PoseAt(role, run.now() + shift)));
    }
    RC_ASSERT(std::abs(tracker.Axis(role, "strafe")) <= 1);
  }
  for (const Action& action : tracker.actions()) {
    RC_ASSERT(action.time <= run.now() && action.time >= run.now() - World::kHistory);
  }
  for (const Jump& jump : tracker.jumps()) RC_ASSERT(jump.speed_mps > 0 && jump.speed_mps < 100);
}

TEST(Robustness, NoSamplesPutANanOrAnUnboundedValueIntoTheWorld) {
  EXPECT_TRUE(rc::check([] {
    TrackedRun run(*rc::gen::element(Value(), Json(kBusyRig)), ArbitraryAnchor());
    const double seconds = *rc::gen::element(1.0, 12.0);
    for (const Sample& sample : ArbitrarySamples(seconds)) run.Send(sample);
    run.RunTo(seconds + 1, [&](double) { CheckSoundness(run); });
  }));
}

std::vector<uint64_t> WordsOf(TrackedRun& run) {
  return SaveState([&](StateVisitor& state) { run.tracker().Visit(state); });
}

TEST(Robustness, ARestoredTrackerGoesOnExactlyAsTheOriginal) {
  EXPECT_TRUE(rc::check([] {
    const Anchor anchor = ArbitraryAnchor();
    TrackedRun original(Json(kBusyRig), anchor);
    TrackedRun restored(Json(kBusyRig), anchor);
    const double saved_s = *rc::gen::inRange(1, 30) / 10.0;
    restored.RunTo(saved_s);
    for (const Sample& sample : ArbitrarySamples(4)) {
      original.Send(sample);
      if (sample.arrival >= restored.now()) restored.Send(sample);
    }
    original.RunTo(saved_s);
    RC_ASSERT(RestoreState(WordsOf(original),
                           [&](StateVisitor& state) { restored.tracker().Visit(state); }));
    while (original.now() < At(4)) {
      for (const Role& role : original.tracker().roles()) {
        RC_ASSERT(original.Now(role).world_from_body == restored.Now(role).world_from_body);
      }
      original.Step();
      restored.Step();
    }
    RC_ASSERT(WordsOf(original) == WordsOf(restored));
  }));
}

TEST(Robustness, StateDoesNotGrowWithTheLengthOfARun) {
  TrackedRun run(Json(kBusyRig));
  std::vector<Sample> samples = Babbler(1, 0.01).Samples(40'000, 100);
  for (Sample& sample : samples) run.Send(std::move(sample));
  run.RunTo(30);
  const size_t early = WordsOf(run).size();
  run.RunTo(100);
  EXPECT_LT(WordsOf(run).size(), 2 * early);
}

}  // namespace
}  // namespace afield
