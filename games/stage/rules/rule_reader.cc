#include "rule_reader.h"

#include <utility>

#include "actions.h"
#include "afield/text.h"

namespace afield::stage {
namespace {

Range ReadRange(const ValueReader& in) {
  const Range range{in["min"].NumberOr(Range().min), in["max"].NumberOr(Range().max)};
  if (range.min > range.max) in.Fail("has its min above its max, so it could never hold.");
  return range;
}

Limit ReadLimit(const ValueReader& in) {
  if (!in.present()) return {};
  if (in.Peek().text()) return static_cast<Band>(in.Choice({"low", "medium", "high"}));
  if (in.Peek().object() == nullptr) {
    in.Fail(R"(must be "low", "medium", "high" or a range such as {"min": 1, "max": 3}.)");
    return {};
  }
  return ReadRange(in);
}

std::map<std::string, Range> ReadCounterLimits(const ValueReader& in, const KnownNames& known) {
  std::map<std::string, Range> limits;
  for (const auto& [name, limit] : in.Members()) {
    if (limit.Peek().object()) {
      limits[name] = ReadRange(limit);
    } else {
      const auto count = static_cast<double>(limit.Integer({-kLargestCount, kLargestCount}));
      limits[name] = {count, count};
    }
    if (!Contains(known.counters, name)) {
      limit.Fail(Cat("is not in settings.counters. ", SuggestName(name, known.counters)));
    }
  }
  return limits;
}

std::vector<std::string> ReadEvents(const ValueReader& in, const KnownNames& known) {
  std::vector<std::string> events;
  for (const ValueReader& item : in.Peek().array() ? in.Items() : std::vector{in}) {
    events.push_back(ReadName(item, known.events));
  }
  if (events.empty()) in.Fail("is an empty list, so the rule would never act. Name an event.");
  return events;
}

bool IsImpact(const std::string& event) {
  return Contains({"touched", "hit", "landed", "bumped", "encroached"}, event);
}

// A limit on a field that the event lacks would make a rule that never acts.
Limit ReadEventLimit(const ValueReader& in, const std::string& field, const Rule& rule,
                     const KnownNames& known) {
  const ValueReader limit = in[field];
  const auto has_field = [&](const EventType& type) {
    return Contains(rule.on, type.name) && Contains(type.fields, field);
  };
  if (limit.present() && !in.failed() &&
      std::none_of(known.event_types.begin(), known.event_types.end(), has_field)) {
    limit.Fail(Cat("\"", rule.on[0], "\" has no such field. To test an object instead, put the ",
                   "limit in \"self\" or \"other\"."));
  }
  return ReadLimit(limit);
}

}  // namespace

Filter ReadFilter(const ValueReader& in, const KnownNames& known) {
  Filter filter;
  if (const ValueReader category = in["category"]; category.present()) {
    filter.category = static_cast<Category>(
        1 + category.Choice({"actor", "marker", "flow", "volume", "surface"}));
  }
  if (in["class"].present()) filter.object_class = ReadName(in["class"], known.classes);
  if (in["name"].present()) filter.name = ReadName(in["name"], known.participants);
  if (in["state"].present()) filter.state = ReadName(in["state"], known.states);
  if (in["mode"].present()) filter.mode = ReadMode(in["mode"]);
  filter.speed_mps = ReadLimit(in["speed_mps"]);
  filter.momentum_ns = ReadLimit(in["momentum_ns"]);
  filter.tilt_deg = ReadLimit(in["tilt_deg"]);
  filter.mass_kg = ReadLimit(in["mass_kg"]);
  return filter;
}

Rule ReadRule(const ValueReader& in, const std::string& object_class, const KnownNames& known,
              const Script& script) {
  Rule rule{object_class, ReadEvents(in["on"], known)};
  rule.as = static_cast<Rule::Part>(in["as"].ChoiceOr(0, {"either", "subject", "object"}));
  rule.self = ReadFilter(in["self"], known);
  rule.other = ReadFilter(in["other"], known);
  rule.event = {ReadEventLimit(in["event"], "speed_mps", rule, known),
                ReadEventLimit(in["event"], "momentum_ns", rule, known),
                ReadEventLimit(in["event"], "tilt_deg", rule, known)};
  rule.counters = ReadCounterLimits(in["counters"], known);
  const ValueReader replace = in["replace_response"];
  rule.replace_response = replace.FlagOr(false);
  if (rule.replace_response && !in.failed() &&
      !std::all_of(rule.on.begin(), rule.on.end(), IsImpact)) {
    replace.Fail("only touched, hit, landed, bumped and encroached have a response to replace.");
  }
  rule.respond = ReadActions(in["do"], {known, script, object_class});
  return rule;
}

}  // namespace afield::stage
