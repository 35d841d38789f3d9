#include "sim/network/simulated_network.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "afield/text.h"

namespace afield {
namespace {

// Two cheap crystals differ by about this.
constexpr double kMostClockDrift = 100e-6;
constexpr double kLatestEpochS = 1e6;
// A datagram that is reordered is held back for a time between these.
constexpr double kShortestHoldS = 0.01;
constexpr double kLongestHoldS = 0.1;

}  // namespace

SimulatedNetwork::Machine::Machine(SimulatedNetwork& network, PeerId id)
    : network_(network),
      id_(id),
      upward_(network.seed_, Cat("uplink ", id)),
      downward_(network.seed_, Cat("downlink ", id)) {
  if (id == kServerPeer) return;
  Random random(network.seed_, Cat("clock ", id));
  epoch_ = Seconds(random.Uniform(0, kLatestEpochS));
  drift_ = random.Uniform(-kMostClockDrift, kMostClockDrift);
}

void SimulatedNetwork::Machine::Send(PeerId to, std::string_view bytes) {
  assert(bytes.size() <= kMaxDatagramBytes);
  const bool linked = (id_ == kServerPeer) != (to == kServerPeer);
  if (linked && to < network_.machines_.size())
    network_.Carry(*this, network_.machines_[to], bytes);
}

bool SimulatedNetwork::Machine::Receive(Datagram& datagram) {
  if (inbox_.empty() || inbox_.begin()->first > network_.now_) return false;
  datagram = std::move(inbox_.begin()->second);
  inbox_.erase(inbox_.begin());
  return true;
}

Time SimulatedNetwork::Machine::Now() {
  return network_.now_ + epoch_ + Seconds(network_.now_.seconds() * drift_);
}

SimulatedNetwork::SimulatedNetwork(NetworkSpec spec, uint64_t seed)
    : spec_(std::move(spec)), seed_(seed) {
  machines_.emplace_back(*this, kServerPeer);
}

SimulatedNetwork::Machine& SimulatedNetwork::AddClient() {
  return machines_.emplace_back(*this, static_cast<PeerId>(machines_.size()));
}

void SimulatedNetwork::AdvanceTo(Time time) { now_ = std::max(now_, time); }

void SimulatedNetwork::Carry(Machine& from, Machine& to, std::string_view bytes) {
  const bool upward = to.id_ == kServerPeer;
  Machine& client = upward ? from : to;
  Random& random = upward ? client.upward_ : client.downward_;
  const LinkConditions link = spec_.At(client.player_, now_);
  if (link.partition > 0 || random.Chance(link.loss)) return;
  for (int copies = random.Chance(link.duplicate) ? 2 : 1; copies > 0; --copies) {
    double delay_s = std::max(0.0, link.round_trip_s / 2 + random.Uniform(-1, 1) * link.jitter_s);
    if (random.Chance(link.reorder)) delay_s += random.Uniform(kShortestHoldS, kLongestHoldS);
    to.inbox_.emplace(now_ + Seconds(delay_s), Datagram{from.id_, std::string(bytes)});
  }
}

}  // namespace afield
