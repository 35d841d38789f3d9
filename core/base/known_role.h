// Whether a game has a role: the one check behind rigs, hosts and tests.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "afield/game.h"
#include "afield/text.h"

namespace afield {

inline absl::Status CheckGameHas(const Role& role, const Vocabulary& vocabulary) {
  std::vector<std::string> parts = {"head", "gun", "hand", "scan"};
  parts.insert(parts.end(), vocabulary.role_parts.begin(), vocabulary.role_parts.end());
  if (role.part.starts_with("marker/") || std::ranges::count(parts, role.part) > 0) {
    return absl::OkStatus();
  }
  return BadInput("this game has no role \"", role.part, "\". ", SuggestName(role.part, parts));
}

}  // namespace afield
