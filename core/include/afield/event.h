// Events say what happened in a tick. The engine and the game raise them, the game reacts to them,
// and traces and tests record them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "afield/entity.h"
#include "afield/math.h"

namespace afield {

// The name outlives the entity, so an event can be read after its participants are gone.
struct Participant {
  EntityId id{};
  std::string name{};  // Empty if there is no such participant.
  // Traces do not store it, so it is empty in an event that was read from one.
  std::string entity_class{};

  bool operator==(const Participant& other) const { return id == other.id && name == other.name; }
};

struct EventField {
  using Data = std::variant<bool, int64_t, double, std::string, Vec3>;

  std::string name;  // Ends in its unit: "distance_m".
  Data value{};

  bool operator==(const EventField&) const = default;
};

// Something that happened in a tick.
//
//   world.Raise(Event("caught", player, ball).With("speed_mps", 4.2));
struct Event {
  Event() = default;
  // World::Raise fills in the participants' names and classes.
  explicit Event(std::string_view event_name, EntityId actor = {}, EntityId target = {})
      : name(event_name), subject{actor}, object{target} {}

  template <typename T>
  Event& With(std::string_view field, const T& value) & {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      return Add(field, static_cast<int64_t>(value));
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      return Add(field, std::string(value));
    } else {
      return Add(field, value);
    }
  }
  template <typename T>
  Event&& With(std::string_view field, const T& value) && {
    return std::move(With(field, value));
  }

  // Null unless the event has that field, of that type.
  template <typename T>
  const T* Get(std::string_view field) const {
    for (const EventField& candidate : fields) {
      if (candidate.name == field) return std::get_if<T>(&candidate.value);
    }
    return nullptr;
  }

  bool operator==(const Event&) const = default;

  std::string name;
  Participant subject;  // Who acts.
  Participant object;
  std::vector<EventField> fields;

 private:
  Event& Add(std::string_view field, EventField::Data value);
};

// Declares an event, so that a misspelt name is an error instead of something that never happens.
struct EventType {
  std::string name;
  std::vector<std::string> fields{};  // All that it may carry.
};

}  // namespace afield
