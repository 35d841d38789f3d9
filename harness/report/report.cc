#include "harness/report/report.h"

#include <algorithm>
#include <set>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/world/level_reader.h"
#include "harness/report/actor_frames.h"
#include "harness/report/event_digest.h"
#include "harness/report/floor_plan.h"
#include "harness/report/player_paths.h"
#include "harness/report/recorded_paths.h"
#include "harness/report/shot_digest.h"
#include "harness/report/stream_digest.h"
#include "harness/run/trace_run.h"
#include "io/base/shell_words.h"

namespace afield {
namespace {

constexpr size_t kMostStreams = 64;
constexpr size_t kMostLosses = 50;
constexpr size_t kLongestNoticeBytes = 600;

// What the trace's own records say. They are read twice: to count, and then to choose.
struct RecordDigests {
  RecordDigests(const TraceReader& trace, Duration length) {
    const std::vector<Sample>& declared = trace.Streams();
    for (size_t i = 0; i < std::min(declared.size(), kMostStreams); ++i) {
      streams.emplace_back(std::get<StreamDeclaration>(declared[i].payload), length);
    }
    for (const bool counting : {true, false}) {
      TraceCursor cursor = trace.Read({.samples = true, .events = true, .on_loss = OnLoss::kSkip});
      while (const TraceRecord* record = cursor.Next()) {
        if (const auto* recorded = std::get_if<RecordedEvent>(record)) {
          Take(trace.header().rate.EndOf(recorded->tick), recorded->event, counting);
        } else if (const auto& sample = std::get<Sample>(*record);
                   sample.is_data() && sample.stream < declared.size()) {
          Take(sample, std::get<StreamDeclaration>(declared[sample.stream].payload).role, counting);
        }
      }
    }
  }

  void Take(Time time, const Event& event, bool counting) {
    counting ? events.Count(event) : events.Add(time, event);
    counting ? shots.Count(event) : shots.Add(time, event);
  }

  void Take(const Sample& sample, const Role& role, bool counting) {
    if (sample.stream < streams.size()) {
      counting ? streams[sample.stream].Count(sample) : streams[sample.stream].Add(sample);
    }
    if (role.part == "head") counting ? paths.Count(sample) : paths.Add(sample, role.player);
    if (const std::optional<Event> event = EventOfSample(sample, role)) {
      Take(sample.arrival, *event, counting);
    }
  }

