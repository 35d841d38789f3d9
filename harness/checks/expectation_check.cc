#include "harness/checks/expectation_check.h"

#include <algorithm>
#include <utility>

#include "absl/strings/numbers.h"
#include "afield/text.h"
#include "core/base/status_macros.h"

namespace afield {
namespace {

constexpr size_t kMostEventsShown = 5;
constexpr size_t kMostNamesKept = 1000;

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

// The reverse of how Simulation::Describe writes a value.
EventField::Data FromDescription(const std::string& text) {
  if (text == "true" || text == "false") return text == "true";
  double number = 0;
  if (absl::SimpleAtod(text, &number)) return number;
  return text.substr(1, text.size() - 2);
}

}  // namespace

ExpectationCheck::ExpectationCheck(const Expectations& expectations, TimeWindow heard,
                                   Findings& findings)
    : origin_(expectations.origin), whole_run_(!heard.from && !heard.to), findings_(findings) {
  for (const Expectation& expectation : expectations.list) {
    const TimeWindow& window = expectation.window;
    const bool partial = (heard.from && (!window.from || *window.from < *heard.from)) ||
                         (heard.to && (!window.to || *window.to > *heard.to));
    progress_.push_back({expectation, partial});
    progress_.back().settled =
        partial && !std::holds_alternative<CountExpectation>(expectation.what);
    if (partial) continue;
    for (const EventPattern& pattern : PatternsOf(expectation)) {
      unseen_.emplace_back(pattern.subject, expectation.name);
      unseen_.emplace_back(pattern.object, expectation.name);
    }
    if (const auto* entity = std::get_if<EntityExpectation>(&expectation.what)) {
      unseen_.emplace_back(entity->entity, expectation.name);
    }
  }
  std::erase_if(unseen_, [](const auto& entry) { return entry.first.empty(); });
  const auto partial = std::count_if(progress_.begin(), progress_.end(),
                                     [](const Progress& progress) { return progress.partial; });
  if (partial > 0) {
    findings_.notes.push_back(
        Cat(partial, " of the ", progress_.size(), " expectations in ", origin_,
            " reach beyond what was played, so only their upper limits were judged."));
  }
}

absl::Status ExpectationCheck::OnTick(const Simulation& simulation) {
  const World& world = simulation.world();
  std::erase_if(unseen_, [&world](const auto& entry) { return bool{world.Find(entry.first)}; });
  for (const Event& event : simulation.events()) {
    for (const std::string* name : {&event.subject.name, &event.object.name}) {
      std::erase_if(unseen_, [name](const auto& entry) { return NameMatches(entry.first, *name); });
      if (!unseen_.empty() && !name->empty() && seen_.size() < kMostNamesKept) seen_.insert(*name);
    }
    for (Progress& progress : progress_) Hear(event, world, progress);
  }
  for (Progress& progress : progress_) {
    if (!progress.settled && PatternsOf(progress.expectation).empty() &&
        world.now() >= progress.expectation.window.from) {
      AFIELD_RETURN_IF_ERROR(JudgeState(simulation, progress));
    }
  }
  return absl::OkStatus();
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
  } else if (progress.matches > count->max) {
    Fail(
        "too many", world,
        Cat(count->max == 0 ? "it happened:" : Cat("it happened more than ", count->max, " times:"),
            Indented(progress.matched)),
        progress);
  }
}

