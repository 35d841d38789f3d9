#include "harness/run/game_catalog.h"

#include "afield/text.h"
#include "core/base/status_macros.h"

namespace afield {

absl::StatusOr<const GameDefinition*> GameCatalog::Find(const std::string& name,
                                                        const std::string& asker) const {
  std::string known;
  for (const GameDefinition& game : games_) {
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
  if (!default_level_.empty())
    return LoadLevel(name_or_path.empty() ? default_level_ : name_or_path);
  if (!name_or_path.empty() && name_or_path != "empty") return LoadLevel(name_or_path);
  return Document{Value::Object{{"afield_level", 1}, {"name", "empty"}, {"game", games_[0].name}},
                  "built-in level empty"};
}

}  // namespace afield
