#include <algorithm>
#include <filesystem>
#include <map>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/expectations.h"
#include "harness/commands/shard.h"
#include "harness/console/recording.h"
#include "harness/match/scenario_match.h"
#include "harness/run/trace_run.h"
#include "harness/search/saved_failure.h"
#include "harness/search/trial.h"
#include "io/base/input_file.h"
#include "io/base/json.h"
#include "io/base/shell_words.h"

namespace afield {
namespace {

class ExploreCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Text("SCENARIO", "NAME", options_.scenario, "A scenario's file or built-in name.")
        .required = true;
    flags
        .Custom("--seeds", "A..B",
                "The seeds to try, both ends included. Each picks faults of its own, "
                "unless --faults is given.",
                [this](const std::string& text) { return TakeSeeds(text); })
        .required = true;
    flags.Text("--failures", "FOLDER", folder_, "Where failing traces go. Default: failures.");
    flags.Text("--expect", "FILE", expect_, "Expectations that every run must meet.");
    flags.Choice("--check", {"invariants", "sync"}, check_,
                 "With sync, every checkpoint is restored too.");
    flags.Text("--network", "SPEC", network_,
               "Play it as a match over a simulated network, such as "
               "rtt=150ms,jitter=30ms,loss=5%,player2:partition@10..12, or random.");
    flags.Switch("--no-lag-compensation", uncompensated_,
                 "With --network, judge shots against the server's present, for comparison.");
    DeclareScenarioFlags(options_, flags);
    DeclareJobFlags(limits_, shard_, flags);
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    if (options_.run.faults.empty()) options_.run.faults = "random";
    standards_.sync = check_ == "sync";
    if (!expect_.empty()) {
      AFIELD_ASSIGN_OR_RETURN(standards_.expectations, FindExpectations("", expect_));
    }
    AFIELD_RETURN_IF_ERROR(Maker(call, SeedAt(0))().status());
    if (uncompensated_ && network_.empty()) {
      return BadInput("--no-lag-compensation needs --network. Give that too, or leave it out.");
    }
    if (!network_.empty()) {
      AFIELD_RETURN_IF_ERROR(DealScenario(call.games, OptionsFor(SeedAt(0)), network_).status());
    }
    AFIELD_RETURN_IF_ERROR(CheckFaults(call));
    const auto seeds = static_cast<uint64_t>(last_seed_ - first_seed_) + 1;
    const size_t count = (seeds + shard_.count - shard_.number) / shard_.count;
    if (count == 0)
      call.console.Error(Cat("this shard has no seeds. Use at most ", seeds, " shards."));
    size_t runs = 0;
    AFIELD_RETURN_IF_ERROR(RunJobs<TrialResult>(
        count, limits_,
        [&](size_t index, Pulse& pulse) {
          const uint64_t seed = SeedAt(index);
          return Try(Maker(call, seed), standards_, nullptr, pulse, Opener(call, seed));
        },
        [&](size_t index, TrialResult result, const Death* death) {
          if (death != nullptr) result = {FailureOf(*death)};
          ticks_ += result.ticks;
          match_.Add(result.match);
          if (refusal_.empty() && !result.refusal.empty()) {
            refusal_ = Cat("seed ", SeedAt(index), ": ", result.refusal);
          }
          if (result.failure) Report(call, SeedAt(index), *result.failure);
          call.console.Progress(Cat(++runs, " of ", count, " runs, ", failed_.size(), " failed"));
        }));
    if (!refusal_.empty()) return BadInput(refusal_);

    Value::Array failed;
    for (auto& [seed, entry] : failed_) failed.push_back(std::move(entry));
    const bool ok = failed.empty() && runs > 0;
    call.console.Say(Cat(Counted(static_cast<int64_t>(runs), "run"), ", ", Counted(ticks_, "tick"),
                         ", ", Counted(std::ssize(failed), "failure")));
    Value result = Value::Object{{"ok", ok},
                                 {"runs", runs},
                                 {"failures", failed_.size()},
                                 {"ticks", ticks_},
                                 {"failed", std::move(failed)}};
    if (!network_.empty()) result["network"] = TellOfMatches(call.console);
    call.console.Result(result);
    return ok ? Verdict::kPassed : Verdict::kFailed;
  }

