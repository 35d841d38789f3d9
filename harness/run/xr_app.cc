#include "harness/run/xr_app.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <set>

#include "absl/strings/str_split.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/run/game_process.h"
#include "harness/run/tick_poses.h"
#include "io/base/json.h"
#include "io/base/shell_words.h"
#include "io/host/trace_source.h"
#include "io/xr/bindings.h"
#include "io/xr/replay_terms.h"
#include "io/xr/xr_files.h"

namespace afield {
namespace {

std::string_view ControllerOf(const xr::Profile& profile) {
  return profile.path.substr(profile.path.rfind('/') + 1);
}

absl::StatusOr<Introduction> IntroductionOf(const XrApp& app) {
  Value events = Value::Object{
      {"haptic", Value::Array{"action", "amplitude", "duration_s", "frequency_hz", "hand"}},
      {"haptic_stopped", Value::Array{"action", "hand"}}};
  for (const std::string& declared : app.events) {
    const std::vector<std::string> names =
        absl::StrSplit(declared, absl::ByAnyChar(":, "), absl::SkipEmpty());
    if (names.empty() || events.Find(names[0]) != nullptr) {
      return BadInput("\"", declared, "\" is not a new event. Give each once, with its fields, as ",
                      "in scored:points,lane.");
    }
    events[names[0]] = Value::Array(names.begin() + 1, names.end());
  }
  return ReadIntroduction(ToJson(
      Value::Object{{"name", xr::kGameName},
                    {"events", std::move(events)},
                    {"actions", Value::Array(xr::kActions.begin(), xr::kActions.end())},
                    {"axes", Value::Array(xr::kAxes.begin(), xr::kAxes.end())},
                    {"role_parts", Value::Array{xr::kHands[0].grip_part, xr::kHands[1].grip_part}},
                    {"full_poses", true}}));
}

// A name that is misspelt is bad usage, and no failure of the app's.
absl::Status CheckIsProgram(const std::string& name) {
  const char* path = std::getenv("PATH");
  const bool is_path = name.find('/') != std::string::npos;
  for (const absl::string_view folder :
       absl::StrSplit(is_path || path == nullptr ? "" : path, ':')) {
    const std::string file = folder.empty() ? name : Cat(std::string(folder), "/", name);
    if (access(file.c_str(), X_OK) == 0) return absl::OkStatus();
  }
  return BadInput(ShellWord(name),
                  ": is not a program. Name one in the PATH, or give its path, as ", "in ./app.");
}

// In the app's process, before it starts.
void ArrangeDescriptors(bool takes_input, bool takes_output) {
  constexpr int kEventBytes = 1 << 20;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) == 0) {
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    fcntl(ends[0], F_SETPIPE_SZ, kEventBytes);
    dup2(ends[0], xr::kEventsReader);
    dup2(ends[1], xr::kEventsWriter);
  }
  // The app keeps the other end itself, so its input never ends.
  if (!takes_input && pipe(ends.data()) == 0) dup2(ends[0], STDIN_FILENO);
  if (!takes_output) dup2(STDERR_FILENO, STDOUT_FILENO);
}

// A bot's poses are in its level. This brings them from that level's start to the stage's origin.
class StageSource final : public Source {
 public:
  StageSource(std::unique_ptr<TraceReader> trace, std::unique_ptr<Source> samples, Vec3 start_m)
      : trace_(std::move(trace)), samples_(std::move(samples)), start_m_(start_m) {}

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    const size_t first = samples.size();
    AFIELD_RETURN_IF_ERROR(samples_->Poll(until, seen, samples));
    for (Sample& sample : std::span(samples).subspan(first)) {
      if (const auto* stream = std::get_if<StreamDeclaration>(&sample.payload)) {
        if (stream->in_world_frame) in_world_.insert(sample.stream);
      } else if (auto* pose = std::get_if<PoseSample>(&sample.payload)) {
        if (in_world_.contains(sample.stream)) pose->position_m -= start_m_;
      }
    }
    return absl::OkStatus();
  }
  bool has_more() const override { return samples_->has_more(); }

 private:
  std::unique_ptr<TraceReader> trace_;  // Which `samples_` may read.
  std::unique_ptr<Source> samples_;
  Vec3 start_m_;
  std::set<StreamId> in_world_;
};

// Plays a scenario with its own game, which its bots must see, a tick ahead of whoever polls it.
class RehearsedSource final : public Source, private Sink {
 public:
  explicit RehearsedSource(Run run) : run_(std::move(run)) {}

