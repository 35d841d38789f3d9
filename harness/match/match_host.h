#pragma once

#include <deque>
#include <memory>
#include <string>

#include "io/host/run.h"
#include "io/net/match_server.h"

namespace afield {

struct MatchHostOptions {
  MatchServerOptions server{};
  std::string evidence_folder{};  // Where mismatches are written up. If empty, they are not saved.
};

// Opens a run to clients. The run is played as any other, with this among its sinks:
//
//   MatchHost host(run, game, transport, clock, {});
//   run.PlayTo(run.rate().TickAt(clock.Now()), {&recorder, &host});
class MatchHost final : public Sink {
 public:
  // Adds the players who join as a source, which never has more: give the run a length. The run
  // must be at tick 0, and `clock` reads its time. All four must outlive the host, and the run must
  // not be played without it.
  MatchHost(Run& run, const GameDefinition& game, Transport& transport, Clock& clock,
            MatchHostOptions options);
  ~MatchHost() override;

  absl::Status OnInputs(Tick tick, std::span<const Sample> samples) override;
  absl::Status OnTick(const Simulation& simulation) override;

  // Playing updates it. Once the run has ended, update it until all is delivered.
  MatchServer& server() { return server_; }

 private:
  class Inquiry;
  void Open(const MismatchReport& report);
  void Inquire();

  const Run& run_;
  const GameDefinition& game_;
  MatchHostOptions options_;
  MatchServer server_;
  SteppedTick tick_;
  std::deque<std::unique_ptr<Inquiry>> inquiries_;
  int inquiries_opened_ = 0;
};

}  // namespace afield
