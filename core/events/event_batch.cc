#include "core/events/event_batch.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace afield {
namespace {

struct Declaration {
  std::string_view name;
  std::array<std::string_view, 5> fields;
};

constexpr std::array<std::string_view, 5> kImpactFields = {"point_m", "normal", "speed_mps",
                                                           "momentum_ns", "impulse_ns"};

// Indexed by BodyEvent.
constexpr std::array<Declaration, 18> kDeclarations = {{
    {"appeared", {"point_m"}},
    {"vanished", {"point_m", "cause"}},
    {"tilted", {"tilt_deg"}},
    {"levelled", {"tilt_deg", "cause"}},
    {"approached", {"distance_m", "speed_mps"}},
    {"parted", {"distance_m", "speed_mps", "cause"}},
    {"touched", kImpactFields},
    {"hit", kImpactFields},
    {"separated", {"cause"}},
    {"landed", kImpactFields},
    {"bumped", kImpactFields},
    {"fell", {"point_m", "speed_mps"}},
    {"encroached", kImpactFields},
    {"entered", {"point_m", "speed_mps"}},
    {"left", {"cause"}},
    {"in_path", {"point_m", "speed_mps"}},
    {"out_of_path", {"cause"}},
    {"joint_broke", {"joint", "point_m", "force_n", "torque_nm"}},
}};

// The world names entities. Geometry has none, so it is named here.
void NameGeometry(const Level& level, Party party, Participant& participant) {
  if (party.entity || party.chunk < kGroundChunk) return;
  if (party.chunk == kGroundChunk) {
    participant.name = "ground";
    return;
  }
  const std::string& name = level.geometry[static_cast<size_t>(party.chunk)].name;
  participant.name = name.empty() ? "geometry" : name;
}

}  // namespace

std::vector<EventType> BodyEventTypes() {
  std::vector<EventType> types;
  for (const Declaration& declaration : kDeclarations) {
    EventType& type = types.emplace_back(EventType{std::string(declaration.name)});
    for (const std::string_view field : declaration.fields) {
      if (!field.empty()) type.fields.emplace_back(field);
    }
  }
  return types;
}

Event& EventBatch::Add(BodyEvent kind, Party subject, Party object) {
  entries_.push_back({kind, subject, object, events_.size()});
  return events_.emplace_back(kDeclarations[static_cast<size_t>(kind)].name, subject.entity,
                              object.entity);
}

void EventBatch::RaiseAll(World& world) {
  std::sort(entries_.begin(), entries_.end());
  for (const Entry& entry : entries_) {
    Event& event = events_[entry.index];
    NameGeometry(world.level(), entry.subject, event.subject);
    NameGeometry(world.level(), entry.object, event.object);
    world.Raise(std::move(event));
  }
  entries_.clear();
  events_.clear();
}

}  // namespace afield
