// The commands that someone can give while a run is under way: `bookmark` and `recentre`.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/source.h"
#include "harness/live/signals.h"
#include "io/base/warn.h"

namespace afield {

// One --button: a device's button that gives a command, and no longer reaches the game.
struct CommandButton {
  std::string part;  // Of the role that its stream is declared with.
  uint32_t button = 0;
  std::string command{};

  // From "gun:2=bookmark".
  static absl::StatusOr<CommandButton> Parse(std::string_view text);
};

// Warns of a button whose role no stream has after a few seconds, which is likely a slip.
std::unique_ptr<Source> WithCommandButtons(std::unique_ptr<Source> source,
                                           std::vector<CommandButton> buttons, Warn warn);

// For the number of each player who is a person, whether they are certain to have a trigger.
using People = std::map<int, bool>;

// Those who wear or hold the devices, each "[ROLE=]URI". A role's player 1 is `player`.
People PeopleWith(const std::vector<std::string>& devices, int player);

// Gives a command for each signal that asks for one, and a bookmark for each line that is typed at
// `terminal`, unless that is -1. Its stream, "operator", is declared when it is first needed.
// It begins with `attend` for each of the people, so that a game can wait for them or ease them in.
std::unique_ptr<Source> MakeOperatorSource(int player, RunSignals& signals, int terminal,
                                           People people = {});

}  // namespace afield