absl::Status ExpectationCheck::JudgeState(const Simulation& simulation, Progress& progress) {
  const World& world = simulation.world();
  progress.settled = true;
  if (const auto* wanted = std::get_if<EntityExpectation>(&progress.expectation.what)) {
    const EntityId id = world.Find(wanted->entity);
    const Vec3 position_m = world.PoseOf(id).position_m;
    if (bool{id} != wanted->exists) {
      Fail("existence", world, Cat(wanted->entity, id ? " exists." : " does not exist."), progress);
    } else if (wanted->position_m && !wanted->position_m->Accepts(position_m)) {
      Fail("position", world, Cat(wanted->entity, " is at ", DescribeField(position_m), "."),
           progress);
    }
    return absl::OkStatus();
  }
  const auto& wanted = std::get<StateExpectation>(progress.expectation.what);
  std::vector<std::string> paths;
  for (StateField& field : simulation.Describe()) {
    if (field.path == wanted.path) {
      if (!wanted.test.Accepts(FromDescription(field.value))) {
        Fail("value", world, Cat("it is ", field.value, "."), progress);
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
  AFIELD_RETURN_IF_ERROR(CheckWhatNeverMatched(world.level().rate));
  for (Progress& progress : progress_) {
    if (!NamesTheUnseen(progress)) JudgeEnd(world, progress);
  }
  if (absl::Status names = CheckNames(simulation.vocabulary()); !names.ok()) {
    // A part of a run, or one that has gone wrong, may well lack an entity that is rightly named.
    if (whole_run_ && findings_.failures.empty()) return names;
    findings_.notes.emplace_back(names.message());
  }
  for (Progress& progress : progress_) JudgeEnd(world, progress);
  return absl::OkStatus();
}

void ExpectationCheck::JudgeEnd(const World& world, Progress& progress) {
  const Expectation& expectation = progress.expectation;
  if (std::exchange(progress.settled, true) || progress.partial) return;
  if (world.now() < expectation.window.from) {
    return Fail("too late", world, Cat("the run ends at ", DescribeTime(world.now()), "."),
                progress);
  }
  const auto* count = std::get_if<CountExpectation>(&expectation.what);
  if (count != nullptr && progress.matches >= count->min) return;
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
  Fail("too few", world, detail, progress);
}

void ExpectationCheck::Fail(std::string_view way, const World& world, std::string_view detail,
                            Progress& progress) {
  progress.settled = true;
  const Expectation& expectation = progress.expectation;
  const Time when = std::min(world.now(), expectation.window.to.value_or(world.now()));
  findings_.failures.push_back(
      {Failure::Kind::kExpectation, Cat(expectation.name, ": ", way),
       std::min(world.tick(), world.level().rate.TickAt(when)),
       Cat(origin_, ": ", expectation.name, ": expected ", expectation.text, "\nBut ", detail)});
}

bool ExpectationCheck::NamesTheUnseen(const Progress& progress) const {
  return std::any_of(unseen_.begin(), unseen_.end(), [&progress](const auto& entry) {
    return entry.second == progress.expectation.name;
  });
}

absl::Status ExpectationCheck::CheckWhatNeverMatched(TickRate rate) {
  for (const Progress& progress : progress_) {
    const auto* count = std::get_if<CountExpectation>(&progress.expectation.what);
    if (count == nullptr || count->min > 0 || progress.matches > 0) continue;
    const std::string place = Cat(origin_, ": ", progress.expectation.name, ": ");
    const TimeWindow& window = progress.expectation.window;
    if (window.to && !window.Contains(rate.EndOf(std::max<Tick>(0, rate.TickAt(*window.to) - 1)))) {
      return BadInput(place,
                      "no tick ends within between_s, so nothing can happen then. Widen it.");
    }
    if (const std::string mistake = progress.doubts.Mistake(count->pattern); !mistake.empty()) {
      return BadInput(place, mistake);
    }
    if (const std::string doubt = progress.doubts.Doubt(count->pattern); !doubt.empty()) {
      findings_.notes.push_back(Cat(place, "it may hold only by accident: ", doubt));
    }
  }
  return absl::OkStatus();
}

absl::Status ExpectationCheck::CheckNames(const Vocabulary& vocabulary) const {
  for (const auto& [pattern, asker] : unseen_) {
    // "ogre*" is rightly spelt even in a run that has no ogre.
    const auto is_of_class = [name = pattern](const std::string& entity_class) {
      return name == entity_class + "*";
    };
    const std::vector<std::string>& classes = vocabulary.entity_classes;
    if (std::any_of(classes.begin(), classes.end(), is_of_class)) continue;
    std::vector<std::string> names(seen_.begin(), seen_.end());
    for (const std::string& entity_class : classes) names.push_back(entity_class + "*");
    return BadInput(origin_, ": ", asker, ": nothing in ",
                    whole_run_ ? "this run" : "what was played", " was ever called \"", pattern,
                    "\". ", SuggestName(pattern, names));
  }
  return absl::OkStatus();
}

}  // namespace afield
