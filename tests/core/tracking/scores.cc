#include "tests/core/tracking/scores.h"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "afield/simulation.h"
#include "tests/core/tracking/tracked_run.h"
#include "tests/support/files.h"

namespace afield {
namespace {

Time MeasuredAt(const Sample& sample) { return sample.device_time.value_or(sample.arrival); }

class IdleGame final : public Game {
  void Visit(StateVisitor& /*state*/) override {}
};

class ErrorLists {
 public:
  void Add(double ours, double held) {
    ours_.push_back(ours);
    held_.push_back(held);
  }
  Score mean() const { return {Mean(ours_), Mean(held_)}; }

 private:
  static double Mean(const std::vector<double>& errors) {
    return std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size());
  }

  std::vector<double> ours_;
  std::vector<double> held_;
};

struct TimedPose {
  Time time;
  Pose pose;
};

// The role's samples in the engine's axes, with nothing of the tracker's in between but the rig.
std::vector<TimedPose> TruthOf(const RecordedSamples& poses, const Role& role) {
  TrackedRun run(poses.rig);
  for (const Sample& sample : poses.samples) run.Send(sample);
  std::vector<TimedPose> truth;
  for (const Sample& sample : poses.samples) {
    while (run.now() <= sample.arrival) run.Step();
    const Time time = MeasuredAt(sample);
    if (!sample.is_data() || *run.tracker().RoleOf(sample.stream) != role) continue;
    if (!truth.empty() && time <= truth.back().time) continue;
    truth.push_back({time, run.tracker().PoseAt(role, time).world_from_body});
  }
  return truth;
}

}  // namespace

RecordedSamples LoadRecording(const std::string& path, ImportOptions options) {
  options.files.insert(options.files.begin(), RealData(path));
  Import import = OpenImport(options, {}, [](const auto&) {}).value();
  // A source is shown a simulation, which one that reads files does not look at.
  const GameDefinition idle{
      .name = "idle", .create = [](const GameSetup&) { return std::make_unique<IdleGame>(); }};
  const RunSetup setup{.game = idle.name, .level = Json(R"({"afield_level": 1, "game": "idle"})")};
  const std::unique_ptr<Simulation> unseen = Simulation::Create(idle, setup).value();
  RecordedSamples recording{import.rig, {}};
  for (Time until = At(1); import.source->has_more(); until = until + Seconds(1)) {
    const absl::Status read = import.source->Poll(until, *unseen, recording.samples);
    assert(read.ok());
  }
  return recording;
}

TipSpeeds ScoreTipSpeeds(const RecordedSamples& poses, const Role& role) {
  const std::vector<TimedPose> truth = TruthOf(poses, role);
  std::vector<double> samples_mps;
  for (size_t i = 1; i < truth.size(); ++i) {
    samples_mps.push_back(Distance(truth[i].pose * kForward, truth[i - 1].pose * kForward) /
                          (truth[i].time - truth[i - 1].time).seconds());
  }
  TrackedRun run(poses.rig);
  for (const Sample& sample : poses.samples) run.Send(sample);
  std::vector<double> ours_mps;
  run.RunTo(truth.back().time.seconds(),
            [&](double) { ours_mps.push_back(Length(run.Now(role).VelocityOf(kForward))); });
  const auto p99 = [](std::vector<double>& values) {
    std::sort(values.begin(), values.end());
    return values.at(values.size() * 99 / 100);
  };
  return {p99(ours_mps), p99(samples_mps)};
}

PredictionScore ScorePrediction(const RecordedSamples& poses, const Role& role, Duration ahead,
                                int every) {
  const std::vector<TimedPose> truth = TruthOf(poses, role);
  // A tick of its own for each sample, so that the tracker has seen none after it.
  const Level level;
  const Vocabulary vocabulary;
  const Value no_rig;
  Tracker tracker(ValueReader(no_rig, "rig"), level, vocabulary, [](Vec3) { return 0.0; });
  const Sample declaration{.payload = StreamDeclaration{"poses", role}};
  tracker.Update({&declaration, 1}, {});

  ErrorLists position;
  ErrorLists orientation;
  for (size_t i = 0; i < truth.size(); i += static_cast<size_t>(every)) {
    const auto& [time, held] = truth[i];
    const Sample sample{0, time, time, PoseSample{held.position_m, held.orientation}};
    tracker.Update({&sample, 1}, time + Duration{1});
    const Time target = time + ahead;
    const auto after = std::partition_point(truth.begin(), truth.end(),
                                            [&](const TimedPose& p) { return p.time <= target; });
    if (after == truth.end()) break;
    const TimedPose& before = *(after - 1);
    const Duration gap = after->time - before.time;
    if (gap > Milliseconds(50)) continue;
    const Pose actual =
        Interpolate(before.pose, after->pose, (target - before.time).seconds() / gap.seconds());
    const Pose ours = tracker.PoseAt(role, target).world_from_body;
    position.Add(Distance(ours.position_m, actual.position_m),
                 Distance(held.position_m, actual.position_m));
    orientation.Add(AngleBetween(ours.orientation, actual.orientation),
                    AngleBetween(held.orientation, actual.orientation));
  }
  return {position.mean(), orientation.mean()};
}

}  // namespace afield
