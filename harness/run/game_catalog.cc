#include "harness/run/game_catalog.h"

#include <algorithm>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/json.h"

namespace afield {

GameCatalog::GameCatalog(Program program) : program_(std::move(program)) {
  if (!games().empty() &&
      (program_.default_level.empty() || FindEmbedded(program_.levels, "empty") == nullptr)) {
    empty_level_ = std::make_shared<std::string>(
        ToJson(Value::Object{{"afield_level", 1}, {"name", "empty"}, {"game", games()[0].name}}));
    program_.levels.insert(program_.levels.begin(), {"empty", *empty_level_});
  }
  if (program_.default_level.empty()) program_.default_level = "empty";
  for (const EmbeddedFile& file : BuiltInScenarios()) {
    if (FindEmbedded(program_.scenarios, file.name) == nullptr) program_.scenarios.push_back(file);
  }
  std::stable_sort(program_.scenarios.begin(), program_.scenarios.end(),
                   [](const EmbeddedFile& a, const EmbeddedFile& b) { return a.name < b.name; });
}

absl::StatusOr<const GameDefinition*> GameCatalog::Find(const std::string& name,
                                                        const std::string& asker) const {
  std::string known;
  for (const GameDefinition& game : games()) {
    if (game.name == name) return &game;
    known += Cat(known.empty() ? "" : ", ", game.name);
  }
  return BadInput(asker, ": is for the game \"", name, "\", and this program plays only: ", known,
                  ". Use that game's own program.");
}

absl::StatusOr<const GameDefinition*> GameCatalog::GameFor(const Document& level) const {
  AFIELD_ASSIGN_OR_RETURN(const std::string name, GameOf(level));
  return Find(name, level.origin);
}

absl::StatusOr<Document> GameCatalog::FindLevel(const std::string& name_or_path) const {
  return LoadLevel(name_or_path.empty() ? program_.default_level : name_or_path, program_.levels);
}

absl::StatusOr<Scenario> GameCatalog::FindScenario(const std::string& name_or_path) const {
  return LoadScenario(name_or_path, program_.scenarios, program_.levels);
}

}  // namespace afield
