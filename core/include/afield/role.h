// Roles join devices to a game: a game asks for a player's head, and never for a sensor.
#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace afield {

class StateVisitor;

inline constexpr int kMaxPlayers = 16;

// What a stream measures: "head", "gun", "hand", "scan", "marker/NAME" or a part that a game
// declares, of one player. Several streams may feed one role.
struct Role {
  int player = 1;
  std::string part = "head";

  // From "gun" or "player2/gun". Checks the form, but not whether a game knows the part.
  static absl::StatusOr<Role> Parse(std::string_view text);
  // Always the full form, "player1/head".
  std::string ToString() const;

  void Visit(StateVisitor& state);
  friend auto operator<=>(const Role&, const Role&) = default;
};

}  // namespace afield
