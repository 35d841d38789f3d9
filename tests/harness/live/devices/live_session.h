#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/run_options.h"
#include "io/devices/devices.h"
#include "io/devices/stream_health.h"
#include "io/host/recorder.h"
#include "tests/support/program.h"

namespace afield {

// A recorded run on real devices, which is stepped while a test waits for something. As it ends, it
// expects `afield replay` to give the same hash at every tick.
class LiveSession final : private Sink, private Clock {
 public:
  explicit LiveSession(const std::vector<std::string>& uris, Value rig = {});
  ~LiveSession() override;

  // These wait for up to a minute.
  testing::AssertionResult Until(const std::function<bool()>& done);
  template <typename T>
  testing::AssertionResult UntilCount(size_t count, StreamId stream = 0) {
    return Until([&] { return All<T>(stream).size() >= count; });
  }
  // For a status with `words` in its detail, after the last that was waited for.
  testing::AssertionResult UntilLink(bool connected, std::string_view words, StreamId stream = 0);

  template <typename T>
  std::vector<T> All(StreamId stream = 0) const {
    std::vector<T> found;
    for (const Sample& sample : SamplesOf<T>(stream)) found.push_back(std::get<T>(sample.payload));
    return found;
  }
  template <typename T>
  std::vector<Sample> SamplesOf(StreamId stream = 0) const {
    std::vector<Sample> found;
    for (const Sample& sample : samples_) {
      if (sample.stream == stream && std::holds_alternative<T>(sample.payload)) {
        found.push_back(sample);
      }
    }
    return found;
  }
  // All but its declaration and statuses.
  std::vector<Sample> Measurements(StreamId stream) const;
  StreamHealth Health(StreamId stream = 0) { return health_.Report(Now()).at(stream); }
  // In the world, at the end of the last tick or some time before it.
  TrackedPose PoseOf(const std::string& part, std::optional<Time> when = {}) const;
  double Axis(std::string_view name) const {
    return prepared_->run.simulation().world().Axis({1, "gun"}, name);
  }
  bool has_more() const { return devices_->has_more(); }
  Time Now() override { return Time{} + (clock_.Now() - start_); }

 private:
  void SleepUntil(Time /*time*/) override {}
  absl::Status OnInputs(Tick tick, std::span<const Sample> samples) override;

  const GameCatalog games_;
  Shell shell_;
  SystemClock clock_;
  Time start_;
  std::optional<PreparedRun> prepared_;
  Devices* devices_ = nullptr;
  std::unique_ptr<Recorder> recorder_;
  HealthMonitor health_;
  std::vector<Sample> samples_;
  std::map<StreamId, size_t> statuses_passed_;
};

MATCHER_P2(IsNearPoint, point, tolerance_m, "") {
  *result_listener << "is (" << arg.x << ", " << arg.y << ", " << arg.z << ")";
  return Distance(arg, point) <= tolerance_m;
}

inline auto IsAt(double x, double y, double z, double tolerance_m = 1e-6) {
  return IsNearPoint(Vec3{x, y, z}, tolerance_m);
}

}  // namespace afield