 private:
  absl::Status TakeSeeds(const std::string& text) {
    const size_t dots = text.find("..");
    if (ParseInteger(text.substr(0, dots), kSeedRange, first_seed_).ok() &&
        ParseInteger(dots == std::string::npos ? text : text.substr(dots + 2), kSeedRange,
                     last_seed_)
            .ok() &&
        first_seed_ <= last_seed_) {
      return absl::OkStatus();
    }
    return BadInput("\"", text,
                    "\" is not a range of seeds. Give the first and the last, as in 1..100.");
  }

  uint64_t SeedAt(size_t index) const {
    return static_cast<uint64_t>(first_seed_) + shard_.number - 1 + index * shard_.count;
  }

  ScenarioOptions OptionsFor(uint64_t seed) const {
    ScenarioOptions options = options_;
    options.run.seed = seed;
    return options;
  }

  // Plays one seed until every fault has found something to spoil, which is mostly at once.
  absl::Status CheckFaults(const Invocation& call) const {
    JobLimits limits = limits_;
    limits.quiet = true;
    std::string idle;
    AFIELD_RETURN_IF_ERROR(RunJobs<std::string>(
        1, limits,
        [&](size_t /*index*/, Pulse& pulse) -> std::string {
          absl::StatusOr<PreparedRun> prepared = PrepareScenario(call.games, OptionsFor(SeedAt(0)));
          const auto all_applied = [&prepared] {
            return std::all_of(prepared->faults.begin(), prepared->faults.end(),
                               [](const Fault& fault) { return !fault.applied || *fault.applied; });
          };
          // The search itself tells of a run that cannot be played.
          if (!prepared.ok() || !prepared->run.Play({&pulse}, all_applied).ok()) return "";
          return std::string(CheckFaultsApplied(*prepared).message());
        },
        [&idle](size_t /*index*/, std::string result, const Death* /*death*/) {
          idle = std::move(result);
        }));
    return idle.empty() ? absl::OkStatus() : BadInput(idle);
  }

  RunMaker Maker(const Invocation& call, uint64_t seed) const {
    return [this, &call, seed]() -> absl::StatusOr<PreparedRun> {
      if (network_.empty()) return PrepareScenario(call.games, OptionsFor(seed));
      AFIELD_ASSIGN_OR_RETURN(ScenarioParts parts,
                              PrepareScenarioParts(call.games, OptionsFor(seed)));
      return std::move(parts.prepared);
    };
  }

  MatchMaker Opener(const Invocation& call, uint64_t seed) const {
    if (network_.empty()) return nullptr;
    return [this, &call, seed](
               PreparedRun& prepared,
               Findings& findings) -> absl::StatusOr<std::unique_ptr<SimulatedMatch>> {
      AFIELD_ASSIGN_OR_RETURN(SimulatedMatchOptions options,
                              DealScenario(call.games, OptionsFor(seed), network_));
      options.compensate_lag = !uncompensated_;
      return std::make_unique<SimulatedMatch>(call.games, prepared, findings, std::move(options));
    };
  }

  Value TellOfMatches(Console& console) const {
    const ShotCounts& shots = match_.shots;
    console.Say(Cat("  Clients verified ", Counted(match_.verified_ticks, "tick"), ", with ",
                    Counted(match_.reconnections, "reconnection"),
                    ". Presses delivered: ", match_.presses, "."));
    if (shots.on_target > 0) {
      const double share = static_cast<double>(shots.landed) / static_cast<double>(shots.on_target);
      console.Say(Cat("  Of ", Counted(shots.on_target, "hitscan shot"), " on target on screen, ",
                      shots.landed, " landed (", std::floor(share * 1e4) / 100, "%)."));
    }
    return Value::Object{{"verified_ticks", match_.verified_ticks},
                         {"reconnections", match_.reconnections},
                         {"presses", match_.presses},
                         {"shots_on_target", shots.on_target},
                         {"shots_landed", shots.landed}};
  }

  // The arguments that explore this seed alone.
  std::vector<std::string> CommandFor(const std::string& program, uint64_t seed) const {
    std::vector<std::string> words = {program, "explore", options_.scenario, "--seeds",
                                      Cat(seed, "..", seed)};
    const std::string duration = options_.duration_s ? ToJson(*options_.duration_s) : "";
    for (const auto& [flag, value] : {std::pair{"--level", options_.run.level},
                                      {"--rig", options_.run.rig},
                                      {"--bot", options_.run.bot},
                                      {"--faults", options_.run.faults},
                                      {"--sensors", options_.sensors},
                                      {"--duration", duration},
                                      {"--expect", expect_},
                                      {"--check", check_},
                                      {"--network", network_}}) {
      if (!value.empty()) words.insert(words.end(), {flag, value});
    }
    if (uncompensated_) words.emplace_back("--no-lag-compensation");
    return words;
  }

