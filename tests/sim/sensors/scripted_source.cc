#include "tests/sim/sensors/scripted_source.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "afield/simulation.h"

namespace afield {
namespace {

class ScriptedSource final : public Source {
 public:
  ScriptedSource(std::vector<Sample> samples, bool endless)
      : samples_(std::move(samples)), endless_(endless) {}

  absl::Status Poll(Time until, const Simulation& /*seen*/, std::vector<Sample>& samples) override {
    while (next_ < samples_.size() && samples_[next_].arrival < until) {
      samples.push_back(samples_[next_++]);
    }
    return absl::OkStatus();
  }
  bool has_more() const override { return !endless_ && next_ < samples_.size(); }

 private:
  std::vector<Sample> samples_;
  bool endless_;
  size_t next_ = 0;
};

class IdleGame final : public Game {
  void Visit(StateVisitor& /*state*/) override {}
};

}  // namespace

std::vector<Sample> SteadyStream(StreamId id, const Role& role, double rate_hz, double duration_s,
                                 const std::function<Payload(double)>& payload) {
  std::vector<Sample> samples{
      {.stream = id, .payload = StreamDeclaration{.name = role.part, .role = role}}};
  for (int i = 0; i < duration_s * rate_hz; ++i) {
    const Time time = Time{} + Seconds(i / rate_hz);
    samples.push_back(
        {.stream = id, .arrival = time, .device_time = time, .payload = payload(time.seconds())});
  }
  return samples;
}

std::unique_ptr<Source> Scripted(const std::vector<std::vector<Sample>>& streams, bool endless) {
  std::vector<Sample> all;
  for (const std::vector<Sample>& stream : streams)
    all.insert(all.end(), stream.begin(), stream.end());
  std::stable_sort(all.begin(), all.end(),
                   [](const Sample& a, const Sample& b) { return a.arrival < b.arrival; });
  return std::make_unique<ScriptedSource>(std::move(all), endless);
}

std::vector<Sample> Drained(std::unique_ptr<Source> source) {
  const GameDefinition game{
      .name = "idle", .create = [](const GameSetup&) { return std::make_unique<IdleGame>(); }};
  const RunSetup setup{.game = "idle",
                       .content = Value::Object{},
                       .level = Value::Object{{"afield_level", 1}, {"game", "idle"}}};
  const std::unique_ptr<Simulation> seen = Simulation::Create(game, setup).value();

  std::vector<Sample> samples;
  std::set<StreamId> declared;
  Time latest;
  for (Tick tick = 0; tick == 0 || source->has_more(); ++tick) {
    const size_t first = samples.size();
    EXPECT_TRUE(source->Poll(TickRate{}.EndOf(tick), *seen, samples).ok());
    for (size_t i = first; i < samples.size(); ++i) {
      const Sample& sample = samples[i];
      const bool declares = std::holds_alternative<StreamDeclaration>(sample.payload);
      if (sample.arrival < latest || TickRate{}.TickAt(sample.arrival) != tick ||
          declared.insert(sample.stream).second != declares) {
        ADD_FAILURE() << "Sample " << i << " is out of order, in the wrong tick or undeclared.";
        return samples;
      }
      latest = sample.arrival;
    }
  }
  return samples;
}

}  // namespace afield
