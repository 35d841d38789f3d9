#include "harness/match/swap_barrier.h"

#include <algorithm>
#include <utility>

#include "afield/simulation.h"
#include "afield/text.h"

namespace afield {

SwapBarrier::SwapBarrier(MatchServer& server, Clock& clock, Warn tell)
    : server_(server), clock_(clock), tell_(std::move(tell)) {}

absl::Status SwapBarrier::OnTick(const Simulation& simulation) {
  const Time now = clock_.Now();
  for (const MemberMessage& message : server_.TakeSide()) {
    if (const auto drawn = FrameDrawn::Decode(message.bytes)) Hear(message.from, *drawn, now);
  }
  if (!caves_.empty()) ForgetThoseWhoLeft();
  for (auto& [player, cave] : caves_) {
    const bool goes_on = !cave.nodes.empty() && MayGoOn(player, cave, now);
    if (goes_on) {
      cave.cue = {cave.cue.frame + 1, simulation.ticks() - 1};
      cave.cue_times.push_front(now);
      while (now - cave.cue_times.back() > kLongestSwapWait) cave.cue_times.pop_back();
    }
    for (auto& [id, node] : cave.nodes) {
      const bool repeats = node.drawn < cave.cue.frame && now - node.cued_at >= kSwapRepeat;
      if (!goes_on && !repeats) continue;
      server_.SendSide(id, cave.cue.Encode(), SideDelivery::kOnce);
      node.cued_at = now;
    }
  }
  return absl::OkStatus();
}

void SwapBarrier::Hear(MemberId from, const FrameDrawn& drawn, Time now) {
  const auto is_elsewhere = [&](const auto& entry) {
    return entry.first != drawn.player && entry.second.nodes.contains(from);
  };
  if (std::any_of(caves_.begin(), caves_.end(), is_elsewhere)) return;
  Cave& cave = caves_[drawn.player];
  Node& node = cave.nodes[from];
  if (drawn.frame <= node.drawn || drawn.frame > cave.cue.frame) return;
  node.drawn = drawn.frame;
  const auto age = static_cast<size_t>(cave.cue.frame - drawn.frame);
  const bool in_time = age < cave.cue_times.size() && now - cave.cue_times[age] < kLongestSwapWait;
  if (node.awaited || !in_time) return;
  node.awaited = true;
  Tell(drawn.player, from, "swaps with the others from now on");
}

void SwapBarrier::ForgetThoseWhoLeft() {
  const std::vector<MatchMember> members = server_.members();
  for (auto& [player, cave] : caves_) {
    std::erase_if(cave.nodes, [&members](const auto& entry) {
      return std::none_of(members.begin(), members.end(),
                          [&entry](const MatchMember& member) { return member.id == entry.first; });
    });
  }
}

bool SwapBarrier::MayGoOn(int player, Cave& cave, Time now) {
  const bool overdue = cave.cue_times.empty() || now - cave.cue_times.front() >= kLongestSwapWait;
  bool any_awaited = false;
  bool all_drawn = true;
  for (auto& [id, node] : cave.nodes) {
    if (!node.awaited) continue;
    any_awaited = true;
    if (node.drawn == cave.cue.frame) continue;
    all_drawn = false;
    if (!overdue) continue;
    node.awaited = false;
    Tell(player, id,
         Cat("drew nothing for ", kLongestSwapWait.seconds(), " s, and is left behind"));
  }
  return overdue || (any_awaited && all_drawn);
}

void SwapBarrier::Tell(int player, MemberId node, std::string_view news) const {
  if (tell_) tell_(Cat("node ", node, " of player", player, "'s CAVE ", news, "."));
}

}  // namespace afield