  std::string PathFor(uint64_t seed, int copy) const {
    namespace fs = std::filesystem;
    return fs::path(folder_) / Cat(fs::path(options_.scenario).stem().string(), "-", seed,
                                   copy > 1 ? Cat("-", copy) : "", ".mcap");
  }

  // Saves the failure under a new name, unless an earlier search saved the very same.
  absl::StatusOr<std::string> Save(const Invocation& call, uint64_t seed, const Failure& failure,
                                   bool& repeats) const {
    namespace fs = std::filesystem;
    std::error_code error;
    fs::create_directories(folder_, error);
    const auto is_taken = [&error](const std::string& path) {
      return fs::exists(path, error) || fs::exists(ExpectationsPathOf(path), error);
    };
    int copy = 1;
    while (is_taken(PathFor(seed, copy))) ++copy;
    const std::string path = PathFor(seed, copy);
    AFIELD_RETURN_IF_ERROR(SaveFailure(Maker(call, seed), failure, {path},
                                       {CommandFor(call.arguments[0], seed), true}, limits_,
                                       Opener(call, seed)));
    repeats = Repeats(call, path, failure);
    const std::string expectations =
        repeats
            ? ExpectationsFor(failure, standards_)
            : ExpectationsForUnrepeatable(failure, ShellCommand(CommandFor(call.program, seed)));

    const auto contents = [](const std::string& name) {
      return ReadWholeFile(name, 1 << 28).value_or("");
    };
    for (int earlier = 1; earlier < copy; ++earlier) {
      const std::string twin = PathFor(seed, earlier);
      if (contents(ExpectationsPathOf(twin)) != expectations || contents(twin).empty() ||
          contents(twin) != contents(path))
        continue;
      fs::remove(path, error);
      return twin;
    }
    AFIELD_RETURN_IF_ERROR(SaveExpectations(expectations, {path}));
    return path;
  }

  // A trace is the server's, and holds only samples. So it does not repeat what befell a client, a
  // link or a bot, or a game that reads a clock.
  bool Repeats(const Invocation& call, const std::string& path, const Failure& failure) const {
    const absl::StatusOr<TraceReader> trace = TraceReader::Open(path);
    if (!trace.ok()) return false;
    const RunMaker again = [&]() -> absl::StatusOr<PreparedRun> {
      AFIELD_ASSIGN_OR_RETURN(TraceRun replayed, StartTraceRun(call.games, *trace));
      return PreparedRun{std::move(replayed.run), replayed.game};
    };
    const std::optional<Failure> found = TryInJob(again, standards_, &failure, limits_).failure;
    return found && found->kind == failure.kind && found->name == failure.name;
  }

  void Report(const Invocation& call, uint64_t seed, const Failure& failure) {
    bool repeats = false;
    const absl::StatusOr<std::string> saved = Save(call, seed, failure, repeats);
    if (!saved.ok()) call.console.Warning(std::string(saved.status().message()));
    const std::vector<std::string> repeat =
        saved.ok() && repeats ? std::vector<std::string>{call.program, "replay", *saved}
                              : CommandFor(call.program, seed);
    call.console.Say(Cat("FAILED seed ", seed, ": ", Hanging(failure.message),
                         "\n  To repeat it: ", ShellCommand(repeat)));
    Value& entry = failed_[seed] = ResultOf(failure);
    entry["seed"] = seed;
    entry["trace"] = saved.ok() ? Value(*saved) : Value();
    entry["command"] = ShellCommand(repeat);
  }

  ScenarioOptions options_;
  int64_t first_seed_ = 0;
  int64_t last_seed_ = 0;
  std::string folder_ = "failures";
  std::string expect_;
  std::string check_;
  std::string network_;
  bool uncompensated_ = false;
  MatchCounts match_;
  JobLimits limits_;
  Shard shard_;
  Standards standards_;
  Tick ticks_ = 0;
  std::string refusal_;
  std::map<uint64_t, Value> failed_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeExploreCommand() { return std::make_unique<ExploreCommand>(); }

}  // namespace afield