  absl::Status Poll(Time until, const Simulation& /*seen*/, std::vector<Sample>& samples) override {
    AFIELD_RETURN_IF_ERROR(run_.PlayTo(TicksIn(until - Time{}, run_.rate()), {this}));
    for (; !waiting_.empty() && waiting_.front().arrival < until; waiting_.pop_front()) {
      samples.push_back(std::move(waiting_.front()));
    }
    return absl::OkStatus();
  }
  bool has_more() const override { return !run_.ended() || !waiting_.empty(); }

 private:
  absl::Status OnInputs(Tick /*tick*/, std::span<const Sample> samples) override {
    std::copy_if(samples.begin(), samples.end(), std::back_inserter(waiting_),
                 [](const Sample& s) { return !std::holds_alternative<EndOfRun>(s.payload); });
    return absl::OkStatus();
  }

  Run run_;
  std::deque<Sample> waiting_;
};

// Another game's action n, or axis n, is the controller's.
void NumberBindings(const Value* bindings, std::span<const std::string> names, size_t most,
                    Value& to) {
  if (bindings == nullptr || bindings->object() == nullptr) return;
  for (const auto& [key, binding] : *bindings->object()) {
    const Value* shaped = binding.Find("axis");
    const Value& name = shaped != nullptr ? *shaped : binding;
    if (name.text() == nullptr) continue;
    const auto found = std::find(names.begin(), names.end(), *name.text());
    const auto number = static_cast<size_t>(found - names.begin());
    if (found == names.end() || number >= most) {
      to[key] = false;
    } else {
      (shaped != nullptr ? to[key]["axis"] : to[key]) = number;
    }
  }
}

Value RigForStage(const Value& rig, const Vocabulary& names) {
  if (rig.object() == nullptr) return rig;
  Value staged = rig;
  staged.Merge(Value::Object{{"play_space", {}}});
  const Value* streams = rig.Find("streams");
  if (streams == nullptr || streams->object() == nullptr) return staged;
  for (const auto& [stream, entry] : *streams->object()) {
    for (const bool buttons : {true, false}) {
      const char* key = buttons ? "button_bindings" : "axis_bindings";
      if (entry.Find(key) == nullptr) continue;
      NumberBindings(entry.Find(key), buttons ? names.actions : names.axes,
                     buttons ? xr::kActions.size() : xr::kAxes.size(),
                     staged["streams"][stream][key]);
    }
  }
  return staged;
}

// Where the input came from, and what it takes to play it again.
struct XrInput {
  std::unique_ptr<TraceReader> trace{};
  std::unique_ptr<Source> samples{};
  RunSetup setup{};
  TickRate rate{};
  std::optional<Duration> length{};  // A trace's.
  Vocabulary names{};
  std::vector<std::string> paths{};
};

absl::StatusOr<XrInput> InputOfTrace(const GameCatalog& games, const std::string& path,
                                     int64_t rate_hz) {
  AFIELD_ASSIGN_OR_RETURN(TraceReader opened, TraceReader::Open(path));
  XrInput input{.trace = std::make_unique<TraceReader>(std::move(opened)), .paths = {path}};
  TraceCursor cursor = input.trace->Read({.samples = true});
  while (cursor.Next() != nullptr) continue;
  AFIELD_RETURN_IF_ERROR(LossMetBy(cursor, path));
  if (cursor.sound_ticks() == 0)
    return BadInput(path, ": has no tick, so there is nothing to play.");
  input.setup = input.trace->header().setup;
  input.rate = input.trace->header().rate;
  input.length = input.rate.StartOf(cursor.sound_ticks()) - Time{};
  auto recording = std::make_unique<TraceSource>(*input.trace, 0);
  // An app's own trace has each frame's poses, less those that its faults took.
  if (input.setup.game == xr::kGameName && (rate_hz == 0 || rate_hz == input.rate.hz)) {
    input.samples = std::move(recording);
  } else {
    input.samples = std::make_unique<TickPoseSource>(std::move(recording), *input.length);
  }
  if (const std::optional<Introduction> outside = IntroductionIn(input.setup.content)) {
    input.names = outside->vocabulary;
  } else if (const auto game = games.GameFor(*input.trace); game.ok()) {
    input.names = (*game)->vocabulary;
  }
  return input;
}

absl::StatusOr<XrInput> InputOfScenario(const GameCatalog& games, ScenarioOptions options) {
  // Faults that were asked for are laid on later, in the place of the scenario's own.
  if (!options.run.faults.empty()) options.run.faults = "none";
  options.run.rig.clear();
  AFIELD_ASSIGN_OR_RETURN(PreparedRun own, PrepareScenario(games, options));
  XrInput input{.setup = own.run.setup(),
                .rate = own.run.rate(),
                .names = own.run.simulation().vocabulary(),
                .paths = own.input_paths};
  input.samples = std::make_unique<RehearsedSource>(std::move(own.run));
  return input;
}

}  // namespace

