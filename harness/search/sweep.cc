#include "harness/search/sweep.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/live_checks.h"
#include "harness/checks/replay.h"
#include "io/base/json.h"
#include "io/export/export_text.h"

namespace afield {
namespace {

struct EventTotals {
  void Add(const EventTotals& other) {
    for (const auto& [name, count] : other.counts) counts[name] += count;
    for (const auto& [name, fields] : other.sums) {
      for (const auto& [field, sum] : fields) sums[name][field] += sum;
    }
  }
  void Visit(StateVisitor& state) {
    state.Field("counts", counts);
    state.Field("sums", sums);
  }

  std::map<std::string, int64_t> counts;
  std::map<std::string, std::map<std::string, double>> sums;  // By event and field.
};

struct EventTotaller final : Sink {
  absl::Status OnTick(const Simulation& simulation) override {
    for (const Event& event : simulation.events()) {
      ++totals.counts[event.name];
      for (const auto& [name, value] : event.fields) {
        if (const auto* whole = std::get_if<int64_t>(&value))
          totals.sums[event.name][name] += static_cast<double>(*whole);
        if (const auto* real = std::get_if<double>(&value)) totals.sums[event.name][name] += *real;
      }
    }
    return absl::OkStatus();
  }

  EventTotals totals;
};

struct SweptRun {
  void Visit(StateVisitor& state) {
    state.Field("totals", totals);
    state.Field("findings", findings);
    state.Field("refusal", refusal);
  }

