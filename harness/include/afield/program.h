// A program is its games, and all that comes with them. Main gives it every command that `afield`
// has, and `afield` itself is made in just this way. docs/programs.md shows each part.
//
//   int main(int argc, char** argv) {
//     afield::Program program{.games = {TagGame()}};
//     program.sounds.push_back({.name = "tagged", .from_hz = 900, .to_hz = 300});
//     return afield::Main(argc, argv, program);
//   }
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "afield/bot.h"
#include "afield/command.h"
#include "afield/device.h"
#include "afield/embedded_file.h"
#include "afield/figure.h"
#include "afield/format.h"
#include "afield/game.h"
#include "afield/keys.h"
#include "afield/level_making.h"
#include "afield/main.h"
#include "afield/sound.h"

namespace afield {

// Where two things have one name, the earlier wins, and the program's win over the engine's. Text
// that is held as a string_view must last, as a literal does.
struct Program {
  std::vector<GameDefinition> games{};
  // As --level takes it. If empty, the first game is played on bare, flat ground.
  std::string default_level{};
  // JSON that is built in, and goes by its name.
  std::vector<EmbeddedFile> levels{};
  std::vector<EmbeddedFile> scenarios{};

  std::vector<SourceKind> sources{};
  // A whole player, for `join --bot gun` where nothing tracks a head and the game has no bot.
  // Without it, a walker carries the generic gun bot.
  std::function<std::unique_ptr<Bot>(int player, uint64_t seed)> player_bot{};

  std::vector<frontend::Model> models{};
  std::vector<frontend::Sound> sounds{};
  std::vector<frontend::KeyBinding> keys{};

  std::vector<Stocking> stockings{};  // At most one for each game.
  std::vector<DeviceKind> devices{};
  std::vector<FileFormat> formats{};
  std::vector<SubcommandEntry> commands{};

  // Takes all that the other has. The default level stays with the first game.
  Program& Add(const Program& other);
  // Takes only its models, sounds, keys, kinds of source and player bot.
  Program& Borrow(const Program& other);
};

// For Program::levels and scenarios, from a function that afield_add_game or afield_embed made.
inline std::vector<EmbeddedFile> ListOf(std::span<const EmbeddedFile> files) {
  return {files.begin(), files.end()};
}

// Returns the exit status.
int Main(int argc, const char* const* argv, const Program& program);

}  // namespace afield
