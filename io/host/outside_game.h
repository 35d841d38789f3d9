// A game in another program, as a GameDefinition that every command can play. In each tick it is
// sent a line of poses and actions, and answers with a line of events and state. A GameLink carries
// those: to a process for `--game`, or to a callback for the C API. docs/other-engines.md is the
// guide.
//
// Such a game differs from others in two ways. Its step throws whatever its link does. And a
// checkpoint holds only the state that it has told, which is enough to name fields, but no run can
// go on from one, or from a fork of a running one.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "afield/game.h"
#include "io/host/game_protocol.h"

namespace afield {

// Where the game fails, each of these throws.
class GameLink {
 public:
  GameLink() = default;
  GameLink(const GameLink&) = delete;
  GameLink& operator=(const GameLink&) = delete;
  virtual ~GameLink() = default;

  // Sends a line with its newline, and returns the answer, which lasts until the next call. The
  // first line has no tick, and its answer is the introduction.
  virtual std::string_view Ask(std::string_view line, std::optional<Tick> tick) = 0;
  // After the answer to the run's last tick.
  virtual void Finish() {}
  // The last answer was none that the protocol allows.
  [[noreturn]] virtual void Reject(std::string_view why) = 0;
};

// `connect` is called in tick 0 of each run, and the game must then introduce itself in the same
// way. Without `connect` the game does nothing, which serves for tracking alone.
GameDefinition OutsideGame(Introduction introduction,
                           std::function<std::unique_ptr<GameLink>()> connect = nullptr);

bool IsOutsideGame(const GameDefinition& game);

// The introduction that the content of a trace holds, if its game is such a one.
std::optional<Introduction> IntroductionIn(const Value& content);
// What is left of it is the game's tuning.
Value WithoutIntroduction(Value content);

}  // namespace afield
