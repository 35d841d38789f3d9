#include "tests/core/events/studio.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "afield/text.h"
#include "io/base/json.h"

namespace afield {
namespace {

constexpr TickRate kStudioRate;

Tick TickOf(double t_s) { return kStudioRate.TickAt(Time{} + Seconds(t_s)); }

absl::StatusOr<std::unique_ptr<Simulation>> CreateWith(
    std::string_view level, const std::function<std::unique_ptr<Behaviour>()>& behaviour) {
  const absl::StatusOr<Value> parsed =
      ParseJson(Cat(R"({"afield_level": 1, "game": "stage", )", level, "}"), "level");
  if (!parsed.ok()) return parsed.status();
  GameDefinition game = StageGame();
  game.create = [&](const GameSetup& setup) { return CreateStage(setup, behaviour()); };
  return Simulation::Create(game, {.game = "stage", .level = *parsed});
}

}  // namespace

class Studio::Prompter final : public Behaviour {
 public:
  Prompter(std::vector<Rule> rules, const std::vector<Cue>& cues)
      : rules_(std::move(rules)), cues_(cues) {}

  std::vector<Rule> Rules() override { return rules_; }
  void Act(Stage& stage) override {
    for (const Cue& cue : cues_) {
      if (cue.tick == stage.world().tick()) cue.act(stage);
    }
  }

 private:
  std::vector<Rule> rules_;
  const std::vector<Cue>& cues_;
};

Studio::Studio(std::string_view level, std::vector<Rule> rules)
    : level_(level), rules_(std::move(rules)), simulation_(Create().value()) {}

std::string Studio::MistakeIn(std::string_view level, std::vector<Rule> rules) {
  const std::vector<Cue> cues;
  const auto behaviour = [&] { return std::make_unique<Prompter>(std::move(rules), cues); };
  return std::string(CreateWith(level, behaviour).status().message());
}

absl::StatusOr<std::unique_ptr<Simulation>> Studio::Create() const {
  return CreateWith(level_, [this] { return std::make_unique<Prompter>(rules_, cues_); });
}

void Studio::Track(std::string_view role, Choreography pose_at, int64_t every_ticks) {
  const auto payload_at = [pose_at = std::move(pose_at), every_ticks](Tick tick) {
    const auto pose = pose_at(kStudioRate.StartOf(tick).seconds());
    if (!pose || tick % every_ticks != 0) return std::optional<Payload>();
    return std::optional<Payload>(PoseSample{pose->position_m, pose->orientation});
  };
  streams_.push_back({Role::Parse(role).value(), payload_at});
}

void Studio::Press(std::string_view role, uint32_t button, double from_s, double until_s) {
  const auto payload_at = [=](Tick tick) {
    if (tick != TickOf(from_s) && tick != TickOf(until_s)) return std::optional<Payload>();
    return std::optional<Payload>(ButtonEdge{button, tick == TickOf(from_s)});
  };
  streams_.push_back({Role::Parse(role).value(), payload_at});
}

void Studio::At(double t_s, std::function<void(Stage&)> act) {
  cues_.push_back({TickOf(t_s), std::move(act)});
}

std::vector<Sample> Studio::SamplesOf(Tick tick) {
  std::vector<Sample> samples;
  const Time arrival = kStudioRate.StartOf(tick);
  for (StreamId id = 0; id < streams_.size(); ++id) {
    if (tick == 0) {
      const StreamDeclaration declaration{Cat("stream", id), streams_[id].role};
      samples.push_back({id, arrival, {}, declaration, sequence_++});
    }
    if (const auto payload = streams_[id].payload_at(tick)) {
      samples.push_back({id, arrival, {}, *payload, sequence_++});
    }
  }
  return samples;
}

void Studio::RunUntil(double t_s) {
  while (simulation_->ticks() < TickOf(t_s)) {
    std::vector<Sample> samples = SamplesOf(simulation_->ticks());
    simulation_->Step(samples);
    const std::span<const Event> events = simulation_->events();
    steps_.push_back({std::move(samples), simulation_->hash(), {events.begin(), events.end()}});
    log_.insert(log_.end(), events.begin(), events.end());
    if (simulation_->at_checkpoint()) checkpoints_.push_back(simulation_->Save().value());
    for (const Violation& violation : simulation_->CheckInvariants()) {
      FAIL() << violation.invariant << ": " << violation.detail;
    }
  }
}

std::vector<std::string> Studio::Lines(const std::vector<std::string>& names) const {
  std::vector<std::string> lines;
  for (const Event& event : log_) {
    if (std::find(names.begin(), names.end(), event.name) == names.end()) continue;
    std::string& line = lines.emplace_back(event.name);
    for (const std::string& name : {event.subject.name, event.object.name}) {
      if (!name.empty()) line += " " + name;
    }
    if (const auto* cause = event.Get<std::string>("cause")) line += " (" + *cause + ")";
  }
  return lines;
}

Event Studio::First(std::string_view name) const {
  const auto found =
      std::find_if(log_.begin(), log_.end(), [name](const Event& it) { return it.name == name; });
  return found != log_.end() ? *found : Event();
}

std::optional<std::string> Studio::FindUnpaired(bool all_ended) const {
  const std::map<std::string, std::string> ending_of = {
      {"appeared", "vanished"},   {"tilted", "levelled"}, {"approached", "parted"},
      {"touched", "separated"},   {"hit", "separated"},   {"entered", "left"},
      {"in_path", "out_of_path"}, {"grabbed", "dropped"}, {"pointed_at", "pointed_away"}};
  std::set<std::string> endings;
  for (const auto& [beginning, ending] : ending_of) endings.insert(ending);
  std::set<std::tuple<std::string, std::string, std::string>> open;
  for (const Event& event : log_) {
    const std::string& subject = event.subject.name;
    const std::string& object = event.object.name;
    bool paired = true;
    if (const auto ending = ending_of.find(event.name); ending != ending_of.end()) {
      paired = !open.contains({ending->second, object, subject}) &&
               open.emplace(ending->second, subject, object).second;
    } else if (endings.contains(event.name)) {
      paired = open.erase({event.name, subject, object}) == 1;
    }
    if (!paired) return Cat("unexpected ", event.name, " ", subject, " ", object);
  }
  if (!all_ended || open.empty()) return std::nullopt;
  const auto& [ending, subject, object] = *open.begin();
  return Cat("missing ", ending, " ", subject, " ", object);
}

bool Studio::RestoresExactly() const {
  for (const Checkpoint& checkpoint : checkpoints_) {
    const std::unique_ptr<Simulation> restored = Create().value();
    if (!restored->Restore(checkpoint).ok()) return false;
    for (auto step = steps_.begin() + checkpoint.tick + 1; step != steps_.end(); ++step) {
      restored->Step(step->samples);
      const std::vector<Event> events(restored->events().begin(), restored->events().end());
      if (restored->hash() != step->hash || events != step->events) return false;
    }
  }
  return !checkpoints_.empty();
}

BodyState Studio::operator[](std::string_view name) const {
  const std::optional<BodyState> state = world().bodies().StateOf(world().Find(name));
  EXPECT_TRUE(state) << "There is no body called " << name;
  return state.value_or(BodyState{});
}

Mode Studio::ModeOf(std::string_view name) const {
  const Grip* grip = world().bodies().GripOf(world().Find(name));
  EXPECT_TRUE(grip) << "There is no body called " << name;
  return grip ? grip->mode : Mode::kFree;
}

}  // namespace afield
