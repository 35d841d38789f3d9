// What a level tells the stage. None of it changes during a run.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "afield/stage.h"

namespace afield::stage {

struct Properties {
  BodyDef body{};
  Colour colour{};
  bool visible = true;
  bool grabbable = true;
  std::string state{};
  double geofence_m = 0;  // The radius, if it has one.
};

struct ObjectClass {
  std::string name;
  std::vector<size_t> lineage{};  // Its category's class first, and itself last.
  Properties properties{};
  std::vector<std::string> states{};
  std::vector<size_t> rules{};  // Its ancestors' first.
};

struct PlacedObject {
  size_t object_class = 0;
  std::string name;
  Pose pose{};
  Properties properties{};
  std::string supported_by{};
  std::optional<Role> held_by{};
  std::optional<Pose> offset{};
};

struct PlacedJoint {
  JointDef def{};
  size_t object = 0;  // Indices of placed objects.
  std::optional<size_t> other{};
};

// Counts stay within this of zero, so that JSON holds them exactly.
inline constexpr double kLargestCount = 1e15;

struct Counter {
  std::string name;
  int64_t start = 0;
  std::string label{};  // In the status bar. Without one, it is not shown.
};

struct BandEdges {
  double low_below = 0;
  double high_from = 0;

  bool Allow(const Limit& limit, double value) const;
};

struct Bands {
  BandEdges speed_mps{0.5, 2};
  BandEdges momentum_ns{0.5, 2};
  BandEdges tilt_deg{20, 45};
  BandEdges mass_kg{0.5, 5};
};

struct WandSettings {
  std::string role_part = "hand";
  double range_m = 10;
  double speed_mps = 2;
};

struct Script {
  std::vector<ObjectClass> classes;
  std::vector<Rule> rules;
  std::vector<PlacedObject> objects;
  std::vector<PlacedJoint> joints;
  std::vector<std::string> own_events;
  std::vector<Counter> counters;
  bool has_fences = false;
  Bands bands;
  std::optional<WandSettings> wand;
  size_t max_objects = 2000;
  size_t max_responses_per_tick = 10'000;
  size_t max_spawns_per_tick = 500;

  std::optional<size_t> FindClass(std::string_view name) const;
};

// Adds the level's classes and events to the setup's vocabulary.
Script ReadScript(const GameSetup& setup, std::vector<Rule> coded_rules);

}  // namespace afield::stage
