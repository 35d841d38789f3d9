#pragma once

#include <deque>
#include <map>

#include "harness/match/swap_messages.h"
#include "io/base/sink.h"
#include "io/net/match_server.h"

namespace afield {

// The server's side of every CAVE in a match. It cues a frame once the nodes have all drawn the one
// before, and so holds back only their pictures, never the match. As a sink, it goes after the
// host.
//
// A node that is late is dropped: it is still cued, but not waited for, until it next draws a frame
// in time. A newcomer starts out the same way, so that its loading holds nobody up.
class SwapBarrier final : public Sink {
 public:
  // The server and the clock must outlive it. It tells of the nodes that come and go.
  SwapBarrier(MatchServer& server, Clock& clock, Warn tell);

  absl::Status OnTick(const Simulation& simulation) override;

 private:
  struct Node {
    int64_t drawn = 0;
    bool awaited = false;
    Time cued_at{};
  };
  struct Cave {
    std::map<MemberId, Node> nodes;
    FrameCue cue;
    std::deque<Time> cue_times;  // Of the last few frames, newest first.
  };

  void Hear(MemberId from, const FrameDrawn& drawn, Time now);
  void ForgetThoseWhoLeft();
  bool MayGoOn(int player, Cave& cave, Time now);
  void Tell(int player, MemberId node, std::string_view news) const;

  MatchServer& server_;
  Clock& clock_;
  Warn tell_;
  std::map<int, Cave> caves_;  // By player. One stays, so that its frames never count down.
};

}  // namespace afield