  EventTotals totals;
  Findings findings;
  std::string refusal;
};

absl::Status PlaySwept(const GameCatalog& games, const std::string& path,
                       const TraceChanges& changes, Pulse& pulse, SweptRun& result) {
  AFIELD_ASSIGN_OR_RETURN(const TraceReader trace, TraceReader::Open(path));
  if (const std::vector<TraceLoss> losses = trace.Verify(); !losses.empty()) {
    return BadInput(path, ": ", DescribeLosses(path, losses));
  }
  AFIELD_ASSIGN_OR_RETURN(TraceRun replayed, StartTraceRun(games, trace, changes));
  if (replayed.empty) return BadInput(path, ": has no tick to play. Leave it out.");
  InvariantCheck invariants(result.findings);
  EventTotaller totaller;
  AFIELD_RETURN_IF_ERROR(replayed.run.Play({&pulse, &invariants, &totaller}));
  result.totals = std::move(totaller.totals);
  return absl::OkStatus();
}

// The last key changes fastest.
std::vector<Setting> SettingsAt(size_t index, const std::vector<std::vector<Setting>>& axes) {
  std::vector<Setting> settings(axes.size());
  for (size_t axis = axes.size(); axis-- > 0; index /= axes[axis].size()) {
    settings[axis] = axes[axis][index % axes[axis].size()];
  }
  return settings;
}

EventTotals TotalsIn(const ValueReader& run) {
  EventTotals totals;
  for (const auto& [name, count] : run["events"].Members())
    totals.counts[name] = count.Integer({0, 1e12});
  for (const auto& [name, fields] : run["sums"].Members()) {
    for (const auto& [field, sum] : fields.Members()) totals.sums[name][field] = sum.NumberOr(0);
  }
  return totals;
}

// Every run lists every event and field that any has, so that they compare.
Value ResultOfSweep(const Value::Array& sets, std::vector<EventTotals> totals, int64_t traces,
                    Value::Array failures) {
  EventTotals zeros;
  for (const EventTotals& each : totals) {
    for (const auto& [name, count] : each.counts) zeros.counts[name] = 0;
    for (const auto& [name, fields] : each.sums) {
      for (const auto& [field, sum] : fields) zeros.sums[name][field] = 0;
    }
  }
  Value::Array runs;
  for (size_t i = 0; i < sets.size(); ++i) {
    totals[i].Add(zeros);
    Value run =
        Value::Object{{"set", sets[i]}, {"events", Value::Object{}}, {"sums", Value::Object{}}};
    for (const auto& [name, count] : totals[i].counts) run["events"][name] = count;
    for (const auto& [name, fields] : totals[i].sums) {
      for (const auto& [field, sum] : fields) run["sums"][name][field] = sum;
    }
    runs.push_back(std::move(run));
  }
  const bool ok = failures.empty();
  return Value::Object{
      {"ok", ok}, {"traces", traces}, {"runs", std::move(runs)}, {"failures", std::move(failures)}};
}

// A name, and then its value under each setting.
std::vector<std::pair<std::string, Value::Array>> SeriesOf(const Value& sweep) {
  std::vector<std::pair<std::string, Value::Array>> series;
  for (const ValueReader& run : ValueReader(sweep, "")["runs"].Items()) {
    size_t row = 0;
    const auto add = [&](const std::string& name, const Value& value) {
      if (row == series.size()) series.emplace_back(name, Value::Array{});
      series[row++].second.push_back(value);
    };
    for (const auto& [key, value] : run["set"].Members()) add(key, value.Peek());
    EventTotals totals = TotalsIn(run);
    for (const auto& [name, count] : totals.counts) {
      add(name, count);
      for (const auto& [field, sum] : totals.sums[name]) add(Cat(name, ".", field), sum);
    }
  }
  return series;
}

std::string CellOf(const Value& value) {
  if (value.text() != nullptr) return *value.text();
  return value.number() != nullptr ? absl::StrFormat("%.9g", *value.number()) : ToJson(value);
}

}  // namespace

absl::StatusOr<Value> Sweep(const GameCatalog& games, std::span<const std::string> paths,
                            const SweepOptions& options) {
  size_t count = 1;
  for (const std::vector<Setting>& axis : options.axes) {
    count *= axis.size();
    if (count > kMaxSweepSettings)
      return BadInput("--set makes over ", kMaxSweepSettings, " settings. Give fewer values.");
  }
  // Sums are added in a fixed order, so that they do not depend on which job was quicker.
  std::map<size_t, SweptRun> waiting;
  std::vector<EventTotals> totals(count);
  Value::Array sets(count, Value::Object{});
  for (size_t i = 0; i < count; ++i) {
    for (const auto& [key, value] : SettingsAt(i, options.axes)) sets[i][key] = value;
  }
  Value::Array failures;
  std::string refusal;
  size_t added = 0;
  AFIELD_RETURN_IF_ERROR(RunJobs<SweptRun>(
      count * paths.size(), options.limits,
      [&](size_t index, Pulse& pulse) {
        SweptRun result;
        // Once one is refused, the rest need not be played.
        if (!refusal.empty()) return result;
        const TraceChanges changes{.bot_guns = options.bot_guns,
                                   .current_content = true,
                                   .settings = SettingsAt(index % count, options.axes)};
        result.refusal =
            std::string(PlaySwept(games, paths[index / count], changes, pulse, result).message());
        return result;
      },
      [&](size_t index, SweptRun result, const Death* death) {
        if (death != nullptr) result.findings.failures.push_back(FailureOf(*death));
        waiting[index] = std::move(result);
        for (; waiting.contains(added); waiting.erase(added++)) {
          const SweptRun& run = waiting[added];
          if (refusal.empty()) refusal = run.refusal;
          totals[added % count].Add(run.totals);
          for (const Failure& failure : run.findings.failures) {
            failures.push_back(ResultOf(failure));
            failures.back()["path"] = paths[added / count];
            failures.back()["set"] = sets[added % count];
          }
        }
        if (options.on_progress) options.on_progress(added, count * paths.size());
      }));
  if (!refusal.empty()) return BadInput(refusal);
  return ResultOfSweep(sets, std::move(totals), std::ssize(paths), std::move(failures));
}

absl::StatusOr<Value> MergeSweeps(std::span<const Value> sweeps) {
  std::optional<Value::Array> sets;
  std::vector<EventTotals> totals;
  Value::Array failures;
  int64_t traces = 0;
  for (const Value& sweep : sweeps) {
    const ValueReader root(sweep, "");
    Value::Array own;
    for (const ValueReader& run : root["runs"].Items()) {
      totals.resize(std::max(totals.size(), own.size() + 1));
      totals[own.size()].Add(TotalsIn(run));
      own.push_back(run["set"].Peek());
    }
    if (sets.value_or(own) != own)
      return BadInput("these sweeps have different settings. Merge only the shards of one.");
    sets = std::move(own);
    traces += root["traces"].Integer({0, 1e9});
    for (const ValueReader& failure : root["failures"].Items()) failures.push_back(failure.Peek());
  }
  return ResultOfSweep(sets.value_or(Value::Array{}), std::move(totals), traces,
                       std::move(failures));
}

std::string SweepTable(const Value& sweep) {
  const ValueReader root(sweep, "");
  const auto series = SeriesOf(sweep);
  size_t name_width = 0;
  for (const auto& [name, values] : series) name_width = std::max(name_width, name.size());
  std::string table;
  for (const auto& [name, values] : series) {
    table += absl::StrFormat("%-*s", static_cast<int>(name_width), name);
    for (const Value& value : values) table += absl::StrFormat(" %12s", CellOf(value));
    table += "\n";
  }
  for (const ValueReader& failure : root["failures"].Items()) {
    table += Cat("FAILED ", failure["path"].Text(), " with ", ToJson(failure["set"].Peek()), ": ",
                 failure["message"].Text(), "\n");
  }
  return Cat(table, "Totals over ", root["traces"].Integer(),
             " traces. EVENT is a count, and EVENT.FIELD a sum.");
}

std::string SweepCsv(const Value& sweep) {
  const auto series = SeriesOf(sweep);
  std::string csv;
  CsvLine header(csv);
  for (const auto& [name, values] : series) header.Text(name);
  header.End();
  for (size_t row = 0; !series.empty() && row < series[0].second.size(); ++row) {
    CsvLine line(csv);
    for (const auto& [name, values] : series) {
      const Value value = row < values.size() ? values[row] : Value();
      value.number() != nullptr ? line.Number(*value.number()) : line.Text(CellOf(value));
    }
    line.End();
  }
  return csv;
}

}  // namespace afield
