#include "known_names.h"

#include "afield/text.h"

namespace afield::stage {

KnownNames KnownNames::Of(const GameSetup& setup) {
  KnownNames known{.event_types = setup.vocabulary.events, .role_parts = {"head", "gun", "hand"}};
  for (const EventType& event : setup.vocabulary.events) known.events.push_back(event.name);
  for (const std::string& part : setup.vocabulary.role_parts) known.role_parts.push_back(part);
  for (const LevelEntity& entity : setup.entities) {
    if (!entity.name.empty()) known.participants.push_back(entity.name);
  }
  for (const GeometryChunk& chunk : setup.level.geometry) {
    known.participants.push_back(chunk.name.empty() ? "geometry" : chunk.name);
  }
  if (setup.level.ground_m) known.participants.emplace_back("ground");
  for (int player = 1; player <= kMaxPlayers; ++player) {
    known.participants.push_back(Cat("player", player));
  }
  return known;
}

std::string ReadName(const ValueReader& in, const std::vector<std::string>& names) {
  if (names.empty()) {
    in.Fail(in.present() ? "names something, but the level defines nothing of that kind."
                         : "is missing, and the level defines nothing that it could name.");
    return "";
  }
  const std::string& name = names[in.Choice(names)];
  return in.Peek() == Value(name) ? name : "";
}

Role ReadRole(const ValueReader& in, const KnownNames& known) {
  const absl::StatusOr<Role> role = Role::Parse(in.Text());
  if (!role.ok()) {
    in.Fail(std::string(role.status().message()));
    return {};
  }
  if (!role->part.starts_with("marker/") && !Contains(known.role_parts, role->part)) {
    std::vector<std::string> parts = known.role_parts;
    parts.emplace_back("marker/NAME");
    in.Fail(Cat("\"", role->part, "\" is not a role. ", SuggestName(role->part, parts)));
  }
  return *role;
}

}  // namespace afield::stage
