#include "afield/testing/test_world.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <list>
#include <map>
#include <stdexcept>
#include <utility>

#include "afield/text.h"
#include "core/base/known_role.h"
#include "harness/checks/live_checks.h"
#include "harness/run/trace_run.h"
#include "harness/testing/fail_test.h"
#include "harness/testing/puppets.h"
#include "io/base/json.h"
#include "io/host/recorder.h"

namespace afield {
namespace {

RunSetup SetupOfTest(const GameDefinition& game, std::string_view level_json,
                     const TestWorldOptions& options) {
  Document level{OrFailTest(ParseJson(level_json, "level")), "level"};
  if (level.value.object() == nullptr) FailTest("level: must be a JSON object, such as {}.");
  if (level.value.Find("afield_level") == nullptr) level.value["afield_level"] = 1;
  if (level.value.Find("game") == nullptr) level.value["game"] = game.name;
  Document rig{.origin = "rig"};
  if (!options.rig_json.empty()) rig.value = OrFailTest(ParseJson(options.rig_json, "rig"));
  return OrFailTest(MakeSetup(game, std::move(level), std::move(rig), options.seed));
}

Role RoleIn(const Vocabulary& vocabulary, std::string_view text) {
  Role role = OrFailTest(Role::Parse(text));
  OrFailTest(CheckGameHas(role, vocabulary));
  return role;
}

uint32_t ButtonOf(const Vocabulary& vocabulary, std::string_view action) {
  const std::vector<std::string>& actions = vocabulary.actions;
  const auto found = std::find(actions.begin(), actions.end(), action);
  if (found == actions.end()) {
    FailTest("The game has no action \"", action, "\". ", SuggestName(action, actions));
  }
  return static_cast<uint32_t>(found - actions.begin());
}

// How many assertions of the current test have failed.
int FailuresSoFar() {
  const ::testing::TestInfo* test = ::testing::UnitTest::GetInstance()->current_test_info();
  int failures = 0;
  for (int i = 0; test != nullptr && i < test->result()->total_part_count(); ++i) {
    failures += test->result()->GetTestPartResult(i).failed() ? 1 : 0;
  }
  return failures;
}

}  // namespace

struct TestWorld::Parts final : Sink {
  Parts(GameDefinition definition, RunSetup setup)
      : game(std::move(definition)), run(OrFailTest(Run::Create(game, std::move(setup)))) {
    run.SetLength(std::numeric_limits<Tick>::max());
    auto source = std::make_unique<Puppets>();
    puppets = source.get();
    Add(std::move(source));
  }

  void Add(std::unique_ptr<Source> source) {
    sources.push_back(source.get());
    run.Add(std::move(source));
  }

  absl::Status OnInputs(Tick tick, std::span<const Sample> inputs) override {
    samples.insert(samples.end(), inputs.begin(), inputs.end());
    ticks = tick + 1;
    return absl::OkStatus();
  }

  absl::Status OnTick(const Simulation& simulation) override {
    for (const Event& event : simulation.events()) {
      events_by_name[event.name].push_back(events.size());
      events.push_back(event);
    }
    Findings findings;
    OrFailTest(InvariantCheck(findings).OnTick(simulation));
    if (!findings.failures.empty()) FailTest(findings.failures[0].message);
    return absl::OkStatus();
  }

  // Returns the events that it raised.
  std::vector<Event> PlayUntil(const std::function<bool()>& done) {
    const auto before = std::ssize(events);
    OrFailTest(run.Play({this}, done));
    return {events.begin() + before, events.end()};
  }

  // A new run of the samples so far.
  Run Again(Tick length) const {
    Run again = OrFailTest(Run::Create(game, run.setup()));
    again.Add(SourceOf(samples));
    again.SetLength(length);
    return again;
  }

  GameDefinition game;
  std::list<std::vector<Sample>> fed;  // What the run's sources read.
  Run run;
  Puppets* puppets = nullptr;
  std::vector<const Source*> sources;

  std::vector<Sample> samples;
  Tick ticks = 0;  // Counts one that the game threw out of.
  std::vector<Event> events;
  // Their indices, since a test may ask for one name after every tick.
  std::map<std::string, std::vector<size_t>, std::less<>> events_by_name;

