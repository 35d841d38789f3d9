#include "tests/harness/live/devices/live_session.h"

#include <unistd.h>

#include "afield/text.h"
#include "harness/commands/program.h"
#include "tests/support/built_in_games.h"

namespace afield {

LiveSession::LiveSession(const std::vector<std::string>& uris, Value rig) : games_(BuiltInGames()) {
  std::unique_ptr<Devices> devices = Devices::Open(uris, rig, [](std::string_view) {}).value();
  Document document = LoadRig("").value();
  document.value = std::move(rig);
  prepared_ = PrepareRun(games_, games_.FindLevel("empty").value(), std::move(document), 1).value();
  devices_ = devices.get();
  prepared_->run.Add(std::move(devices));
  prepared_->run.SetLength(Tick{1} << 40);
  recorder_ =
      Recorder::Create({shell_.folder.Path("run.mcap"), true}, {}, prepared_->run, {}).value();
  start_ = clock_.Now();
  devices_->Start(*this);
}

LiveSession::~LiveSession() {
  devices_->Stop();
  Run& run = prepared_->run;
  run.SetLength(run.simulation().ticks() + 1);
  EXPECT_TRUE(run.Play({recorder_.get()}).ok());
  EXPECT_TRUE(recorder_->Close().ok());
  const Outcome replay = shell_("afield replay run.mcap --check bits --json");
  EXPECT_EQ(replay.status, 0) << replay.out << replay.err;
  EXPECT_TRUE(At(replay.Json(), "traces/0/ticks") == Value(run.simulation().ticks())) << replay.out;
}

testing::AssertionResult LiveSession::Until(const std::function<bool()>& done) {
  Run& run = prepared_->run;
  for (const Time deadline = Now() + Seconds(60); Now() < deadline; usleep(2000)) {
    const absl::Status status = run.PlayTo(run.rate().TickAt(Now()), {recorder_.get(), this});
    if (!status.ok()) return testing::AssertionFailure() << status;
    if (done()) return testing::AssertionSuccess();
  }
  testing::AssertionResult failure = testing::AssertionFailure();
  for (const StreamHealth& health : health_.Report(Now())) {
    failure << "\n" << health.name << ": " << health.samples << " samples. " << health.trouble;
  }
  return failure;
}

testing::AssertionResult LiveSession::UntilLink(bool connected, std::string_view words,
                                                StreamId stream) {
  return Until([&] {
    const std::vector<LinkStatus> statuses = All<LinkStatus>(stream);
    for (size_t& passed = statuses_passed_[stream]; passed < statuses.size();) {
      const LinkStatus& status = statuses[passed++];
      if (status.connected == connected && status.detail.find(words) != std::string::npos)
        return true;
    }
    return false;
  });
}

std::vector<Sample> LiveSession::Measurements(StreamId stream) const {
  std::vector<Sample> found = samples_;
  std::erase_if(found, [stream](const Sample& sample) {
    return sample.stream != stream || !sample.is_data() ||
           std::holds_alternative<LinkStatus>(sample.payload);
  });
  return found;
}

TrackedPose LiveSession::PoseOf(const std::string& part, std::optional<Time> when) const {
  const World& world = prepared_->run.simulation().world();
  return world.PoseAt({1, part}, when.value_or(world.now()));
}

absl::Status LiveSession::OnInputs(Tick tick, std::span<const Sample> samples) {
  samples_.insert(samples_.end(), samples.begin(), samples.end());
  return health_.OnInputs(tick, samples);
}

}  // namespace afield
