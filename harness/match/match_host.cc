#include "harness/match/match_host.h"

#include <bitset>
#include <map>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/findings.h"
#include "harness/match/evidence.h"
#include "io/host/recorder.h"

namespace afield {
namespace {

class JoinerSource final : public Source {
 public:
  explicit JoinerSource(MatchServer& server) : server_(server) {}

  // A shot is aimed by the poses that its player had been shown. So what they measured after a
  // press, and came in the same burst, waits for the next tick. Nothing waits twice.
  absl::Status Poll(Time until, const Simulation& /*seen*/, std::vector<Sample>& samples) override {
    server_.Update();
    taken_.clear();
    taken_.swap(held_);
    const size_t overdue = taken_.size();
    server_.TakeSamples(until, taken_);
    std::bitset<kMaxPlayers + 1> pressed;
    std::bitset<kMaxPlayers + 1> waits;
    for (size_t i = 0; i < taken_.size(); ++i) {
      Sample& sample = taken_[i];
      if (const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
        players_[sample.stream] = static_cast<size_t>(declaration->role.player);
      }
      const size_t player = players_[sample.stream];
      const auto* edge = std::get_if<ButtonEdge>(&sample.payload);
      if (i >= overdue && pressed[player] && edge == nullptr) waits[player] = true;
      if (edge != nullptr && edge->pressed) pressed[player] = true;
      (waits[player] ? held_ : samples).push_back(std::move(sample));
    }
    return absl::OkStatus();
  }
  bool has_more() const override { return false; }

 private:
  MatchServer& server_;
  std::map<StreamId, size_t> players_;  // By this source's own numbers, which are not the run's.
  std::vector<Sample> taken_;
  std::vector<Sample> held_;
};

// It leaves out the command line, which is the operator's own business.
TraceHeader HeaderForClients(const Run& run) {
  return {.setup = run.setup(),
          .rate = run.rate(),
          .revision = run.simulation().revision(),
          .writer = Cat("afield ", Version())};
}

}  // namespace

// The match has moved on by the time a mismatch is reported. So its tick is stepped again from the
// checkpoint before, a little in each tick of the match.
class MatchHost::Inquiry {
 public:
  Inquiry(const MismatchReport& report, MatchExcerpt excerpt)
      : report_(report), excerpt_(std::move(excerpt)) {}

  const MismatchReport& report() const { return report_; }

  // The evidence, once it is ready.
  absl::StatusOr<std::optional<std::string>> Advance(const GameDefinition& game,
                                                     const RunSetup& setup) {
    constexpr int kTicksAtOnce = 16;
    if (simulation_ == nullptr) {
      AFIELD_ASSIGN_OR_RETURN(simulation_, Simulation::Create(game, setup));
      if (excerpt_.checkpoint) AFIELD_RETURN_IF_ERROR(simulation_->Restore(*excerpt_.checkpoint));
    }
    for (int i = 0; i < kTicksAtOnce && stepped_ < excerpt_.ticks.size(); ++i) {
      simulation_->Step(excerpt_.ticks[stepped_++].samples);
    }
    if (stepped_ < excerpt_.ticks.size()) return std::optional<std::string>();
    const SteppedTick& last = excerpt_.ticks.back();
    std::string text = DescribeEvidence(*simulation_, last.samples);
    if (simulation_->hash() != last.hash) {
      text +=
          Cat("The server did not repeat itself: in the match, its hash was ",
              DescribeHash(last.hash), ". Some state is not listed in Visit, or is not pure.\n");
    }
    return std::optional(std::move(text));
  }

 private:
  MismatchReport report_;
  MatchExcerpt excerpt_;
  std::unique_ptr<Simulation> simulation_;
  size_t stepped_ = 0;
};

MatchHost::MatchHost(Run& run, const GameDefinition& game, Transport& transport, Clock& clock,
                     MatchHostOptions options)
    : run_(run),
      game_(game),
      options_(std::move(options)),
      server_(HeaderForClients(run), transport, clock, options_.server) {
  run.Add(std::make_unique<JoinerSource>(server_));
}

MatchHost::~MatchHost() = default;

absl::Status MatchHost::OnInputs(Tick tick, std::span<const Sample> samples) {
  tick_.tick = tick;
  tick_.samples.assign(samples.begin(), samples.end());
  return absl::OkStatus();
}

absl::Status MatchHost::OnTick(const Simulation& simulation) {
  tick_.hash = simulation.hash();
  server_.Publish(tick_,
                  simulation.at_checkpoint() ? std::optional(*simulation.Save()) : std::nullopt);
  for (const MismatchReport& report : server_.TakeMismatches()) Open(report);
  if (!inquiries_.empty()) Inquire();
  while (tick_.ends_match() && !inquiries_.empty()) Inquire();
  return absl::OkStatus();
}

void MatchHost::Open(const MismatchReport& report) {
  const int player = report.member.player;
  if (const Warn& tell = options_.server.tell) {
    tell(Cat(player == 0 ? "a spectator" : Cat("player", player), " has another hash, ",
             DescribeHash(report.hash), ", at ", DescribeTick(report.tick, run_.rate()),
             ", and is restored from a checkpoint."));
  }
  if (inquiries_opened_ == kMaxEvidenceFiles) return;
  if (std::optional<MatchExcerpt> excerpt = server_.ExcerptTo(report.tick)) {
    inquiries_.push_back(std::make_unique<Inquiry>(report, *std::move(excerpt)));
    ++inquiries_opened_;
  }
}

void MatchHost::Inquire() {
  Inquiry& inquiry = *inquiries_.front();
  const absl::StatusOr<std::optional<std::string>> evidence = inquiry.Advance(game_, run_.setup());
  if (evidence.ok() && !evidence->has_value()) return;
  const std::string text = evidence.ok() ? **evidence : Cat(evidence.status().message(), "\n");
  const MismatchReport& report = inquiry.report();
  SaveEvidence(options_.evidence_folder, report.tick, "server", text, options_.server.tell);
  server_.SendEvidence(report.member.id, report.tick, text);
  inquiries_.pop_front();
}

}  // namespace afield
