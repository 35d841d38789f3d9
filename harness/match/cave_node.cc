#include "harness/match/cave_node.h"

#include <utility>

#include "core/base/status_macros.h"

namespace afield {
namespace {

// With no cue for this long, the match has ended or the link is down. The node then keeps its
// picture, and follows the ticks as any spectator does.
constexpr Duration kLongestUncued = kLongestSwapWait + kLongestSwapWait;

}  // namespace

CaveNode::CaveNode(MatchGuest& guest, Clock& clock, int player, DrawFrame draw, SwapFrame swap)
    : guest_(guest),
      clock_(clock),
      player_(player),
      draw_(std::move(draw)),
      swap_(std::move(swap)),
      cued_at_(clock.Now()) {}

absl::Status CaveNode::Update(const std::vector<Sink*>& sinks) {
  const Simulation& simulation = guest_.simulation();
  if (!drawing_) {
    // So that the cue is known before any tick is stepped. An error comes again from the guest.
    guest_.client().Update().IgnoreError();
    TakeCues();
    std::optional<Tick> up_to = std::max(cue_.tick + 1, simulation.ticks());
    if (clock_.Now() - cued_at_ > kLongestUncued) up_to.reset();
    AFIELD_RETURN_IF_ERROR(guest_.Update(sinks, up_to));
    drawing_ = cue_.frame > drawn_.frame && simulation.ticks() == cue_.tick + 1;
  }
  if (drawing_) Draw();

  const Time now = clock_.Now();
  if (drawing_ || (reported_at_ && now - *reported_at_ < kSwapRepeat)) return absl::OkStatus();
  guest_.client().SendSide(FrameDrawn{player_, drawn_.frame}.Encode(), SideDelivery::kOnce);
  reported_at_ = now;
  return absl::OkStatus();
}

void CaveNode::TakeCues() {
  const int64_t last = cue_.frame;
  for (const std::string& bytes : guest_.client().TakeSide()) {
    const std::optional<FrameCue> cue = FrameCue::Decode(bytes);
    if (cue && cue->frame > cue_.frame) cue_ = *cue;
  }
  if (cue_.frame == last) return;
  cued_at_ = clock_.Now();
  // A picture that the others have already gone past is never shown.
  if (drawn_.frame > 0 && cue_.frame == drawn_.frame + 1) swap_(drawn_);
}

void CaveNode::Draw() {
  const Simulation& simulation = guest_.simulation();
  if (!draw_(simulation)) return;
  const World& world = simulation.world();
  drawn_ = {cue_.frame, world.tick(), simulation.hash(),
            world.PoseAt({player_, "head"}, world.now()).world_from_body};
  drawing_ = false;
  reported_at_.reset();
}

}  // namespace afield
