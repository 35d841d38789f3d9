#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "harness/match/match_guest.h"
#include "harness/match/swap_messages.h"

namespace afield {

// A picture that a node has drawn. Every node of a CAVE has the same for a frame.
struct NodeFrame {
  int64_t frame = 0;
  Tick tick = 0;
  uint64_t hash = 0;
  Pose world_from_head{};

  bool operator==(const NodeFrame&) const = default;
};

// Draws the simulation as of its last tick, without showing it. False while it is not finished,
// when it is called again.
using DrawFrame = std::function<bool(const Simulation&)>;
using SwapFrame = std::function<void(const NodeFrame&)>;

// A spectator that steps to the tick that the server cues, draws it, and swaps when all have.
class CaveNode {
 public:
  // The guest must be ready. It and the clock must outlive the node.
  CaveNode(MatchGuest& guest, Clock& clock, int player, DrawFrame draw, SwapFrame swap);

  // Instead of the guest's own. It waits for nothing but drawing and swapping.
  absl::Status Update(const std::vector<Sink*>& sinks);

 private:
  void TakeCues();
  void Draw();

  MatchGuest& guest_;
  Clock& clock_;
  int player_;
  DrawFrame draw_;
  SwapFrame swap_;
  FrameCue cue_;  // The newest.
  Time cued_at_;
  bool drawing_ = false;
  NodeFrame drawn_;
  std::optional<Time> reported_at_;
};

}  // namespace afield
