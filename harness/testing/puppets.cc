#include "harness/testing/puppets.h"

#include <algorithm>
#include <utility>

#include "afield/text.h"

namespace afield {

void Puppets::Follow(const Role& role, const std::vector<PathLeg>& path, Time now) {
  Puppet& puppet = PuppetOf(role);
  puppet.legs.assign(path.begin(), path.end());
  if (path.empty()) return;
  puppet.from = puppet.pose.value_or(path[0].to);
  puppet.since = now;
  // So that a path which is given straight after a placing starts from there.
  puppet.AdvanceTo(now);
}

void Puppets::Drop(const Role& role) {
  Puppet& puppet = PuppetOf(role);
  puppet.legs.clear();
  puppet.tracked = false;
}

void Puppets::Send(const Role& role, Payload payload) {
  PuppetOf(role).waiting.push_back(std::move(payload));
}

absl::Status Puppets::Poll(Time until, const Simulation& /*seen*/, std::vector<Sample>& samples) {
  const Time arrival = until - Duration{1};
  for (StreamId stream = 0; stream < puppets_.size(); ++stream) {
    Puppet& puppet = puppets_[stream];
    const auto emit = [&](Payload payload) {
      samples.push_back({stream, arrival, until, std::move(payload)});
    };
    if (!std::exchange(puppet.declared, true)) {
      emit(StreamDeclaration{.name = Cat("test/", puppet.role.ToString()),
                             .role = puppet.role,
                             .in_world_frame = true});
    }
    puppet.AdvanceTo(until);
    if (puppet.tracked) emit(PoseSample{puppet.pose->position_m, puppet.pose->orientation, 0.0});
    for (Payload& payload : puppet.waiting) emit(std::move(payload));
    puppet.waiting.clear();
  }
  return absl::OkStatus();
}

bool Puppets::has_more() const {
  return std::any_of(puppets_.begin(), puppets_.end(),
                     [](const Puppet& puppet) { return !puppet.legs.empty(); });
}

void Puppets::Puppet::AdvanceTo(Time time) {
  for (; !legs.empty(); legs.pop_front()) {
    const PathLeg& leg = legs.front();
    tracked = leg.tracked;
    if (time < since + leg.takes) {
      pose = Interpolate(from, leg.to, (time - since).seconds() / leg.takes.seconds());
      return;
    }
    pose = from = leg.to;
    since = since + leg.takes;
  }
}

Puppets::Puppet& Puppets::PuppetOf(const Role& role) {
  for (Puppet& puppet : puppets_) {
    if (puppet.role == role) return puppet;
  }
  return puppets_.emplace_back(Puppet{role});
}

}  // namespace afield
