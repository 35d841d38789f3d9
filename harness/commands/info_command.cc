#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/replay.h"
#include "harness/console/subcommand.h"
#include "io/base/shell_words.h"

namespace afield {
namespace {

double RateHz(const StreamTotals& stream) {
  if (stream.last <= stream.first) return 0;
  return static_cast<double>(stream.samples - 1) / (stream.last - stream.first).seconds();
}

Value TellStreams(const TraceReader& trace, const TraceTotals& totals, Console& console) {
  Value::Array streams;
  for (size_t i = 0; i < totals.streams.size(); ++i) {
    const auto& declared = std::get<StreamDeclaration>(trace.Streams()[i].payload);
    const StreamTotals& count = totals.streams[i];
    console.Say(absl::StrFormat("%-10s %s, %s: %s, %.4g Hz, longest gap %s",
                                i == 0 ? "streams" : "", declared.role.ToString(), declared.name,
                                Counted(count.samples, "sample"), RateHz(count),
                                HumanDuration(count.longest_gap.seconds())));
    streams.emplace_back(Value::Object{{"name", declared.name},
                                       {"role", declared.role.ToString()},
                                       {"samples", count.samples},
                                       {"rate_hz", RateHz(count)},
                                       {"longest_gap_s", count.longest_gap.seconds()}});
  }
  return streams;
}

Value TellBookmarks(const TraceReader& trace, const TraceTotals& totals, Console& console) {
  Value::Array list;
  for (const Bookmark& bookmark : totals.bookmarks) {
    if (bookmark.stream >= trace.Streams().size()) continue;
    const Role& role = std::get<StreamDeclaration>(trace.Streams()[bookmark.stream].payload).role;
    console.Say(absl::StrFormat("%-10s %.3f s, by player%d%s%s", list.empty() ? "bookmarks" : "",
                                bookmark.time.seconds(), role.player,
                                bookmark.note.empty() ? "" : ": ", bookmark.note));
    list.emplace_back(Value::Object{
        {"t_s", bookmark.time.seconds()}, {"role", role.ToString()}, {"note", bookmark.note}});
  }
  return list;
}

Value LossesOf(std::span<const TraceLoss> losses) {
  Value::Array list;
  for (const TraceLoss& loss : losses) {
    list.emplace_back(Value::Object{{"kind", loss.KindName()}, {"message", loss.ToString()}});
  }
  return list;
}

class InfoCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override { flags.Trace(path_); }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    AFIELD_ASSIGN_OR_RETURN(const TraceReader trace, TraceReader::Open(path_));
    const TraceHeader& header = trace.header();
    const TraceSurvey survey = trace.Outline();
    const Value* named = header.setup.level.Find("name");
    const std::string level = named != nullptr && named->text() != nullptr ? *named->text() : "";
    const double duration_s = header.rate.StartOf(survey.ticks).seconds();

    Console& console = call.console;
    const auto row = [&console](const char* label, const std::string& text) {
      console.Say(absl::StrFormat("%-10s %s", label, text));
    };
    row("trace", Cat(path_, ": ", header.synthetic ? "synthetic" : "from a log or a live run", ", ",
                     trace.size_bytes(), " bytes, format ", header.format_version, ", by ",
                     header.writer, survey.losses.empty() ? "" : ", DAMAGED OR INCOMPLETE"));
    row("game", Cat(header.setup.game, ", revision ", header.revision.ToString()));
    row("level", Cat(level.empty() ? "unnamed" : level, ", seed ", header.setup.seed));
    if (!header.command.empty()) row("made by", ShellCommand(header.command));
    for (const std::string& loss : header.recovered_from)
      row("recovered", Cat("from a trace with this loss: ", loss));
    row("length", Cat(HumanDuration(duration_s), ": ", Counted(survey.ticks, "tick"), " at ",
                      header.rate.hz, " Hz, ", Counted(survey.checkpoints, "checkpoint")));
    const bool fully_hashed = survey.last_hash && survey.hashed_ticks == survey.ticks;
    row("hashes", fully_hashed ? Cat("for every tick, ending in ", DescribeHash(*survey.last_hash))
                               : Cat("for only ", survey.hashed_ticks, " ticks"));
    Value streams = TellStreams(trace, survey, console);
    if (survey.frames > 0) row("camera", Counted(survey.frames, "frame"));
    row("events", Cat(survey.events, survey.event_counts.empty() ? "" : ": ",
                      absl::StrJoin(survey.event_counts, ", ", absl::PairFormatter(" "))));
    Value bookmarks = TellBookmarks(trace, survey, console);
    if (!survey.losses.empty())
      console.Warning(Cat(path_, ": ", DescribeLosses(path_, survey.losses)));

    Value::Object counts;
    for (const auto& [name, count] : survey.event_counts) counts.push_back({name, count});
    console.Result(Value::Object{
        {"ok", survey.losses.empty()},
        {"path", path_},
        {"size_bytes", trace.size_bytes()},
        {"format_version", header.format_version},
        {"writer", header.writer},
        {"synthetic", header.synthetic},
        {"command", Value::Array(header.command.begin(), header.command.end())},
        {"game", header.setup.game},
        {"revision", header.revision.ToString()},
        {"level", level},
        {"seed", header.setup.seed},
        {"rate_hz", header.rate.hz},
        {"ticks", survey.ticks},
        {"duration_s", duration_s},
        {"samples", survey.samples},
        {"events", survey.events},
        {"checkpoints", survey.checkpoints},
        {"camera_frames", survey.frames},
        {"hashed_ticks", survey.hashed_ticks},
        {"final_hash", fully_hashed ? Value(DescribeHash(*survey.last_hash)) : Value()},
        {"streams", std::move(streams)},
        {"event_counts", std::move(counts)},
        {"bookmarks", std::move(bookmarks)},
        {"losses", LossesOf(survey.losses)},
        {"recovered_from",
         Value::Array(header.recovered_from.begin(), header.recovered_from.end())}});
    return Verdict::kPassed;
  }

 private:
  std::string path_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeInfoCommand() { return std::make_unique<InfoCommand>(); }

}  // namespace afield