std::vector<std::string> XrControllers() {
  std::vector<std::string> names;
  for (const xr::Profile& profile : xr::Profiles()) {
    if (xr::HasBinding(profile, "/user/hand/left/input/grip"))
      names.emplace_back(ControllerOf(profile));
  }
  return names;
}

absl::StatusOr<GameCatalog> CatalogOfXrApp(const GameCatalog& games, const XrApp& app) {
  AFIELD_ASSIGN_OR_RETURN(const std::string manifest,
                          xr::FindXrFile("runtime/afield_runtime.json"));
  AFIELD_ASSIGN_OR_RETURN(Introduction introduction, IntroductionOf(app));
  AFIELD_RETURN_IF_ERROR(CheckIsProgram(app.words[0]));
  OutsideProgram program{.words = app.words,
                         .environment = app.environment,
                         .descriptor_variable = xr::kSocketVariable,
                         .timeout_s = app.timeout_s};
  program.prepare = [input = app.takes_input, output = app.takes_output] {
    ArrangeDescriptors(input, output);
  };
  program.environment.insert(program.environment.end(),
                             {Cat("XR_RUNTIME_JSON=", manifest),
                              Cat(xr::kIntroductionVariable, "=", ToJson(introduction.whole)),
                              Cat(xr::kEventsVariable, "=/dev/fd/", xr::kEventsWriter)});
  std::vector<std::string> arguments = {"--xr", ShellCommand(app.words)};
  for (const std::string& event : app.events)
    arguments.insert(arguments.end(), {"--xr-event", event});
  for (const xr::Profile& profile : xr::Profiles()) {
    if (ControllerOf(profile) != app.controller) continue;
    program.environment.push_back(Cat(xr::kProfileVariable, "=", profile.path));
    arguments.insert(arguments.end(), {"--xr-controller", app.controller});
  }
  return games.WithOnly(GameInProcess(std::move(program), std::move(introduction)),
                        std::move(arguments));
}

absl::StatusOr<XrRun> PrepareXrRun(const GameCatalog& games, const GameCatalog& app,
                                   const ScenarioOptions& options, int64_t rate_hz) {
  const std::string& name = options.scenario;
  const absl::StatusOr<Scenario> scenario = games.FindScenario(name);
  const bool is_trace = !scenario.ok() && (name.ends_with(".mcap") || TraceReader::Open(name).ok());
  if (!is_trace && !scenario.ok()) return scenario.status();
  if (is_trace && !options.sensors.empty()) {
    return BadInput("--sensors is for a scenario, and ", name, " is a trace. Use --faults.");
  }
  // A scenario with no game of its own plays to one that has the controllers' names and does
  // nothing.
  const GameCatalog idle = games.WithOnly(
      OutsideGame(*IntroductionIn(*ParseJson(app.games()[0].content_json, ""))), {"--xr"});
  const bool own_game = !is_trace && scenario->level && games.GameFor(*scenario->level).ok();
  AFIELD_ASSIGN_OR_RETURN(XrInput input, is_trace
                                             ? InputOfTrace(games, name, rate_hz)
                                             : InputOfScenario(own_game ? games : idle, options));

  Document rig{RigForStage(input.setup.rig, input.names), Cat(name, ": rig")};
  if (!options.run.rig.empty()) {
    AFIELD_ASSIGN_OR_RETURN(rig, LoadRig(options.run.rig));
  }
  AFIELD_ASSIGN_OR_RETURN(Document level, app.FindLevel("empty"));
  level.value["rate_hz"] = rate_hz > 0 ? rate_hz : input.rate.hz;
  AFIELD_ASSIGN_OR_RETURN(PreparedRun prepared,
                          PrepareRun(app, std::move(level), std::move(rig), options.run.seed));
  XrRun run{std::move(prepared), !is_trace || input.trace->header().synthetic,
            is_trace && input.setup.game == xr::kGameName};
  const Vec3 start_m = ValueReader(input.setup.level, "")["anchor"]["start_m"].VectorOr({});
  std::vector<std::unique_ptr<Source>> sources;
  sources.push_back(
      std::make_unique<StageSource>(std::move(input.trace), std::move(input.samples), start_m));
  AFIELD_RETURN_IF_ERROR(AddSources(
      std::move(sources), {.seed = options.run.seed, .faults = options.run.faults}, run.prepared));
  if (options.duration_s && is_trace) {
    const Duration length = std::min(Seconds(*options.duration_s), *input.length);
    run.prepared.run.SetLength(TicksIn(length, run.prepared.run.rate()));
  }
  std::vector<std::string>& paths = run.prepared.input_paths;
  paths.insert(paths.end(), input.paths.begin(), input.paths.end());
  return run;
}

}  // namespace afield
