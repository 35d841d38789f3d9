#include "sim/scenarios/scenario.h"

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "sim/scenarios/source_kinds.h"
#include "sim/sensors/sensor_source.h"

namespace afield {
namespace {

constexpr int kScenarioFormatVersion = 1;

// Where synthetic fixes lie when the level has no place on Earth: open sea, and nobody's home.
constexpr Geodetic kNowhere{45, -30, 0};

std::string FolderOf(const Document& document) {
  const size_t slash = document.path.rfind('/');
  return slash == std::string::npos ? "" : document.path.substr(0, slash + 1) + ".";
}

// A level or rig is named, or written out in place.
absl::StatusOr<Document> Referenced(const Document& scenario, std::string_view key,
                                    std::span<const EmbeddedFile> built_in) {
  const Value* value = scenario.value.Find(key);
  if (value == nullptr || value->text() == nullptr) {
    return Document{value != nullptr ? *value : Value(), Cat(scenario.origin, ": ", key)};
  }
  absl::StatusOr<Document> named = LoadDocument(*value->text(), key, built_in, FolderOf(scenario));
  if (named.ok()) return named;
  return BadInput(scenario.origin, ": ", key, ": ", named.status().message());
}

}  // namespace

absl::StatusOr<Scenario> LoadScenario(const std::string& name_or_path,
                                      std::span<const EmbeddedFile> scenarios,
                                      std::span<const EmbeddedFile> levels) {
  Scenario scenario;
  AFIELD_ASSIGN_OR_RETURN(scenario.document, LoadDocument(name_or_path, "scenario", scenarios));
  const Document& document = scenario.document;
  if (document.value.Find("afield_level") != nullptr) {
    return BadInput(document.origin,
                    ": is a level, not a scenario. Name a scenario, and give "
                    "this file with --level.");
  }
  const ValueReader root(document.value, document.origin);
  const ValueReader version = root["afield_scenario"];
  if (version.Integer({1}) > kScenarioFormatVersion) {
    return BadInput(document.origin, ": afield_scenario: this afield reads up to format version ",
                    kScenarioFormatVersion, ". Upgrade afield.");
  }
  root["$schema"].TextOr("");
  scenario.description = root["description"].TextOr("");
  scenario.duration = Seconds(root["duration_s"].NumberOr(60, {0.01, 1e6}));
  scenario.sensors = root["sensors"].TextOr("perfect");
  scenario.faults = root["faults"].TextOr("");
  for (const std::string_view key : {"level", "rig", "sources"}) root[key].Unchecked();
  AFIELD_RETURN_IF_ERROR(root.Finish());

  if (scenario.sensors.ends_with(".json") && !scenario.sensors.starts_with('/') &&
      !FolderOf(document).empty()) {
    scenario.sensors = Cat(FolderOf(document), "/", scenario.sensors);
  }
  if (root["level"].present()) {
    AFIELD_ASSIGN_OR_RETURN(scenario.level, Referenced(document, "level", levels));
  }
  AFIELD_ASSIGN_OR_RETURN(scenario.rig, Referenced(document, "rig", BuiltInRigs()));
  return scenario;
}

absl::StatusOr<std::vector<std::unique_ptr<Source>>> MakeSources(
    const Scenario& scenario, const GameDefinition& game, const std::optional<Geodetic>& origin,
    uint64_t seed, std::span<const SourceKind> own_kinds) {
  const ValueReader root(scenario.document.value, scenario.document.origin);
  for (const auto& [key, member] : root.Members()) {
    if (key != "sources") member.Unchecked();
  }
  std::vector<std::unique_ptr<Source>> sources;
  for (const ValueReader& in : root["sources"].Items()) {
    sources.push_back(
        MakeScenarioSource(in, {game, SeedFor(seed, "source", sources.size())}, own_kinds));
  }
  AFIELD_RETURN_IF_ERROR(root.Finish());

  AFIELD_ASSIGN_OR_RETURN(const SensorProfile profile, LoadSensorProfile(scenario.sensors));
  if (profile == SensorProfile{}) return sources;
  for (size_t i = 0; i < sources.size(); ++i) {
    sources[i] = WithSensors(std::move(sources[i]), profile, origin.value_or(kNowhere),
                             SeedFor(seed, "sensors", i));
  }
  return sources;
}

uint64_t SeedFor(uint64_t run_seed, std::string_view purpose, size_t index) {
  return Random(run_seed, Cat(purpose, " ", index)).Bits();
}

}  // namespace afield
