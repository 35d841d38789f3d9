// Small stories for tests, and what happened in them as text.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "afield/testing/matchers.h"
#include "afield/testing/test_world.h"
#include "afield/text.h"
#include "games/story/rules/story.h"

namespace afield {

// Ann stands at the origin and Bob 3 m north of her, both facing east. The key lies on a desk 3 m
// east of Ann, with a safe 2 m to the south of it. The gate is 6 m east of her.
struct Sketch {
  std::string ann = R"([{"name": "idle", "do": []}])";  // Their tasks' methods.
  std::string bob = R"([{"name": "idle", "do": []}])";
  std::string tasks{};  // More, each after a comma.
  std::string phrases = "[]";
  std::string endings = R"([{"name": "over", "text": "Over."}])";
  std::string geometry = "[]";
  std::string entities{};  // More, each after a comma.

  std::string Json() const {
    return Cat(R"({"afield_level": 1, "game": "story", "geometry": )", geometry, R"(, "entities": [
      {"class": "actor", "name": "ann", "properties": {"task": "ann", "title": "Ann"}},
      {"class": "actor", "name": "bob", "position_m": [0, 3, 0], "properties": {"task": "bob"}},
      {"class": "place", "name": "desk", "position_m": [3, 0, 0.8]},
      {"class": "place", "name": "safe", "position_m": [3, -2, 0.8], "properties": {"hides": true}},
      {"class": "place", "name": "gate", "position_m": [6, 0, 0]},
      {"class": "prop", "name": "key", "properties": {"at": "desk"}})",
               entities, R"(], "settings": {"facts": ["red", "blue"], "tasks": {"ann": )", ann,
               R"(, "bob": )", bob, tasks, R"(}, "phrases": )", phrases, R"(, "endings": )",
               endings, "}}");
  }
};

// The methods of a task that has just the one, "only", with these steps.
inline std::string Only(std::string_view steps) {
  return Cat(R"([{"name": "only", "do": [)", steps, "]}]");
}

// The events of these names, each as its name, participants and text fields but for the actions.
inline std::vector<std::string> Told(const TestWorld& world,
                                     const std::vector<std::string>& names) {
  std::vector<std::string> lines;
  for (const Event& event : world.events()) {
    if (std::find(names.begin(), names.end(), event.name) == names.end()) continue;
    std::string line = event.name;
    for (const std::string& name : {event.subject.name, event.object.name}) {
      if (!name.empty()) line += Cat(" ", name);
    }
    for (const EventField& field : event.fields) {
      const auto* text = std::get_if<std::string>(&field.value);
      if (text != nullptr && field.name != "actions") line += Cat(" ", *text);
    }
    lines.push_back(line);
  }
  return lines;
}

inline Vec3 PositionOf(const TestWorld& world, std::string_view name) {
  return world.world().PoseOf(world.world().Find(name)).position_m;
}

// Player 1's hand picks up what is at one point, and lets go of it at another, in under a second.
inline void Carry(TestWorld& world, Vec3 from_m, Vec3 to_m) {
  world.Place("hand", {from_m});
  world.Wait(Milliseconds(100));
  world.Press("hand", "grab");
  world.Wait(Milliseconds(50));
  world.Move("hand", {to_m}, Milliseconds(600));
  world.Wait(Milliseconds(100));
  world.Release("hand", "grab");
  world.Wait(Milliseconds(50));
}

inline void Speak(TestWorld& world, std::string_view text) {
  world.Send("head", Command{"say", Value::Object{{"text", text}}});
  world.Step();
}

}  // namespace afield
