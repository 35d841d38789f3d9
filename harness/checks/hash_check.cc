#include "harness/checks/hash_check.h"

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/world/digest.h"
#include "harness/checks/differences.h"
#include "harness/run/shadow.h"

namespace afield {
namespace {

constexpr Sides kRecordedAndNow{"recorded", "now"};

bool Matches(Checkpoint recorded, const Checkpoint& now) {
  FillInGeometry(now.geometry, recorded.geometry);
  return recorded == now;
}

std::string DescribeMismatch(HashTag recorded, uint64_t now) {
  if (recorded.bits == 64) {
    return Cat("its hash was ", DescribeHash(recorded.value), " and is now ", DescribeHash(now));
  }
  const size_t digits = static_cast<size_t>(recorded.bits) / 4;
  return Cat("its hash ended in ", DescribeHash(recorded.value).substr(16 - digits), " and is now ",
             DescribeHash(now));
}

}  // namespace

absl::Status HashCheck::OnTick(const Simulation& simulation) {
  if (first_divergent_tick_ && !unexplained_) return absl::OkStatus();
  if (!recorded_.MoveTo(simulation.ticks() - 1)) return absl::OkStatus();
  const Checkpoint* checkpoint = simulation.at_checkpoint() ? recorded_.checkpoint() : nullptr;
  if (!first_divergent_tick_) {
    if (recorded_.hash() != simulation.hash()) {
      Diverge(simulation, DescribeMismatch(recorded_.hash(), simulation.hash()));
    } else if (!SameBits(recorded_.events(), simulation.events())) {
      Diverge(simulation, "its hash agrees, but the trace holds other events");
    } else if (checkpoint != nullptr && !Matches(*checkpoint, *simulation.Save())) {
      Diverge(simulation, "its hash agrees, but the trace holds another checkpoint");
    } else {
      unproven_.push_back(0);
      Credit(recorded_.hash().bits);
    }
  }
  if (unexplained_ && checkpoint != nullptr) NameFields(simulation, *checkpoint);
  return absl::OkStatus();
}

absl::Status HashCheck::Finish(const Simulation& /*simulation*/) {
  if (unexplained_) {
    findings_.failures[*unexplained_].message += "\nNo later checkpoint shows which fields differ.";
  }
  return absl::OkStatus();
}

absl::Status HashCheck::Confirm(Run& run) {
  const Simulation& simulation = run.simulation();
  while (!first_divergent_tick_ && !unproven_.empty() && !run.ended() &&
         recorded_.MoveTo(simulation.ticks())) {
    AFIELD_RETURN_IF_ERROR(run.PlayTo(simulation.ticks() + 1, {}));
    if (recorded_.hash() != simulation.hash()) break;
    Credit(recorded_.hash().bits);
  }
  return absl::OkStatus();
}

void HashCheck::Credit(int bits) {
  constexpr int kSureBits = 32;
  for (int& so_far : unproven_) so_far += bits;
  for (; !unproven_.empty() && unproven_.front() >= kSureBits; unproven_.pop_front()) {
    ++verified_ticks_;
  }
}

void HashCheck::Diverge(const Simulation& simulation, std::string_view cause) {
  const World& world = simulation.world();
  first_divergent_tick_ = world.tick();
  unexplained_ = findings_.failures.size();
  findings_.failures.push_back(
      {Failure::Kind::kDivergence, "hash", world.tick(),
       Cat("diverged at ", DescribeTick(world.tick(), world.level().rate), ": ", cause, ".",
           EventDifferences(world.now(), recorded_.events(), simulation.events(),
                            kRecordedAndNow))});
}

void HashCheck::NameFields(const Simulation& simulation, const Checkpoint& checkpoint) {
  std::string& message = findings_.failures[*unexplained_].message;
  unexplained_.reset();
  const absl::StatusOr<std::vector<StateField>> then =
      DescribeCheckpoint(game_, setup_, checkpoint);
  if (!then.ok()) return;
  const std::string fields = StateDifferences(*then, simulation.Describe(), kRecordedAndNow);
  message += Cat("\nAt the next checkpoint, ",
                 DescribeTick(checkpoint.tick, simulation.world().level().rate),
                 fields.empty() ? ", no field differs: the change was in a sample or an event, or "
                                  "has worn off."
                                : ", these fields differ:",
                 fields,
                 "\nIf the game was changed on purpose, raise its revision and replay with "
                 "--update. If not, look for a clock, an address or a global that it reads. "
                 "--against OLD_PROGRAM gives the fields in the very tick.");
}

}  // namespace afield
