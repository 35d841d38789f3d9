// `sweep`, and `merge`, which joins the results of its shards or of replay's.
#include <algorithm>
#include <set>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/corpus.h"
#include "harness/commands/shard.h"
#include "harness/commands/trace_search.h"
#include "harness/console/subcommand.h"
#include "harness/search/sweep.h"
#include "io/base/json.h"

namespace afield {
namespace {

absl::StatusOr<std::optional<OutputFile>> CreateIfNamed(const Output& output, std::string_view kind,
                                                        std::span<const std::string> inputs) {
  if (output.path.empty()) return std::optional<OutputFile>();
  return OutputFile::Create(output, kind, inputs);
}

absl::StatusOr<Verdict> TellOfSweep(const Value& sweep, std::optional<OutputFile> csv,
                                    Console& console) {
  if (csv) {
    AFIELD_RETURN_IF_ERROR(csv->Write(SweepCsv(sweep)));
    AFIELD_RETURN_IF_ERROR(csv->Commit());
  }
  console.Say(SweepTable(sweep));
  console.Result(sweep);
  return *sweep.Find("ok") == Value(true) ? Verdict::kPassed : Verdict::kFailed;
}

class SweepCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Texts("TRACE", "FILE", places_, "Traces, or folders to search for them.").required = true;
    Flag& set =
        flags.Custom("--set", "KEY=V1,V2,...",
                     "A path in the game's content, and the values to try. With several, every "
                     "combination is played.",
                     [this](const std::string& text) -> absl::Status {
                       AFIELD_ASSIGN_OR_RETURN(std::vector<Setting> values, ParseSettings(text));
                       if (!keys_.insert(values[0].key).second)
                         return BadInput(values[0].key, " is given twice. List its values once.");
                       options_.axes.push_back(std::move(values));
                       return absl::OkStatus();
                     });
    set.required = set.repeated = true;
    flags.Choice("--bot", {"gun"}, bot_, "A bot aims afresh, instead of the recorded guns.");
    flags.Writes("FILE.csv", csv_, "Write the results as CSV too.", /*optional=*/true);
    DeclareJobFlags(options_.limits, shard_, flags);
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    AFIELD_ASSIGN_OR_RETURN(const FoundTraces found, FindTraces(places_, TraceUse::kRead));
    if (!found.empty_folders.empty()) {
      return BadInput(found.empty_folders.begin()->first, ": ",
                      found.empty_folders.begin()->second);
    }
    std::vector<std::string> paths;
    for (size_t i = 0; i < found.paths.size(); ++i) {
      if (shard_.Has(i)) paths.push_back(found.paths[i]);
    }
    if (paths.empty())
      return BadInput("this shard has no traces. Use at most ", found.paths.size(), " shards.");
    AFIELD_ASSIGN_OR_RETURN(std::optional<OutputFile> csv,
                            CreateIfNamed(csv_, "a sweep", found.paths));
    options_.bot_guns = !bot_.empty();
    options_.on_progress = [&call](size_t done, size_t count) {
      call.console.Progress(Cat(done, " of ", count, " runs"));
    };
    AFIELD_ASSIGN_OR_RETURN(Value sweep, Sweep(call.games, paths, options_));
    sweep.Merge(shard_.Label(found.paths, bot_));
    return TellOfSweep(sweep, std::move(csv), call.console);
  }

 private:
  std::vector<std::string> places_;
  std::set<std::string> keys_;
  std::string bot_;
  Output csv_;
  Shard shard_;
  SweepOptions options_;
};

class MergeCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags
        .Texts("RESULT", "FILE", paths_,
               "What each shard of `replay` or `sweep` printed with --json.")
        .required = true;
    flags.Text("--junit", "FILE", junit_, "Write replay's results as JUnit XML too.");
    flags.Writes("FILE.csv", csv_, "Write sweep's results as CSV too.", /*optional=*/true);
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    AFIELD_ASSIGN_OR_RETURN(const std::vector<Value> shards, ReadShards());
    const bool swept = shards[0].Find("runs") != nullptr;
    if (!(swept ? junit_ : csv_.path).empty())
      return BadInput("--junit is for replay's results, and -o for sweep's. Give the other.");
    if (swept) {
      AFIELD_ASSIGN_OR_RETURN(std::optional<OutputFile> csv,
                              CreateIfNamed(csv_, "a sweep", paths_));
      AFIELD_ASSIGN_OR_RETURN(const Value sweep, MergeSweeps(shards));
      return TellOfSweep(sweep, std::move(csv), call.console);
    }
    AFIELD_ASSIGN_OR_RETURN(std::optional<OutputFile> junit,
                            CreateIfNamed({junit_, csv_.force}, "a JUnit file", paths_));
    // Every shard tells of a file that no trace reads.
    std::map<std::string, Value> by_path;
    for (const Value& shard : shards) {
      for (const ValueReader& trace : ValueReader(shard, "")["traces"].Items()) {
        const auto [entry, is_new] = by_path.try_emplace(trace["path"].Text(), trace.Peek());
        if (!is_new && !trace["ok"].Flag()) entry->second = trace.Peek();
      }
    }
    Value::Array traces;
    for (auto& [path, trace] : by_path) {
      const ValueReader result(trace, "");
      if (!result["ok"].Flag()) call.console.Say(Cat("FAILED ", path));
      if (result["error"].present()) call.console.Say(Cat("  ", Hanging(result["error"].Text())));
      for (const ValueReader& failure : result["failures"].Items()) {
        call.console.Say(Cat("  ", Hanging(failure["message"].Text())));
      }
      traces.push_back(std::move(trace));
    }
    if (traces.empty())
      return BadInput(paths_[0], ": holds no traces. Give what `replay --json` printed.");
    return TellOfCorpus(ResultOfCorpus(std::move(traces)), {}, std::move(junit), call.console);
  }

 private:
  // A shard that died before it wrote its result must not leave a green whole.
  absl::StatusOr<std::vector<Value>> ReadShards() const {
    std::vector<Value> shards(paths_.size());
    for (const std::string& path : paths_) {
      AFIELD_ASSIGN_OR_RETURN(Value result, ReadJsonFile(path));
      const ValueReader root(result, path);
      const std::vector<double> shard = root["shard"].Numbers({1, 1e6});
      if (root["error"].present())
        return BadInput(path, ": that shard was refused: ", root["error"].Text());
      if (shard.size() != 2 || shard[0] > shard[1] || root.failed()) {
        return BadInput(path,
                        ": is not what `replay --json` or `sweep --json` prints. Save that to a "
                        "file for each shard.");
      }
      if (shard[1] != static_cast<double>(paths_.size())) {
        return BadInput(path, ": is one of ", shard[1], " shards, but ", paths_.size(),
                        " were given. Give each of them once.");
      }
      Value& place = shards[static_cast<size_t>(shard[0]) - 1];
      if (!place.is_null())
        return BadInput(path, ": shard ", shard[0],
                        " was given twice, so another is missing. Give each once.");
      place = std::move(result);
    }
    const auto is_sweep = [](const Value& shard) { return shard.Find("runs") != nullptr; };
    if (std::any_of(shards.begin(), shards.end(), is_sweep) &&
        !std::all_of(shards.begin(), shards.end(), is_sweep)) {
      return BadInput(
          "some of these are of `sweep`, and some of `replay`. Merge only the shards of one "
          "command.");
    }
    const auto work_of = [](const Value& shard) {
      return ValueReader(shard, "")["shard_of"].Peek();
    };
    for (size_t i = 1; i < shards.size(); ++i) {
      if (work_of(shards[i]) == work_of(shards[0])) continue;
      return BadInput("shards 1 and ", i + 1,
                      " had different traces or options, so some traces may not have been played. "
                      "Run every shard on the same checkout, with the same command.");
    }
    return shards;
  }

  std::vector<std::string> paths_;
  std::string junit_;
  Output csv_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeSweepCommand() { return std::make_unique<SweepCommand>(); }
std::unique_ptr<Subcommand> MakeMergeCommand() { return std::make_unique<MergeCommand>(); }

}  // namespace afield
