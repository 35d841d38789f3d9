#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/console/recording.h"
#include "sim/scenarios/scenario.h"

namespace afield {
namespace {

// Those that this program's games can play.
absl::StatusOr<Verdict> ListScenarios(const Invocation& call) {
  Value::Array list;
  for (const EmbeddedFile& file : call.games.program().scenarios) {
    AFIELD_ASSIGN_OR_RETURN(const Scenario scenario,
                            call.games.FindScenario(std::string(file.name)));
    if (scenario.level && !call.games.GameFor(*scenario.level).ok()) continue;
    call.console.Say(absl::StrFormat("%-16s %s", ForAbseil(file.name), scenario.description));
    list.emplace_back(Value::Object{{"name", file.name},
                                    {"description", scenario.description},
                                    {"duration_s", scenario.duration.seconds()}});
  }
  call.console.Result(Value::Object{{"ok", true}, {"scenarios", std::move(list)}});
  return Verdict::kPassed;
}

class SimulateCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Text("SCENARIO", "NAME", options_.scenario, "A scenario's file or built-in name.");
    flags.Writes("TRACE", output_, "The trace to write.", /*optional=*/true);
    flags.Switch("--list", list_, "Name the built-in scenarios instead.");
    DeclareScenarioFlags(options_, flags);
    flags.Seed(options_.run.seed);
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    if (list_) return ListScenarios(call);
    if (options_.scenario.empty()) {
      return BadInput("SCENARIO is required. For the built-in ones, run: ", call.program,
                      " simulate --list");
    }
    AFIELD_ASSIGN_OR_RETURN(PreparedRun prepared, PrepareScenario(call.games, options_));
    if (output_.path.empty()) return BadInput("--output is required. Name the trace: -o run.mcap");
    return RecordRun(call, prepared, output_, {.command = call.arguments, .synthetic = true});
  }

 private:
  ScenarioOptions options_;
  Output output_;
  bool list_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> MakeSimulateCommand() { return std::make_unique<SimulateCommand>(); }

}  // namespace afield
