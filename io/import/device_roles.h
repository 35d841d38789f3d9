// Which role each device in a file feeds.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/import/file_settings.h"
#include "io/import/track_survey.h"

namespace afield {

struct Device {
  Channel channel;
  KindSet kinds{};
  std::optional<Role>
      role{};             // Set beforehand if the rig gives it. Afterwards, missing if left out.
  bool is_guess = false;  // Nothing but its place in the file chose its role.
};

// Whether a name that the user gave means that topic, with or without its first slash.
bool IsSameTopic(std::string_view name, std::string_view topic);
// Whether it means that device: by its whole name, its topic, or a word such as "left".
bool NamesDevice(std::string_view name, const Channel& channel);
bool AnyNames(const std::vector<RoleChoice>& choices, const Channel& channel);

// What the user says comes first, then what the file states, then what the names suggest: a part
// that the game declares, or else right is the gun and left the hand. Of the rest, the first to
// measure each thing feeds the head. The role before the file's name replaces the head, and gives
// all its player.
void AssignRoles(std::span<Device> devices, const FileSettings& settings,
                 std::span<const std::string> game_parts);

}  // namespace afield
