// A recipe for a synthetic run. docs/scenarios.md describes the file.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "afield/bot.h"
#include "io/host/documents.h"

namespace afield {

struct Scenario {
  Document document{};
  std::string description{};
  std::optional<Document> level{};  // Missing leaves it to the game.
  Document rig{};
  Duration duration{};
  std::string sensors{};  // A profile's name or path.
  std::string faults{};
};

// Those that suit any game.
std::span<const EmbeddedFile> BuiltInScenarios();

// From a file, or one of the program's by name. Its sources are judged only by MakeSources.
absl::StatusOr<Scenario> LoadScenario(const std::string& name_or_path,
                                      std::span<const EmbeddedFile> scenarios = {},
                                      std::span<const EmbeddedFile> levels = {});

// The scenario's sources, seen through its sensors but without its faults. `origin` is the place on
// Earth of the level's origin, if it has one. The game must outlive the sources.
absl::StatusOr<std::vector<std::unique_ptr<Source>>> MakeSources(
    const Scenario& scenario, const GameDefinition& game, const std::optional<Geodetic>& origin,
    uint64_t seed, std::span<const SourceKind> own_kinds = {});

// The seed of the `index`th thing that has this purpose in a run.
uint64_t SeedFor(uint64_t run_seed, std::string_view purpose, size_t index);

}  // namespace afield
