#include "core/base/status_macros.h"
#include "harness/cli/recording.h"
#include "harness/live/station.h"

namespace afield {
namespace {

class LiveCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    DeclareLiveFlags(live_, flags);
    DeclareRunFlags(options_, flags);
    flags.Seed(options_.seed);
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    AFIELD_ASSIGN_OR_RETURN(Document level, call.games.FindLevel(options_.level));
    AFIELD_ASSIGN_OR_RETURN(Document rig, LoadRig(options_.rig));
    AFIELD_ASSIGN_OR_RETURN(auto devices,
                            Devices::Open(live_.devices, rig.value, call.console.warner()));
    // It is declared first because the run's sources refer to it.
    std::unique_ptr<Station> station;
    AFIELD_ASSIGN_OR_RETURN(PreparedRun prepared, PrepareRun(call.games, std::move(level),
                                                             std::move(rig), options_.seed));
    live_.unattended = !options_.bot.empty();
    AFIELD_ASSIGN_OR_RETURN(station,
                            Station::Open(call, live_, std::move(devices), prepared.run.setup()));
    AFIELD_RETURN_IF_ERROR(AddSources(station->TakeSources(), options_, prepared));
    AFIELD_RETURN_IF_ERROR(station->Record(prepared.run));
    AFIELD_RETURN_IF_ERROR(station->Play(prepared.run));
    return station->Finish(prepared);
  }

 private:
  LiveOptions live_;
  RunOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeLiveCommand() { return std::make_unique<LiveCommand>(); }

}  // namespace afield
