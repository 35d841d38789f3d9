// Stands in for UDP, so that the real server and clients meet a NetworkSpec's delay and loss in a
// test that repeats exactly.
#pragma once

#include <deque>
#include <map>

#include "afield/random.h"
#include "io/base/clock.h"
#include "io/net/transport.h"
#include "sim/network/network_spec.h"

namespace afield {

// A server and its clients, each with a transport and a clock, in one thread. Time passes only when
// it is told to, and all that happens to a datagram follows from the seed.
class SimulatedNetwork {
 public:
  class Machine final : public Transport, public Clock {
   public:
    Machine(SimulatedNetwork& network, PeerId id);

    void Send(PeerId to, std::string_view bytes) override;
    bool Receive(Datagram& datagram) override;
    // The server's reads the network's time. A client's has an epoch of its own, and drifts.
    Time Now() override;
    void SleepUntil(Time /*time*/) override {}

    // From now on, this client's link has that player's conditions.
    void set_player(int player) { player_ = player; }

   private:
    friend class SimulatedNetwork;

    SimulatedNetwork& network_;
    PeerId id_;
    int player_ = 0;
    Duration epoch_{};
    double drift_ = 0;
    Random upward_;  // A client's two directions, so that no link's traffic changes another's luck.
    Random downward_;
    std::multimap<Time, Datagram> inbox_;  // By arrival, and then in the order sent.
  };

  SimulatedNetwork(NetworkSpec spec, uint64_t seed);
  SimulatedNetwork(const SimulatedNetwork&) = delete;
  SimulatedNetwork& operator=(const SimulatedNetwork&) = delete;

  // Machines last as long as the network.
  Machine& server() { return machines_.front(); }
  Machine& AddClient();

  Time now() const { return now_; }
  // Never goes back.
  void AdvanceTo(Time time);

 private:
  void Carry(Machine& from, Machine& to, std::string_view bytes);

  NetworkSpec spec_;
  uint64_t seed_;
  Time now_{};
  std::deque<Machine> machines_;  // By PeerId.
};

}  // namespace afield