  EventDigest events;
  ShotDigest shots;
  RecordedPaths paths;
  std::vector<StreamDigest> streams;
};

int CountPlayers(const TraceReader& trace) {
  std::set<int> players{1};
  for (const Sample& stream : trace.Streams()) {
    players.insert(std::get<StreamDeclaration>(stream.payload).role.player);
  }
  return static_cast<int>(players.size());
}

// Stops short of any tick that has no recorded hash, since that is where a game crashed. The error
// says why there is no simulation.
absl::StatusOr<std::optional<EarthPlacement>> SimulateMotion(const GameCatalog& games,
                                                             const TraceReader& trace,
                                                             const TraceSurvey& survey,
                                                             const std::vector<Sink*>& sinks) {
  const std::string& game = trace.header().setup.game;
  if (!games.Find(game, "").ok()) return BadInput("this program lacks the game \"", game, "\"");
  AFIELD_ASSIGN_OR_RETURN(TraceRun replayed, StartTraceRun(games, trace));
  if (!replayed.same_revision) {
    return BadInput("the trace was ", DescribeRevisions(trace, replayed.run));
  }
  if (replayed.empty || survey.hashed_ticks == 0) return BadInput("no tick of it is whole");
  AFIELD_RETURN_IF_ERROR(replayed.run.PlayTo(survey.hashed_ticks, sinks));
  return EarthPlacement::Of(replayed.run.simulation().world());
}

Value ReportFacts(const TraceReader& trace, const TraceSurvey& survey, const Level& level) {
  const TraceHeader& header = trace.header();
  const std::string& path = trace.path();
  return Value::Object{{"file", path.substr(path.rfind('/') + 1)},
                       {"game", ClipText(header.setup.game)},
                       {"level", ClipText(level.name)},
                       {"revision", header.revision.ToString()},
                       {"seed", Cat(header.setup.seed)},
                       {"writer", ClipText(header.writer)},
                       {"synthetic", header.synthetic},
                       {"command", ClipText(ShellCommand(header.command), kLongestNoticeBytes)},
                       {"duration_s", header.rate.StartOf(survey.ticks).seconds()},
                       {"rate_hz", header.rate.hz},
                       {"samples", survey.samples},
                       {"events", survey.events}};
}

Value ReportLosses(const TraceReader& trace, const TraceSurvey& survey,
                   std::vector<std::string>& thinned) {
  Value::Array losses;
  const auto add = [&losses](const std::string& text, Value span_s) {
    if (losses.size() == kMostLosses) return;
    losses.emplace_back(Value::Object{{"text", ClipText(text, kLongestNoticeBytes)},
                                      {"span_s", std::move(span_s)}});
  };
  const Time end = trace.header().rate.StartOf(survey.ticks);
  for (const TraceLoss& loss : survey.losses) {
    add(loss.ToString(), loss.span ? Value(Value::Array{loss.span->from.seconds(),
                                                        loss.span->to.value_or(end).seconds()})
                                   : Value());
  }
  for (const std::string& loss : trace.header().recovered_from) {
    add(Cat("before it was recovered, ", loss), {});
  }
  const size_t all = survey.losses.size() + trace.header().recovered_from.size();
  if (all > kMostLosses) thinned.push_back(Cat(kMostLosses, " of ", all, " losses are listed."));
  return losses;
}

}  // namespace

Value GatherReport(const GameCatalog& games, const TraceReader& trace, const TraceSurvey& survey,
                   bool simulate) {
  const TraceHeader& header = trace.header();
  std::vector<std::string> notes;
  std::vector<std::string> thinned;

  const ValueReader level_reader(header.setup.level, "level");
  Level level = ReadLevel(level_reader);
  const std::vector<LevelEntity> entities = ReadLevelEntities(level_reader);
  if (level_reader.failed()) {
    notes.emplace_back("This program cannot read the trace's level, so the map has no buildings.");
    level.geometry.clear();
  }

  RecordDigests records(trace, header.rate.StartOf(survey.ticks) - Time{});
  PlayerPaths paths(survey.ticks, header.rate, CountPlayers(trace));
  ActorFrames actors(header.rate);
  const absl::StatusOr<std::optional<EarthPlacement>> simulated =
      simulate ? SimulateMotion(games, trace, survey, {&paths, &actors})
               : BadInput("--recorded-only was given");
  if (!simulated.ok()) {
    notes.push_back(
        Cat("Paths are as the sensors gave them, before the rig and the filters, because ",
            ClipText(std::string(simulated.status().message()), kLongestNoticeBytes), "."));
  }
  if (simulated.ok() && survey.sound_ticks < survey.ticks) {
    notes.push_back(Cat("Fused paths and monsters end at ",
                        header.rate.StartOf(survey.sound_ticks).seconds(),
                        " s, where samples are first lost."));
  }
  const std::optional<EarthPlacement> earth =
      simulated.ok() && *simulated ? *simulated : records.paths.GuessPlacement(level.anchor);
  // Past a loss, the sensors' own positions are all that there is.
  const bool with_poses = !simulated.ok() || survey.sound_ticks < survey.ticks;

  Value report;
  report["facts"] = ReportFacts(trace, survey, level);
  report["losses"] = ReportLosses(trace, survey, thinned);
  report["north_deg"] = earth ? ToDecimals(90 - Degrees(earth->turn_rad), 1) : Value();
  report["plan"] = DrawFloorPlan(level, entities, paths.heads_m(), thinned);
  report["paths"] = std::move(paths).Finish(thinned);
  report["recorded"] = records.paths.Finish(earth, with_poses, thinned);
  report["actors"] = actors.Finish(thinned);
  report["events"] = std::move(records.events).Finish(thinned);
  report["shots"] = std::move(records.shots).Finish(thinned);
  report["streams"] = Value::Array{};
  for (StreamDigest& stream : records.streams) report["streams"].Append(std::move(stream).Finish());
  if (trace.Streams().size() > kMostStreams) {
    thinned.push_back(
        Cat("The first ", kMostStreams, " of ", trace.Streams().size(), " streams are shown."));
  }
  report["notes"] = Value::Array(notes.begin(), notes.end());
  report["thinned"] = Value::Array(thinned.begin(), thinned.end());
  return report;
}

}  // namespace afield
