#include "afield/role.h"

#include <algorithm>

#include "afield/state.h"
#include "afield/text.h"
#include "core/base/number_text.h"

namespace afield {
namespace {

bool IsPartCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '-';
}

bool IsPartWord(std::string_view word) {
  return !word.empty() && std::all_of(word.begin(), word.end(), IsPartCharacter);
}

}  // namespace

absl::StatusOr<Role> Role::Parse(std::string_view text) {
  constexpr std::string_view kPlayer = "player";
  constexpr std::string_view kMarker = "marker/";
  Role role;
  std::string_view part = text;
  if (const size_t slash = text.find('/'); text.starts_with(kPlayer) && slash != text.npos) {
    if (!ParseInto(text.substr(kPlayer.size(), slash - kPlayer.size()), role.player) ||
        role.player < 1 || role.player > kMaxPlayers) {
      return BadInput("\"", text, "\" is not a role: players are player1 to player", kMaxPlayers,
                      ".");
    }
    part = text.substr(slash + 1);
  }
  if (!IsPartWord(part.starts_with(kMarker) ? part.substr(kMarker.size()) : part)) {
    return BadInput("\"", text,
                    "\" is not a role. Write head, gun, hand, scan or marker/NAME, optionally "
                    "after a player, as in player2/gun.");
  }
  role.part = part;
  return role;
}

std::string Role::ToString() const { return Cat("player", player, "/", part); }

void Role::Visit(StateVisitor& state) {
  state.Field("player", player);
  state.Field("part", part);
  if (state.restoring() && (player < 1 || player > kMaxPlayers)) {
    state.Refuse();
    player = 1;
  }
}

}  // namespace afield
