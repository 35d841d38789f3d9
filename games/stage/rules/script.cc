#include "script.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "afield/text.h"
#include "joint_reader.h"
#include "known_names.h"
#include "property_reader.h"
#include "rule_reader.h"

namespace afield::stage {
namespace {

BandEdges ReadBandEdges(const ValueReader& in, BandEdges edges) {
  edges = {in["low_below"].NumberOr(edges.low_below, {.min = 0}),
           in["high_from"].NumberOr(edges.high_from, {.min = 0})};
  if (edges.low_below > edges.high_from) {
    in.Fail(Cat("low_below (", edges.low_below, ") is above high_from (", edges.high_from,
                "), so a value could be both low and high. Set both."));
  }
  return edges;
}

Bands ReadBands(const ValueReader& in) {
  const Bands defaults;
  return {ReadBandEdges(in["speed_mps"], defaults.speed_mps),
          ReadBandEdges(in["momentum_ns"], defaults.momentum_ns),
          ReadBandEdges(in["tilt_deg"], defaults.tilt_deg),
          ReadBandEdges(in["mass_kg"], defaults.mass_kg)};
}

WandSettings ReadWand(const ValueReader& in, const KnownNames& known) {
  WandSettings wand;
  if (const ValueReader role = in["role"]; role.present()) {
    wand.role_part = ReadName(role, known.role_parts);
  }
  wand.range_m = in["range_m"].NumberOr(wand.range_m, {0.01, 1000});
  wand.speed_mps = in["speed_mps"].NumberOr(wand.speed_mps, {0.01, 100});
  return wand;
}

void ReadCaps(const ValueReader& settings, Script& script) {
  const auto read = [&settings](std::string_view key, size_t& cap) {
    cap = static_cast<size_t>(settings[key].IntegerOr(static_cast<int64_t>(cap), {1, 100'000}));
  };
  read("max_objects", script.max_objects);
  read("max_responses_per_tick", script.max_responses_per_tick);
  read("max_spawns_per_tick", script.max_spawns_per_tick);
}

void ReadOwnEvents(const ValueReader& in, Vocabulary& vocabulary, KnownNames& known) {
  for (const ValueReader& item : in.Items()) {
    const std::string name = item.Text();
    if (name.empty() || Contains(known.events, name)) {
      item.Fail(Cat("\"", name, "\" is empty, or is an event already. Choose another name."));
      continue;
    }
    vocabulary.events.push_back({name});
    known.events.push_back(name);
    known.own_events.push_back(name);
  }
}

// An event that only the levels which can raise it have.
void DeclareEvent(const EventType& type, const GameSetup& setup, KnownNames& known) {
  if (Contains(known.events, type.name)) {
    setup.settings["events"].Fail(
        Cat("\"", type.name, "\" is the stage's own event in this level. Choose another name."));
  }
  setup.vocabulary.events.push_back(type);
  known.event_types.push_back(type);
  known.events.push_back(type.name);
}

void ReadCounters(const GameSetup& setup, KnownNames& known, Script& script) {
  constexpr size_t kMostCounters = 256;
  const ValueReader counters = setup.settings["counters"];
  for (const auto& [name, in] : counters.Members()) {
    const auto is_plain = [](unsigned char c) { return absl::ascii_isalnum(c) || c == '_'; };
    if (name.empty() || !std::all_of(name.begin(), name.end(), is_plain)) {
      in.Fail("is a name in paths of the state, so use only letters, digits and _.");
    }
    script.counters.push_back(
        {name, in["start"].IntegerOr(0, {-kLargestCount, kLargestCount}), in["label"].TextOr("")});
    known.counters.push_back(name);
  }
  if (script.counters.empty()) return;
  if (script.counters.size() > kMostCounters) {
    counters.Fail(Cat("has ", script.counters.size(), " members, and the limit is ", kMostCounters,
                      ". Use objects' states for the rest."));
  }
  DeclareEvent({"counted", {"counter", "value"}}, setup, known);
  setup.vocabulary.texts["counted.counter"] = known.counters;
}

void DeclareFences(const GameSetup& setup, KnownNames& known, Script& script) {
  const auto is_fenced = [](const auto& it) { return it.properties.geofence_m > 0; };
  script.has_fences = std::ranges::any_of(script.classes, is_fenced) ||
                      std::ranges::any_of(script.objects, is_fenced);
  if (!script.has_fences) return;
  DeclareEvent({"fence_entered", {"sigma_m"}}, setup, known);
  DeclareEvent({"fence_left", {"sigma_m"}}, setup, known);
}

// Everything but its rules, which may name classes that come later.
void ReadClass(const std::string& name, const ValueReader& in, KnownNames& known, Script& script) {
  if (name.empty() || name == "player" || name == "fragment" || Contains(known.classes, name)) {
    in.Fail(Cat("\"", name, "\" is taken, or is empty. Choose another name for this class."));
  }
  ObjectClass object_class = script.classes[in["extends"].Choice(known.classes)];
  object_class.name = name;
  object_class.lineage.push_back(script.classes.size());
  if (const ValueReader states = in["states"]; states.present()) {
    object_class.states.clear();
    for (const ValueReader& state : states.Items()) object_class.states.push_back(state.Text());
    object_class.properties.state = object_class.states.empty() ? "" : object_class.states[0];
    for (const std::string& state : object_class.states) {
      if (!Contains(known.states, state)) known.states.push_back(state);
    }
  }
  ReadProperties(in, object_class.states, known, object_class.properties);
  known.classes.push_back(name);
  script.classes.push_back(std::move(object_class));
}

using NamedReaders = std::vector<std::pair<std::string, ValueReader>>;

// Each is read after the one that it extends, since the members of a JSON object have no order.
void ReadClasses(NamedReaders unread, KnownNames& known, Script& script) {
  const auto is_ready = [&unread](const NamedReaders::value_type& child) {
    const Value* parent = child.second.Peek().Find("extends");
    return parent == nullptr || std::none_of(unread.begin(), unread.end(), [&](const auto& other) {
             return *parent == Value(other.first);
           });
  };
  while (!unread.empty()) {
    auto next = std::find_if(unread.begin(), unread.end(), is_ready);
    if (next == unread.end()) {
      next = unread.begin();
      next->second["extends"].Fail(
          "leads round in a circle. A class must in the end extend actor, marker, flow, volume or "
          "surface.");
    }
    ReadClass(next->first, next->second, known, script);
    unread.erase(next);
  }
}

void ReadCarrier(const ValueReader& in, const KnownNames& known, PlacedObject& object) {
  const ValueReader marker = in["supported_by"];
  const ValueReader role = in["held_by"];
  const ValueReader offset = in["offset"];
  if (marker.present()) object.supported_by = ReadName(marker, known.markers);
  if (role.present()) object.held_by = ReadRole(role, known);
  if (offset.present()) object.offset = offset.Placement();
  if (marker.present() && role.present()) {
    role.Fail("contradicts supported_by. An actor has one carrier, so remove one of them.");
  } else if (offset.present() && !marker.present() && !role.present()) {
    offset.Fail("is from a carrier, and there is none. Add supported_by or held_by.");
  }
}

PlacedObject ReadObject(const LevelEntity& entity, size_t class_index, const KnownNames& known,
                        const Script& script) {
  const ObjectClass& object_class = script.classes[class_index];
  PlacedObject object{class_index, entity.name, entity.pose, object_class.properties};
  ReadProperties(entity.properties, object_class.states, known, object.properties);
  BodyDef& body = object.properties.body;
  if (body.category == Category::kActor) ReadCarrier(entity.properties, known, object);
  if (body.category == Category::kMarker && !body.follows) {
    const absl::StatusOr<Role> role = Role::Parse(Cat("marker/", entity.name));
    if (role.ok()) {
      body.follows = *role;
    } else {
      entity.properties["follows"].Fail(
          "is missing, and the marker has no name to find its role by. Give it one or the other.");
    }
  }
  if (const auto mistake = FindGap(object.properties)) entity.properties.Fail(*mistake);
  return object;
}

void CheckCodedRule(const Rule& rule, const KnownNames& known, const ValueReader& classes) {
  const auto check = [&](const std::string& name, const std::vector<std::string>& names,
                         std::string_view kind) {
    if (name.empty() || Contains(names, name)) return;
    classes.Fail(Cat("the game has a rule for the ", kind, " \"", name,
                     "\", which this level does not define. ", SuggestName(name, names)));
  };
  for (const std::string& event : rule.on) check(event, known.events, "event");
  check(rule.object_class.empty() ? " " : rule.object_class, known.classes, "class");
  for (const auto& [counter, range] : rule.counters) check(counter, known.counters, "counter");
  for (const Filter* filter : {&rule.self, &rule.other}) {
    check(filter->object_class, known.classes, "class");
    check(filter->state, known.states, "state");
  }
}

void ShareOutRules(Script& script) {
  for (ObjectClass& object_class : script.classes) {
    for (const size_t ancestor : object_class.lineage) {
      for (size_t rule = 0; rule < script.rules.size(); ++rule) {
        if (script.rules[rule].object_class == script.classes[ancestor].name) {
          object_class.rules.push_back(rule);
        }
      }
    }
  }
}

}  // namespace

bool BandEdges::Allow(const Limit& limit, double value) const {
  if (const Range* range = std::get_if<Range>(&limit)) {
    return value >= range->min && value <= range->max;
  }
  const Band* band = std::get_if<Band>(&limit);
  if (band == nullptr) return true;
  return *band == (value < low_below   ? Band::kLow
                   : value < high_from ? Band::kMedium
                                       : Band::kHigh);
}

std::optional<size_t> Script::FindClass(std::string_view name) const {
  const auto found = std::find_if(classes.begin(), classes.end(),
                                  [name](const ObjectClass& it) { return it.name == name; });
  if (found == classes.end()) return std::nullopt;
  return static_cast<size_t>(found - classes.begin());
}

Script ReadScript(const GameSetup& setup, std::vector<Rule> coded_rules) {
  const ValueReader& settings = setup.settings;
  Script script{.classes = CategoryClasses(), .bands = ReadBands(settings["bands"])};
  KnownNames known = KnownNames::Of(setup);
  for (const ObjectClass& category : script.classes) known.classes.push_back(category.name);
  ReadCaps(settings, script);
  if (settings["wand"].present()) script.wand = ReadWand(settings["wand"], known);
  ReadOwnEvents(settings["events"], setup.vocabulary, known);
  script.own_events = known.own_events;
  ReadCounters(setup, known, script);

  const auto classes = settings["classes"].Members();
  ReadClasses(classes, known, script);
  setup.vocabulary.entity_classes = known.classes;
  for (const LevelEntity& entity : setup.entities) {
    const std::optional<size_t> found = script.FindClass(entity.entity_class);
    const bool marker =
        found && script.classes[*found].properties.body.category == Category::kMarker;
    if (marker && !entity.name.empty()) known.markers.push_back(entity.name);
  }
  for (const LevelEntity& entity : setup.entities) {
    // The engine reports a class that is not known.
    if (const std::optional<size_t> found = script.FindClass(entity.entity_class)) {
      script.objects.push_back(ReadObject(entity, *found, known, script));
    }
  }
  ReadJoints(settings, known, script);
  DeclareFences(setup, known, script);

  for (const auto& [name, in] : classes) {
    for (const ValueReader& rule : in["rules"].Items()) {
      script.rules.push_back(ReadRule(rule, name, known, script));
    }
  }
  for (Rule& rule : coded_rules) {
    CheckCodedRule(rule, known, settings["classes"]);
    script.rules.push_back(std::move(rule));
  }
  ShareOutRules(script);
  return script;
}

}  // namespace afield::stage
