// The lines of JSON between afield and a game in another program, written and read with no I/O.
// docs/other-engines.md gives the protocol.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/game.h"

namespace afield {

// The key of the first line. In the content of such a game's traces, it holds the introduction.
inline constexpr std::string_view kGameProtocolKey = "afield_game";

inline constexpr size_t kMaxGameLineBytes = size_t{1} << 20;

// The game's first answer.
struct Introduction {
  std::string name{};
  uint32_t revision = 1;
  Vocabulary vocabulary{};
  Value content = Value::Object{};  // Its tuning.
  bool full_poses = false;          // It wants velocities, and the quality of each half.
  Value whole{};                    // As it came, with sorted keys.
};

struct GameAnswer {
  std::vector<Event> events{};
  std::optional<Value> state{};  // With sorted keys, so that their order changes no hash.
};

// An error says what is wrong with the line.
absl::StatusOr<Introduction> ReadIntroduction(std::string_view line);
absl::StatusOr<GameAnswer> ReadGameAnswer(std::string_view line, Tick tick);

// The first line, with its newline. `more` is an object of further members, or null.
std::string GreetingLine(TickRate rate, uint64_t seed, const Value& more = {});
// Replaces `line`. `events` are those that the engine has raised in this tick.
void WriteTickLine(const World& world, std::span<const Event> events, const Introduction& game,
                   std::string& line);

}  // namespace afield
