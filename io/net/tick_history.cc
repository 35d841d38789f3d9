#include "io/net/tick_history.h"

#include <cassert>

namespace afield {

SharedMessage TickHistory::Add(const SteppedTick& tick, std::optional<Checkpoint> checkpoint) {
  assert(tick.tick == ticks());
  auto message = std::make_shared<const std::string>(codec_.Encode(tick));
  stretches_.back().ticks.push_back(message);
  if (checkpoint) stretches_.push_back({std::move(checkpoint)});
  if (stretches_.size() > 2) stretches_.pop_front();
  return message;
}

std::optional<Tick> TickHistory::checkpoint_tick() const {
  const std::optional<Checkpoint>& checkpoint = stretches_.back().checkpoint;
  return checkpoint ? std::optional(checkpoint->tick) : std::nullopt;
}

void TickHistory::SendLatest(Connection& to) {
  Stretch& latest = stretches_.back();
  if (latest.checkpoint && latest.parcel == nullptr) {
    latest.parcel =
        std::make_shared<const std::string>(codec_.Encode(PackCheckpoint(*latest.checkpoint)));
  }
  if (latest.parcel != nullptr) to.Queue(latest.parcel);
  SendFrom(latest.first(), to);
}

bool TickHistory::SendFrom(Tick tick, Connection& to) const {
  if (tick < stretches_.front().first() || tick > ticks()) return false;
  for (const Stretch& stretch : stretches_) {
    for (; tick < stretch.end(); ++tick) {
      to.Queue(stretch.ticks[static_cast<size_t>(tick - stretch.first())]);
    }
  }
  return true;
}

std::optional<MatchExcerpt> TickHistory::ExcerptTo(Tick tick) const {
  for (const Stretch& stretch : stretches_) {
    if (tick < stretch.first() || tick >= stretch.end()) continue;
    MatchExcerpt excerpt{stretch.checkpoint};
    MatchCodec codec;
    for (size_t i = 0; i <= static_cast<size_t>(tick - stretch.first()); ++i) {
      std::optional<MatchMessage> message = codec.Decode(*stretch.ticks[i]);
      if (!message) return std::nullopt;
      excerpt.ticks.push_back(std::get<SteppedTick>(*std::move(message)));
    }
    return excerpt;
  }
  return std::nullopt;
}

}  // namespace afield
