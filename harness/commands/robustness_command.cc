#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/replay.h"
#include "harness/console/subcommand.h"
#include "harness/report/robustness.h"

namespace afield {
namespace {

std::string AsPercent(double share) { return absl::StrFormat("%.1f%%", 100 * share); }

// Says one row of the table, and returns it after the `members` that name it.
Value TellOdds(const std::string& label, Value::Object members, const ShotOdds& odds,
               Console& console) {
  const double recorded = static_cast<double>(odds.landed) / static_cast<double>(odds.shots);
  console.Say(absl::StrFormat("%-18s %6d %7d %11s %9s -> %s", label, odds.shots, odds.landed,
                              odds.landed > 0 ? AsPercent(odds.hit_agreement()) : "-",
                              AsPercent(recorded), AsPercent(odds.hit_rate())));
  members.insert(members.end(),
                 {{"shots", odds.shots},
                  {"landed", odds.landed},
                  {"hit_agreement", odds.landed > 0 ? Value(odds.hit_agreement()) : Value()},
                  {"recorded_hit_rate", recorded},
                  {"hit_rate", odds.hit_rate()}});
  return members;
}

Value TellRanges(const Robustness& result, Console& console) {
  Value::Array rows;
  for (size_t band = 0; band < kRangeBandsM.size(); ++band) {
    if (result.by_range[band].shots == 0) continue;
    const double from_m = kRangeBandsM[band];
    const bool last = band + 1 == kRangeBandsM.size();
    rows.push_back(TellOdds(
        last ? Cat("over ", from_m, " m") : Cat(from_m, " to ", kRangeBandsM[band + 1], " m"),
        {{"from_m", from_m}, {"to_m", last ? Value() : Value(kRangeBandsM[band + 1])}},
        result.by_range[band], console));
  }
  return rows;
}

Value TellWeapons(const Robustness& result, Console& console) {
  Value::Array rows;
  for (const auto& [weapon, odds] : result.by_weapon) {
    rows.push_back(
        TellOdds(weapon.empty() ? "unnamed weapon" : weapon, {{"weapon", weapon}}, odds, console));
  }
  return rows;
}

Value TellTargets(const Robustness& result, Console& console) {
  Value::Array rows;
  if (result.at_players.shots > 0) {
    rows.push_back(TellOdds("at players", {{"target", "player"}}, result.at_players, console));
  }
  if (result.at_others.shots > 0) {
    rows.push_back(
        TellOdds("at virtual things", {{"target", "virtual"}}, result.at_others, console));
  }
  return rows;
}

class RobustnessCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Trace(path_);
    flags
        .Text("--sensors", "PROFILE", profile_,
              "Whose errors to add: a file, or perfect, is900, rtk, dgps or gps.")
        .required = true;
    flags.Integer("--runs", {1, 100'000}, options_.runs, "How often to judge each shot.");
    flags.Seed(options_.seed);
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    Console& console = call.console;
    AFIELD_ASSIGN_OR_RETURN(options_.sensors, LoadSensorProfile(profile_));
    AFIELD_ASSIGN_OR_RETURN(const TraceReader trace, TraceReader::Open(path_));
    if (const std::vector<TraceLoss> losses = trace.Verify(); !losses.empty()) {
      console.Warning(Cat(path_, ": ", DescribeLosses(path_, losses)));
    }
    AFIELD_ASSIGN_OR_RETURN(const Robustness result,
                            JudgeRobustness(call.games, trace, options_, console.warner()));

    const size_t tail = result.agreements.size() / 20;
    const double low = result.agreements[tail];
    const double high = result.agreements[result.agreements.size() - 1 - tail];
    console.Say(Cat(path_, ": with the errors of ", profile_, ", ",
                    AsPercent(result.all.hit_agreement()), " of ",
                    Counted(result.all.landed, "landed shot"), " still land."));
    console.Say(Cat("Over ", Counted(options_.runs, "run"), ", nine in ten lie between ",
                    AsPercent(low), " and ", AsPercent(high), ".\n"));
    console.Say(absl::StrFormat("%-18s %6s %7s %11s %s", "", "shots", "landed", "still land",
                                "      hit rate"));
    Value out = TellOdds("all",
                         {{"ok", true},
                          {"path", path_},
                          {"sensors", profile_},
                          {"runs", options_.runs},
                          {"seed", options_.seed}},
                         result.all, console);
    out["hit_agreement_p5"] = low;
    out["hit_agreement_p95"] = high;
    out["unjudged"] = result.unjudged;
    console.Say("");
    out["by_range"] = TellRanges(result, console);
    console.Say("");
    out["by_weapon"] = TellWeapons(result, console);
    console.Say("");
    out["by_target"] = TellTargets(result, console);
    console.Result(out);
    return Verdict::kPassed;
  }

 private:
  std::string path_;
  std::string profile_;
  RobustnessOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeRobustnessCommand() {
  return std::make_unique<RobustnessCommand>();
}

}  // namespace afield
