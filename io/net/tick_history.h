// What MatchServer sends to a client that joins late or comes back.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "io/net/connection.h"
#include "io/net/match_server.h"
#include "io/net/message_codec.h"

namespace afield {

// The server's last two checkpoints and every tick since, as messages that are ready to send.
class TickHistory {
 public:
  TickHistory() : stretches_(1) {}

  // Returns the tick's message.
  SharedMessage Add(const SteppedTick& tick, std::optional<Checkpoint> checkpoint);
  Tick ticks() const { return stretches_.back().end(); }
  // Of the latest.
  std::optional<Tick> checkpoint_tick() const;

  // The latest checkpoint, if there is one, and the ticks that follow it.
  void SendLatest(Connection& to);
  // False, and sends nothing, if that tick is no longer kept or is yet to come.
  bool SendFrom(Tick tick, Connection& to) const;
  std::optional<MatchExcerpt> ExcerptTo(Tick tick) const;

 private:
  struct Stretch {
    Tick first() const { return checkpoint ? checkpoint->tick + 1 : 0; }
    Tick end() const { return first() + std::ssize(ticks); }

    std::optional<Checkpoint> checkpoint{};
    SharedMessage parcel{};  // Packed when it is first needed.
    std::vector<SharedMessage> ticks{};
  };

  std::deque<Stretch> stretches_;
  MatchCodec codec_;
};

}  // namespace afield
