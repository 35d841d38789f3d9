#include "harness/checks/expectation_check.h"

#include <algorithm>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/host/outside_game.h"

namespace afield {
namespace {

constexpr size_t kMostEventsShown = 5;
constexpr size_t kMostNamesKept = 100'000;

std::span<const EventPattern> PatternsOf(const Expectation& expectation) {
  if (const auto* count = std::get_if<CountExpectation>(&expectation.what))
    return {&count->pattern, 1};
  if (const auto* sequence = std::get_if<SequenceExpectation>(&expectation.what)) {
    return sequence->patterns;
  }
  return {};
}

void KeepLast(std::string line, std::deque<std::string>& lines) {
  lines.push_back(std::move(line));
  if (lines.size() > kMostEventsShown) lines.pop_front();
}

std::string Indented(const std::deque<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += Cat("\n  ", line);
  return text;
}

EventField::Data DataOf(const Value& value) {
  if (value.flag() != nullptr) return *value.flag();
  if (value.number() != nullptr) return *value.number();
  return *value.text();
}

}  // namespace

ExpectationCheck::ExpectationCheck(const Expectations& expectations, const RunSetup& setup,
                                   TimeWindow heard, Findings& findings)
    : origin_(expectations.origin),
      whole_run_(!heard.from && !heard.to),
      findings_(findings),
      outside_(IntroductionIn(setup.content)) {
  for (const Expectation& expectation : expectations.list) {
    const TimeWindow& window = expectation.window;
    const bool partial = (heard.from && (!window.from || *window.from < *heard.from)) ||
                         (heard.to && (!window.to || *window.to > *heard.to));
    progress_.push_back({expectation, partial});
    progress_.back().settled =
        partial && !std::holds_alternative<CountExpectation>(expectation.what);
    const auto await = [&](const std::string& name, const std::string& entity_class) {
      if (!name.empty()) unseen_.push_back({{.name = name}, expectation.name});
      if (!entity_class.empty())
        unseen_.push_back({{.entity_class = entity_class}, expectation.name});
    };
    for (const EventPattern& pattern : PatternsOf(expectation)) {
      await(pattern.subject.name, pattern.subject.entity_class);
      await(pattern.object.name, pattern.object.entity_class);
    }
    if (const auto* entity = std::get_if<EntityExpectation>(&expectation.what))
      await(entity->entity, "");
  }
  CollectTexts(setup.level, known_texts_);
  CollectTexts(setup.content, known_texts_);
  if (!expectations.unrepeatable.empty()) {
    findings_.failures.push_back(
        {Failure::Kind::kExpectation, "unrepeatable", std::nullopt,
         Cat(origin_, ": this trace was saved for a failure that no replay repeats: ",
             expectations.unrepeatable, "\nOnce that is mended, remove the trace.")});
  }
  const auto partial = std::count_if(progress_.begin(), progress_.end(),
                                     [](const Progress& progress) { return progress.partial; });
  if (partial > 0) {
    findings_.notes.push_back(Cat(
        partial, " of the ", progress_.size(), " expectations in ", origin_,
        " reach beyond what was played, so only the upper limits of their counts were judged."));
  }
}

absl::Status ExpectationCheck::OnTick(const Simulation& simulation) {
  const World& world = simulation.world();
  std::erase_if(unseen_,
                [&world](const auto& entry) { return bool{world.Find(entry.first.name)}; });
  for (const Event& event : simulation.events()) {
    event_ = event;
    Meet(event_.subject);
    Meet(event_.object);
    for (Progress& progress : progress_) Hear(event_, world, progress);
  }
  for (Progress& progress : progress_) {
    if (!progress.settled && PatternsOf(progress.expectation).empty() &&
        world.now() >= progress.expectation.window.from) {
      AFIELD_RETURN_IF_ERROR(JudgeState(simulation, progress));
    }
  }
  return absl::OkStatus();
}

void ExpectationCheck::Meet(Participant& participant) {
  if (participant.name.empty()) return;
  if (const auto met = classes_.find(participant.name); met == classes_.end()) {
    if (classes_.size() < kMostNamesKept) classes_[participant.name] = participant.entity_class;
  } else if (participant.entity_class.empty()) {
    participant.entity_class = met->second;
  }
  std::erase_if(unseen_, [&](const auto& entry) { return entry.first.Matches(participant); });
}

void ExpectationCheck::Hear(const Event& event, const World& world, Progress& progress) {
  const Expectation& expectation = progress.expectation;
  const std::span<const EventPattern> patterns = PatternsOf(expectation);
  if (progress.settled || patterns.empty()) return;
  const auto* count = std::get_if<CountExpectation>(&expectation.what);
  const EventPattern& wanted =
      patterns[count != nullptr ? 0 : static_cast<size_t>(progress.matches)];
  if (event.name != wanted.event) return;
  if (count != nullptr && progress.matches == 0) progress.doubts.Hear(wanted, event);
  if (!expectation.window.Contains(world.now()) || !wanted.Matches(event)) {
    const bool late = expectation.window.to && world.now() > *expectation.window.to;
    if (!late || progress.others_after++ < 2) {
      KeepLast(DescribeEvent(world.now(), event), progress.others);
    }
    return;
  }
  ++progress.matches;
  KeepLast(DescribeEvent(world.now(), event), progress.matched);
  if (count == nullptr) {
    progress.others.clear();
    progress.settled = static_cast<size_t>(progress.matches) == patterns.size();
  } else {
    Count(event, world, progress);
  }
}

void ExpectationCheck::Count(const Event& event, const World& world, Progress& progress) {
  const auto& count = std::get<CountExpectation>(progress.expectation.what);
  for (const auto& [name, test] : count.sums) {
    if (const auto* whole = event.Get<int64_t>(name))
      progress.sums[name] += static_cast<double>(*whole);
    if (const auto* real = event.Get<double>(name)) progress.sums[name] += *real;
  }
  std::string detail =
      count.max == 0 ? "it happened" : Cat("it happened more than ", count.max, " times");
  if (count.per != nullptr) {
    const std::string& name = (event.*count.per).name;
    if (name.empty()) return;
    std::vector<Time>& times = progress.times_of[name];
    times.push_back(world.now());
    if (std::ssize(times) <= count.max) return;
    detail += Cat(" to ", name, ", first at ", DescribeTime(times[0]));
  } else if (progress.matches <= count.max) {
    return;
  }
  Fail("too many", Failure::Miss::kTooMany, world, Cat(detail, ":", Indented(progress.matched)),
       progress);
}

// What only the end of the run can settle. False if it fails.
bool ExpectationCheck::JudgeTotals(const World& world, Progress& progress) {
  const auto& count = std::get<CountExpectation>(progress.expectation.what);
  for (const auto& [name, times] : progress.times_of) {
    if (std::ssize(times) >= count.min) continue;
    Fail("too few", Failure::Miss::kAbsent, world,
         Cat("it happened only ", times.size(), " times to ", name, "."), progress);
    return false;
  }
  for (const auto& [name, test] : count.sums) {
    if (test.Accepts(progress.sums[name])) continue;
    Fail("sum", Failure::Miss::kOther, world,
         Cat("the sum of ", name, " is ", progress.sums[name], ", over ", progress.matches,
             " events."),
         progress);
    return false;
  }
  return true;
}

absl::Status ExpectationCheck::JudgeState(const Simulation& simulation, Progress& progress) {
  const World& world = simulation.world();
  progress.settled = true;
  if (const auto* wanted = std::get_if<EntityExpectation>(&progress.expectation.what)) {
    const EntityId id = world.Find(wanted->entity);
    const Vec3 position_m = world.PoseOf(id).position_m;
    if (bool{id} != wanted->exists) {
      Fail("existence", Failure::Miss::kOther, world,
           Cat(wanted->entity, id ? " exists." : " does not exist."), progress);
    } else if (wanted->position_m && !wanted->position_m->Accepts(position_m)) {
      Fail("position", Failure::Miss::kOther, world,
           Cat(wanted->entity, " is at ", DescribeField(position_m), "."), progress);
    }
    return absl::OkStatus();
  }
  const auto& wanted = std::get<StateExpectation>(progress.expectation.what);
  std::vector<std::string> paths;
  for (StateField& field : simulation.Describe()) {
    if (field.path == wanted.path) {
      if (!wanted.test.Accepts(DataOf(field.data))) {
        Fail("value", Failure::Miss::kOther, world, Cat("it is ", field.value, "."), progress);
      }
      return absl::OkStatus();
    }
    if (field.path.starts_with("game") == wanted.path.starts_with("game")) {
      paths.push_back(std::move(field.path));
    }
  }
  return BadInput(origin_, ": ", progress.expectation.name, ".state: there is no such field at ",
                  DescribeTime(world.now()), ". ", SuggestName(wanted.path, paths));
}

absl::Status ExpectationCheck::Finish(const Simulation& simulation) {
  const World& world = simulation.world();
  AFIELD_RETURN_IF_ERROR(CheckWhatNeverMatched(simulation));
  for (Progress& progress : progress_) {
    if (!NamesTheUnseen(progress)) JudgeEnd(world, progress);
  }
  if (absl::Status names = CheckNames(simulation.vocabulary()); !names.ok()) {
    // A run that has gone wrong may well lack an entity that is rightly named.
    if (findings_.failures.empty()) return names;
    findings_.notes.emplace_back(names.message());
  }
  for (Progress& progress : progress_) JudgeEnd(world, progress);
  return absl::OkStatus();
}

void ExpectationCheck::JudgeEnd(const World& world, Progress& progress) {
  const Expectation& expectation = progress.expectation;
  if (std::exchange(progress.settled, true) || progress.partial) return;
  if (world.now() < expectation.window.from) {
    return Fail("too late", Failure::Miss::kAbsent, world,
                Cat("the run ends at ", DescribeTime(world.now()), "."), progress);
  }
  const auto* count = std::get_if<CountExpectation>(&expectation.what);
  if (count != nullptr && (!JudgeTotals(world, progress) || progress.matches >= count->min)) return;
  const std::string& wanted =
      PatternsOf(expectation)[count != nullptr ? 0 : static_cast<size_t>(progress.matches)].event;
  std::string detail = count != nullptr ? "it never happened." : Cat("no such ", wanted, " came.");
  if (progress.matches > 0) {
    detail = Cat(count != nullptr ? Cat("it happened only ", progress.matches, " times:")
                                  : Cat("no such ", wanted, " followed these:"),
                 Indented(progress.matched));
  }
  if (!progress.others.empty()) {
    detail += Cat("\nThe nearest other ", wanted, " events:", Indented(progress.others));
  }
  Fail("too few", Failure::Miss::kAbsent, world, detail, progress);
}

void ExpectationCheck::Fail(std::string_view way, Failure::Miss miss, const World& world,
                            std::string_view detail, Progress& progress) {
  progress.settled = true;
  const Expectation& expectation = progress.expectation;
  const Time when = std::min(world.now(), expectation.window.to.value_or(world.now()));
  findings_.failures.push_back(
      {Failure::Kind::kExpectation, Cat(expectation.name, ": ", way),
       std::min(world.tick(), world.level().rate.TickAt(when)),
       Cat(origin_, ": ", expectation.name, ": expected ", expectation.text, "\nBut ", detail), 0,
       static_cast<size_t>(&progress - progress_.data()), miss});
}

bool ExpectationCheck::NamesTheUnseen(const Progress& progress) const {
  return std::any_of(unseen_.begin(), unseen_.end(), [&progress](const auto& entry) {
    return entry.second == progress.expectation.name;
  });
}

absl::Status ExpectationCheck::CheckWhatNeverMatched(const Simulation& simulation) {
  const World& world = simulation.world();
  const EventCertainties certain(simulation.vocabulary(), outside_);
  const TickRate rate = world.level().rate;
  std::set<std::string> known = known_texts_;
  for (const auto& [name, entity_class] : classes_) known.insert({name, entity_class});
  for (const Role& role : world.roles()) known.insert(role.ToString());
  for (const Progress& progress : progress_) {
    const auto* count = std::get_if<CountExpectation>(&progress.expectation.what);
    if (count == nullptr) continue;
    const std::string place = Cat(origin_, ": ", progress.expectation.name, ": ");
    if (count->per != nullptr && progress.matches > 0 && progress.times_of.empty()) {
      return BadInput(
          place,
          "none of those events has the participant that \"per\" counts by. Name the other.");
    }
    for (const auto& [name, test] : count->sums) {
      if (progress.matches == 0 || progress.sums.contains(name)) continue;
      return BadInput(place, "none of those events has a number for ", name,
                      ", so there is nothing to sum.");
    }
    if (count->min > 0 || progress.matches > 0) continue;
    const TimeWindow& window = progress.expectation.window;
    if (window.to && !window.Contains(rate.EndOf(std::max<Tick>(0, rate.TickAt(*window.to) - 1)))) {
      return BadInput(place,
                      "no tick ends within between_s, so nothing can happen then. Widen it.");
    }
    for (const ParticipantPattern& who : {count->pattern.subject, count->pattern.object}) {
      const auto met = classes_.find(who.name);
      if (met == classes_.end() || met->second.empty() || who.entity_class.empty() ||
          who.entity_class == met->second)
        continue;
      return BadInput(place, who.name, " is of the class \"", met->second,
                      "\", so nothing can match. Give that class, or none.");
    }
    if (const std::string mistake = progress.doubts.Mistake(count->pattern, known, certain);
        !mistake.empty()) {
      return BadInput(place, mistake);
    }
  }
  return absl::OkStatus();
}

absl::Status ExpectationCheck::CheckNames(const Vocabulary& vocabulary) const {
  std::vector<std::string> classes = vocabulary.entity_classes;
  classes.emplace_back("player");
  const auto is_class = [&classes](std::string_view name) {
    return std::find(classes.begin(), classes.end(), name) != classes.end();
  };
  for (const auto& [pattern, asker] : unseen_) {
    const std::string& name = pattern.name;
    if (name.empty()) {
      if (is_class(pattern.entity_class)) continue;
      return BadInput(origin_, ": ", asker, ": the game has no class \"", pattern.entity_class,
                      "\". ", SuggestName(pattern.entity_class, classes));
    }
    // "ball*" is rightly spelt even in a run that has no ball. And a part of a run may lack one
    // of the level's entities, or "ball3".
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789*") + 1);
    if (is_class(stem) && name == stem + "*") continue;
    if (!whole_run_ && ((is_class(stem) && name != stem) || known_texts_.contains(name))) continue;
    std::vector<std::string> names;
    for (const auto& [met, entity_class] : classes_) names.push_back(met);
    for (const std::string& entity_class : classes) names.push_back(entity_class + "*");
    return BadInput(origin_, ": ", asker, ": nothing in ",
                    whole_run_ ? "this run" : "what was played", " was ever called \"", name,
                    "\". ", SuggestName(name, names));
  }
  return absl::OkStatus();
}

}  // namespace afield
