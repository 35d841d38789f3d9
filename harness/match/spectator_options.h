#pragma once

#include <string>

#include "afield/role.h"
#include "harness/console/flags.h"

namespace afield {

struct SpectatorOptions {
  int64_t follow = 0;  // 0 if it was not given.
  std::string frame_log{};

  void Declare(Flags& flags) {
    flags.Custom("--follow", "N", "With --spectate, draw what this player sees. Default: 1.",
                 [this](const std::string& text) {
                   return ParseInteger(text, {1, kMaxPlayers}, follow);
                 });
    flags.Text("--frame-log", "FILE", frame_log,
               "For a node of a CAVE: list each frame that it shows in this new file.");
  }
  bool any() const { return follow != 0 || !frame_log.empty(); }
  int player() const { return follow != 0 ? static_cast<int>(follow) : 1; }
};

}  // namespace afield
