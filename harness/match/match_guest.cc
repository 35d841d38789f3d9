#include "harness/match/match_guest.h"

#include <algorithm>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/tracking/rig.h"
#include "harness/checks/findings.h"
#include "harness/match/evidence.h"
#include "io/base/text_encoding.h"
#include "io/net/player_seat.h"

namespace afield {
namespace {

// So that a guest which is catching up goes on answering the server.
constexpr int kMaxTicksPerUpdate = 240;
// A measurement from further back is a source's backlog, and would mislead.
constexpr Duration kStalestSample = Seconds(1);

absl::Status AnotherRevision(const TraceHeader& header, std::string_view here) {
  return absl::FailedPreconditionError(Cat("the server plays revision ", header.revision.ToString(),
                                           " of \"", header.setup.game, "\" (",
                                           Printable(header.writer), "), and this program ", here,
                                           ". Run the same build on both machines."));
}

}  // namespace

MatchGuest::MatchGuest(const GameCatalog& games, Transport& transport, Clock& clock,
                       MatchGuestOptions options)
    : games_(games), options_(std::move(options)), client_(transport, clock, options_.client) {}

absl::Status MatchGuest::Update(const std::vector<Sink*>& sinks, std::optional<Tick> up_to) {
  own_samples_.clear();
  if (ended_ || !failure_.ok()) return failure_;
  failure_ = Follow(sinks, up_to);
  if (ended_ || !failure_.ok()) client_.Leave(std::string(failure_.message()));
  return failure_;
}

absl::Status MatchGuest::Follow(const std::vector<Sink*>& sinks, std::optional<Tick> up_to) {
  AFIELD_RETURN_IF_ERROR(client_.Update());
  if (client_.header() == nullptr) return absl::OkStatus();
  if (simulation_ == nullptr) AFIELD_RETURN_IF_ERROR(Begin(*client_.header()));
  for (const ServerEvidence& evidence : client_.TakeEvidence()) {
    if (written_up_.erase(evidence.tick) == 0) continue;
    SaveEvidence(options_.evidence_folder, evidence.tick, "server", evidence.text,
                 options_.client.tell);
  }
  // As in any run, sources see the world from before the time that they report on.
  if (ready_ && player() != 0) AFIELD_RETURN_IF_ERROR(PollSources());
  AFIELD_ASSIGN_OR_RETURN(const bool caught_up, StepDue(sinks, up_to));
  ready_ = ready_ || ended_ || (caught_up && client_.up_to_date() && simulation_->ticks() > 0);
  return absl::OkStatus();
}

absl::Status MatchGuest::Begin(const TraceHeader& header) {
  AFIELD_ASSIGN_OR_RETURN(game_, games_.Find(header.setup.game, "the server"));
  if (game_->revision != header.revision.game) {
    return AnotherRevision(header, Cat("has revision ", game_->revision, " of the game"));
  }
  absl::StatusOr<std::unique_ptr<Simulation>> simulation = Simulation::Create(*game_, header.setup);
  if (!simulation.ok()) {
    return AnotherRevision(header,
                           Cat("cannot read its level (", simulation.status().message(), ")"));
  }
  if ((*simulation)->revision() != header.revision ||
      (*simulation)->world().level().rate != header.rate) {
    return AnotherRevision(header, Cat("revision ", (*simulation)->revision().ToString()));
  }
  // The core could tell nobody of a mistake in a joiner's rig.
  const ValueReader rig(options_.rig, options_.rig_origin);
  ReadRig(rig, (*simulation)->vocabulary());
  AFIELD_RETURN_IF_ERROR(rig.Finish());
  if (options_.rig.is_null()) options_.rig["afield_rig"] = 1;
  simulation_ = *std::move(simulation);
  return absl::OkStatus();
}

// True if none is left that has come and is due.
absl::StatusOr<bool> MatchGuest::StepDue(const std::vector<Sink*>& sinks,
                                         std::optional<Tick> up_to) {
  if (const std::optional<Checkpoint> checkpoint = client_.TakeCheckpoint()) {
    AFIELD_RETURN_IF_ERROR(simulation_->Restore(*checkpoint));
    if (ticks_told_ == 0) counts_.first_tick = simulation_->ticks();
    if (std::exchange(diverged_, false)) ++counts_.resyncs;
  }
  const Tick due = up_to.value_or(client_.header()->rate.TickAt(now()));
  for (int i = 0; i < kMaxTicksPerUpdate; ++i) {
    const SteppedTick* tick = client_.NextTick();
    if (ended_ || tick == nullptr || tick->tick >= due) return true;
    AFIELD_RETURN_IF_ERROR(Step(*tick, sinks));
    client_.PopTick();
  }
  return false;
}

absl::Status MatchGuest::Step(const SteppedTick& tick, const std::vector<Sink*>& sinks) {
  const bool news = tick.tick >= ticks_told_;
  for (Sink* sink : sinks) {
    if (news) AFIELD_RETURN_IF_ERROR(sink->OnInputs(tick.tick, tick.samples));
  }
  simulation_->Step(tick.samples);
  if (!diverged_) Compare(tick);
  ended_ = tick.ends_match();
  if (!news) return absl::OkStatus();
  ticks_told_ = tick.tick + 1;
  for (Sink* sink : sinks) AFIELD_RETURN_IF_ERROR(sink->OnTick(*simulation_));
  return absl::OkStatus();
}

// After a mismatch the guest plays on in its own world, unverified, until a checkpoint comes.
void MatchGuest::Compare(const SteppedTick& tick) {
  if (simulation_->hash() == tick.hash) {
    if (tick.tick >= ticks_verified_) ++counts_.verified_ticks;
    ticks_verified_ = std::max(ticks_verified_, tick.tick + 1);
    return;
  }
  diverged_ = true;
  // If the checkpoint before led to the same mistake, only a later one can help.
  const bool again = last_mismatch_ && tick.tick <= *last_mismatch_;
  last_mismatch_ = tick.tick;
  client_.ReportMismatch(tick.tick, simulation_->hash(), again);
  if (again) return;
  if (const Warn& tell = options_.client.tell) {
    tell(Cat("the hash of ", DescribeTick(tick.tick, client_.header()->rate), " is ",
             DescribeHash(simulation_->hash()), " here, and ", DescribeHash(tick.hash),
             " at the server. Restoring from a checkpoint."));
  }
  if (++counts_.mismatches > kMaxEvidenceFiles || options_.evidence_folder.empty()) return;
  written_up_.insert(tick.tick);
  SaveEvidence(options_.evidence_folder, tick.tick, "client",
               DescribeEvidence(*simulation_, tick.samples), options_.client.tell);
}

void MatchGuest::Add(std::unique_ptr<Source> source) { inputs_.push_back({std::move(source)}); }

absl::Status MatchGuest::PollSources() {
  // A bot must not see time go back while a resync catches up.
  if (simulation_->ticks() < ticks_told_) return absl::OkStatus();
  for (Input& input : inputs_) {
    polled_.clear();
    AFIELD_RETURN_IF_ERROR(input.source->Poll(now(), *simulation_, polled_));
    for (Sample& sample : polled_) AFIELD_RETURN_IF_ERROR(Adopt(input, std::move(sample)));
  }
  client_.Send(own_samples_);
  return absl::OkStatus();
}

absl::Status MatchGuest::Adopt(Input& input, Sample sample) {
  if (std::holds_alternative<EndOfRun>(sample.payload)) return absl::OkStatus();
  if (auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
    declaration->role.player = player();
    declaration->rig = options_.rig;
    input.streams[sample.stream] = stream_count_++;
  }
  const auto stream = input.streams.find(sample.stream);
  if (stream == input.streams.end()) {
    return BadInput("A source used its stream ", sample.stream,
                    " without declaring it. Emit a StreamDeclaration first.");
  }
  sample.stream = stream->second;
  sample.arrival = std::min(sample.arrival, now());
  if (auto* edge = std::get_if<ButtonEdge>(&sample.payload)) {
    if (!edge->seen) edge->seen = shown_.value_or(simulation_->world().now());
    if (!options_.compensate_lag) edge->seen.reset();
  } else if (IsMeasurement(sample.payload) && now() - sample.arrival > kStalestSample) {
    return absl::OkStatus();
  }
  own_samples_.push_back(std::move(sample));
  return absl::OkStatus();
}

}  // namespace afield
