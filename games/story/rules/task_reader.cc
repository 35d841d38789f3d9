#include "task_reader.h"

#include <algorithm>

#include "afield/text.h"

namespace afield::story {
namespace {

constexpr size_t kMostTasks = 1000;
constexpr size_t kMostMethods = 2000;
constexpr size_t kMostSteps = 200;
constexpr size_t kMostLines = 100;
constexpr size_t kMostConditions = 100;
constexpr size_t kLongestLine = 500;
constexpr Range kStepLengthS{0, 3600};

Whereabouts ReadWhereabouts(const ValueReader& in, const StoryNames& names) {
  std::vector<std::string> all = names.places.names;
  all.insert(all.end(), names.actors.names.begin(), names.actors.names.end());
  all.insert(all.end(), {"visitor", "lost"});
  const size_t index = in.Choice(all);
  const size_t places = names.places.names.size();
  if (index < places) return {Whereabouts::Kind::kPlace, index};
  if (index + 2 < all.size()) return {Whereabouts::Kind::kActor, index - places};
  return {all[index] == "lost" ? Whereabouts::Kind::kLost : Whereabouts::Kind::kVisitor};
}

Condition ReadCondition(const ValueReader& in, const StoryNames& names) {
  if (in.Peek().text() != nullptr) return {.fact = names.facts.Read(in)};
  if (in.Peek().object() == nullptr) {
    in.Fail(R"(is no condition. Give a fact's name, {"prop": ..., "at": ...} or {"not": ...}.)");
    return {};
  }
  if (in.Peek().Find("not") == nullptr) {
    return {.prop = names.props.Read(in["prop"]), .at = ReadWhereabouts(in["at"], names)};
  }
  Condition condition = ReadCondition(in["not"], names);
  condition.wanted = !condition.wanted;
  return condition;
}

void ReadListener(const ValueReader& in, const StoryNames& names, Step& step) {
  if (!in.present()) return;
  std::vector<std::string> all = names.actors.names;
  all.emplace_back("visitor");
  const size_t index = in.Choice(all);
  step.to_visitor = index + 1 == all.size();
  if (!step.to_visitor) step.partner = index;
}

void ReadArguments(const ValueReader& in, const StoryNames& names, Step& step) {
  switch (step.verb) {
    case Verb::kGo:
      step.place = names.places.Read(in["to"]);
      break;
    case Verb::kTake:
      step.prop = names.props.Read(in["prop"]);
      break;
    case Verb::kPut:
    case Verb::kSearch:
      step.prop = names.props.Read(in["prop"]);
      step.place = names.places.Read(in["at"]);
      break;
    case Verb::kGive:
      step.prop = names.props.Read(in["prop"]);
      step.partner = names.actors.Read(in["to"]);
      break;
    case Verb::kSay:
      ReadListener(in["to"], names, step);
      if (step.lines.empty()) in["lines"].Fail("is missing. Add a list of what is said.");
      break;
    case Verb::kPerform:
      step.gesture = static_cast<Gesture>(
          1 + in["gesture"].Choice({"work", "dance", "cheer", "wave", "sulk"}));
      step.length = Seconds(in["for_s"].Number(kStepLengthS));
      if (in["with"].present()) step.partner = names.actors.Read(in["with"]);
      break;
    case Verb::kWait:
      step.until = ReadConditions(in["until"], names);
      if (in["for_s"].present()) step.length = Seconds(in["for_s"].Number(kStepLengthS));
      break;
    case Verb::kTask:
      break;
  }
}

Step ReadStep(const ValueReader& in, const StoryNames& names) {
  if (in.Peek().text() != nullptr) return {.verb = Verb::kTask, .task = names.tasks.Read(in)};
  if (in.Peek().object() == nullptr) {
    in.Fail(R"(is no step. Give a task's name, or an action such as {"action": "go", ...}.)");
    return {};
  }
  const ValueReader action = in["action"];
  const size_t verb = action.Choice(std::vector<std::string>(kVerbNames.begin(), kVerbNames.end()));
  if (action.Peek() != Value(kVerbNames[verb])) {
    in.Unchecked();
    return {};
  }
  Step step{.verb = static_cast<Verb>(verb), .changes = ReadChanges(in, names)};
  for (const ValueReader& line : ItemsUpTo(in["lines"], kMostLines)) {
    step.lines.push_back(ReadLine(line));
  }
  ReadArguments(in, names, step);
  return step;
}

Method ReadMethod(const ValueReader& in, size_t task, const StoryNames& names) {
  Method method{.name = ReadLine(in["name"]),
                .task = task,
                .needs = ReadConditions(in["if"], names),
                .continues = ReadConditions(in["while"], names),
                .chance = in["chance"].NumberOr(1, {0, 1}),
                .tries = in["tries"].IntegerOr(1, {1, 100})};
  if (!in["do"].present()) in["do"].Fail("is missing. Add a list of steps, or [] for none.");
  for (const ValueReader& step : ItemsUpTo(in["do"], kMostSteps)) {
    method.steps.push_back(ReadStep(step, names));
  }
  return method;
}

// Whether breaking the task down can come back to it before anything has been done.
bool BeginsWithItself(const Script& script, size_t task) {
  std::vector<uint8_t> seen(script.tasks.size());
  std::vector<size_t> open = {task};
  while (!open.empty()) {
    const size_t next = open.back();
    open.pop_back();
    for (const size_t method : script.tasks[next].methods) {
      const std::vector<Step>& steps = script.methods[method].steps;
      if (steps.empty() || steps[0].verb != Verb::kTask || seen[steps[0].task] != 0) continue;
      seen[steps[0].task] = 1;
      open.push_back(steps[0].task);
    }
  }
  return seen[task] != 0;
}

}  // namespace

size_t NameList::Read(const ValueReader& in) const {
  if (!names.empty()) return in.Choice(names);
  in.Fail(Cat("must name one of the story's ", kind, "s, but it has none. Add one."));
  return 0;
}

std::vector<ValueReader> ItemsUpTo(const ValueReader& list, size_t most) {
  const Value::Array* items = list.Peek().array();
  if (items == nullptr || items->size() <= most) return list.Items();
  list.Fail(Cat("is a list of ", items->size(), ". Shorten it to at most ", most, "."));
  return {};
}

std::string ReadLine(const ValueReader& in) {
  std::string line = in.Text();
  if (line.empty()) in.Fail("is empty. Give it some text.");
  if (line.size() > kLongestLine) {
    in.Fail(Cat("is ", line.size(), " bytes long. Shorten it to at most ", kLongestLine, "."));
  }
  return line;
}

std::vector<Condition> ReadConditions(const ValueReader& list, const StoryNames& names) {
  std::vector<Condition> conditions;
  for (const ValueReader& in : ItemsUpTo(list, kMostConditions)) {
    conditions.push_back(ReadCondition(in, names));
  }
  return conditions;
}

std::vector<FactChange> ReadChanges(const ValueReader& in, const StoryNames& names) {
  std::vector<FactChange> changes;
  for (const bool value : {true, false}) {
    for (const ValueReader& name : ItemsUpTo(value ? in["set"] : in["clear"], kMostConditions)) {
      const size_t fact = names.facts.Read(name);
      const auto undoes = [&](const FactChange& c) { return c.fact == fact && c.value != value; };
      if (std::any_of(changes.begin(), changes.end(), undoes)) {
        name.Fail("is both set and cleared. Keep one of the two.");
      }
      changes.push_back({fact, value});
    }
  }
  return changes;
}

void ReadTasks(const ValueReader& in, StoryNames& names, Script& script) {
  const Value::Object* object = in.Peek().object();
  if (object != nullptr && object->size() > kMostTasks) {
    return in.Fail(Cat("has ", object->size(), " tasks. Keep to at most ", kMostTasks, "."));
  }
  const auto members = in.Members();
  if (members.empty()) in.Fail("is missing. Add a task for each actor, as a list of methods.");
  for (const auto& member : members) names.tasks.names.push_back(member.first);
  for (const auto& [name, methods] : members) {
    Task task{name};
    for (const ValueReader& item : ItemsUpTo(methods, kMostMethods)) {
      if (script.methods.size() == kMostMethods) {
        return in.Fail(Cat("has too many methods. Keep to at most ", kMostMethods, " in all."));
      }
      Method method = ReadMethod(item, script.tasks.size(), names);
      for (const size_t earlier : task.methods) {
        if (script.methods[earlier].name != method.name) continue;
        item["name"].Fail("is the name of an earlier method of this task. Rename one of them.");
      }
      task.methods.push_back(script.methods.size());
      script.methods.push_back(std::move(method));
    }
    if (task.methods.empty()) methods.Fail("has no methods. Add at least one way to do it.");
    script.tasks.push_back(std::move(task));
  }
  for (size_t task = 0; task < members.size() && !in.failed(); ++task) {
    if (!BeginsWithItself(script, task)) continue;
    members[task].second.Fail(
        "leads back to itself before any action, so it would never start. Put an action first.");
  }
}

}  // namespace afield::story
