#include "harness/checks/draft.h"

#include <algorithm>
#include <map>

#include "harness/checks/event_pattern.h"

namespace afield {
namespace {

constexpr int64_t kMostCountedExactly = 3;
constexpr double kCountSlack = 0.25;
constexpr double kTimeSlackS = 0.5;

struct Occurrences {
  std::string event;
  std::string subject;
  Time first{};
  int64_t count = 0;
};

// The class of each entity that the level names.
using LevelNames = std::map<std::string, std::string>;

LevelNames NamesIn(const Value& level) {
  LevelNames names;
  for (const ValueReader& entity : ValueReader(level, "")["entities"].Items()) {
    names[entity["name"].TextOr("")] = entity["class"].TextOr("");
  }
  return names;
}

// Spawned entities are numbered in turn, and any change to the game may number them otherwise.
std::string StableName(const std::string& name, const LevelNames& level_names) {
  const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return stem == name || stem == "player" || level_names.contains(name) ? name : stem + "*";
}

Value CountOf(int64_t count) {
  if (count <= kMostCountedExactly) return count;
  const auto real = static_cast<double>(count);
  return Value::Object{{"min", std::floor(real * (1 - kCountSlack))},
                       {"max", std::ceil(real * (1 + kCountSlack))}};
}

Value WindowAround(Time time) {
  return Value::Array{std::max(0.0, std::floor((time.seconds() - kTimeSlackS) * 10) / 10),
                      std::ceil((time.seconds() + kTimeSlackS) * 10) / 10};
}

}  // namespace

Value DraftExpectations(const TraceReader& trace) {
  LevelNames level_names = NamesIn(trace.header().setup.level);
  std::vector<Occurrences> all;
  std::map<std::pair<std::string, std::string>, size_t> index;
  TraceCursor cursor = trace.Read({.events = true});
  while (const TraceRecord* record = cursor.Next()) {
    const auto& [tick, event] = std::get<RecordedEvent>(*record);
    const std::string subject = StableName(event.subject.name, level_names);
    const auto [entry, is_new] = index.try_emplace({event.name, subject}, all.size());
    if (is_new) all.push_back({event.name, subject, trace.header().rate.EndOf(tick)});
    ++all[entry->second].count;
  }

  Value::Array list;
  for (const Occurrences& each : all) {
    // No subject, like a pattern, also matches events that were counted under other names.
    int64_t count = 0;
    for (const Occurrences& other : all) {
      const Participant subject{{}, other.subject, level_names[other.subject]};
      if (other.event == each.event && ParticipantPattern{each.subject}.Matches(subject)) {
        count += other.count;
      }
    }
    Value entry = Value::Object{{"event", each.event}};
    if (!each.subject.empty()) entry["subject"] = each.subject;
    list.push_back(entry);
    list.back()["between_s"] = WindowAround(each.first);
    entry["count"] = CountOf(count);
    list.push_back(std::move(entry));
  }
  if (std::none_of(all.begin(), all.end(),
                   [](const auto& each) { return each.event == "tracking_lost"; })) {
    list.emplace_back(Value::Object{{"event", "tracking_lost"}, {"count", 0}});
  }
  return list;
}

}  // namespace afield