  std::string failure_path;
  int failures_before = 0;
  int exceptions_before = 0;
};

TestWorld::TestWorld(GameDefinition game, std::string_view level_json,
                     const TestWorldOptions& options) {
  RunSetup setup = SetupOfTest(game, level_json, options);
  parts_ = std::make_unique<Parts>(std::move(game), std::move(setup));
}

TestWorld::~TestWorld() {
  const Parts& parts = *parts_;
  if (parts.failure_path.empty() || (std::uncaught_exceptions() == parts.exceptions_before &&
                                     FailuresSoFar() == parts.failures_before)) {
    return;
  }
  try {
    Save(parts.failure_path);
  } catch (const std::exception& error) {
    ADD_FAILURE() << "The failing run was not saved: " << error.what();
  }
}

void TestWorld::Place(std::string_view role, const Pose& pose) { Follow(role, {{pose}}); }

void TestWorld::Follow(std::string_view role, const std::vector<PathLeg>& path) {
  const Time now = parts_->run.rate().StartOf(simulation().ticks());
  parts_->puppets->Follow(RoleIn(simulation().vocabulary(), role), path, now);
}

void TestWorld::Drop(std::string_view role) {
  parts_->puppets->Drop(RoleIn(simulation().vocabulary(), role));
}

void TestWorld::Press(std::string_view role, std::string_view action) {
  Send(role, ButtonEdge{ButtonOf(simulation().vocabulary(), action), true});
}

void TestWorld::Release(std::string_view role, std::string_view action) {
  Send(role, ButtonEdge{ButtonOf(simulation().vocabulary(), action), false});
}

void TestWorld::Send(std::string_view role, Payload payload) {
  parts_->puppets->Send(RoleIn(simulation().vocabulary(), role), std::move(payload));
}

void TestWorld::Feed(std::vector<Sample> samples) {
  Feed(SourceOf(parts_->fed.emplace_back(std::move(samples))));
}

void TestWorld::Feed(std::unique_ptr<Source> source) { parts_->Add(std::move(source)); }

std::vector<Event> TestWorld::Step(Tick ticks) {
  const Tick first = simulation().ticks();
  return parts_->PlayUntil([&] { return simulation().ticks() - first >= ticks; });
}

std::vector<Event> TestWorld::Wait(Duration duration) {
  const TickRate rate = parts_->run.rate();
  const Time end = rate.StartOf(simulation().ticks()) + duration;
  return parts_->PlayUntil([&] { return rate.StartOf(simulation().ticks()) >= end; });
}

std::vector<Event> TestWorld::Move(std::string_view role, const Pose& to, Duration takes) {
  Follow(role, {{to, takes}});
  return Wait(std::max(takes, Duration{1}));
}

std::vector<Event> TestWorld::Play() {
  const Tick first = simulation().ticks();
  const std::vector<const Source*>& sources = parts_->sources;
  return parts_->PlayUntil([&] {
    return simulation().ticks() > first &&
           std::none_of(sources.begin(), sources.end(), std::mem_fn(&Source::has_more));
  });
}

const std::vector<Event>& TestWorld::events() const { return parts_->events; }

std::vector<Event> TestWorld::events(std::string_view name) const {
  std::vector<Event> named;
  if (const auto found = parts_->events_by_name.find(name); found != parts_->events_by_name.end()) {
    for (const size_t index : found->second) named.push_back(events()[index]);
    return named;
  }
  std::vector<std::string> names;
  for (const EventType& type : simulation().vocabulary().events) names.push_back(type.name);
  if (std::find(names.begin(), names.end(), name) == names.end()) {
    FailTest("The game has no event \"", name, "\". ", SuggestName(name, names));
  }
  return named;
}

const Simulation& TestWorld::simulation() const { return parts_->run.simulation(); }

void TestWorld::CheckRestoring() const {
  // The end of a run is a sample, which this one has not had.
  Run again = parts_->Again(simulation().ticks() + 1);
  Findings findings;
  SyncCheck sync(parts_->game, again.setup(), findings);
  OrFailTest(again.PlayTo(simulation().ticks(), {&sync}));
  if (again.simulation().hash() != simulation().hash()) {
    FailTest(
        "The same samples gave another result when played again. The game depends on "
        "something outside them, such as a clock, a global or an address.");
  }
  OrFailTest(sync.Finish(again.simulation()));
  if (!findings.failures.empty()) FailTest(findings.failures[0].message);
  if (!findings.notes.empty()) FailTest(findings.notes[0], " Wait longer first.");
}

void TestWorld::Save(const std::string& path) const {
  if (parts_->ticks == 0) FailTest(path, ": there is no tick to save. Step the world first.");
  std::error_code left_to_the_recorder;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(),
                                      left_to_the_recorder);
  Run again = parts_->Again(parts_->ticks);
  const auto recorder = OrFailTest(Recorder::Create({path}, {}, again, {.synthetic = true}));
  absl::Status played;
  try {
    played = again.Play({recorder.get()});
  } catch (...) {
    // Where the game threw in its last tick, the trace has that tick's inputs, and so repeats it.
    if (!again.ended()) throw;
  }
  OrFailTest(played);
  OrFailTest(recorder->Close());
}

void TestWorld::SaveIfFailing(std::string path) {
  parts_->failure_path = std::move(path);
  parts_->failures_before = FailuresSoFar();
  parts_->exceptions_before = std::uncaught_exceptions();
}

}  // namespace afield
