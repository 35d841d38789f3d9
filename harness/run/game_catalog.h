#pragma once

#include <string>
#include <vector>

#include "afield/game.h"
#include "io/host/documents.h"

namespace afield {

// The games that a program can play: afield's own, or one user's.
class GameCatalog {
 public:
  // `default_level` is as --level takes it. If empty, the first game is played on bare ground.
  GameCatalog(std::vector<GameDefinition> games, std::string default_level)
      : games_(std::move(games)), default_level_(std::move(default_level)) {}

  const std::vector<GameDefinition>& games() const { return games_; }
  // `asker` is the file that names the game, for the refusal.
  absl::StatusOr<const GameDefinition*> Find(const std::string& name,
                                             const std::string& asker) const;
  absl::StatusOr<const GameDefinition*> GameFor(const Document& level) const;
  // As --level takes it; empty for the default. Every game has the level "empty".
  absl::StatusOr<Document> FindLevel(const std::string& name_or_path) const;

 private:
  std::vector<GameDefinition> games_;
  std::string default_level_;
};

}  // namespace afield
