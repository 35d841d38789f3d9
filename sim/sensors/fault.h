// Things that go wrong between a sensor and the game, and the text that asks for them:
//
//   [ROLE:]KIND[=SIZE|CHANCE|SIZE/CHANCE][@FROM..TO[/EVERY]], ...
//   loss=5%,player2/gun:delay=80ms,head:leap=20m@30..35,freeze@10..12/60
//
// docs/scenarios.md describes each kind.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/role.h"
#include "afield/time.h"

namespace afield {

enum class FaultKind : uint8_t {
  kLoss,
  kDelay,
  kDuplicate,
  kReorder,
  kClockStep,
  kClockDrift,
  kFreeze,
  kLeap,
  kNan,
  kMagnet,
};

// Times of the run, from `from` up to but not including `to`.
struct FaultWindow {
  Time from{};
  std::optional<Time> to{};
  std::optional<Duration> every{};  // Comes again at this period. Only with `to`.

  bool Contains(Time time) const;
  // How long it has been open in all, up to `time`.
  Duration OpenFor(Time time) const;
};

struct Fault {
  FaultKind kind = FaultKind::kLoss;
  std::optional<Role> role{};  // As the stream declares it. Missing for every role.
  double size = 0;             // In seconds, metres, radians or seconds per second.
  double chance = 1;           // That a sample within the window is hit.
  FaultWindow window{};
  std::string text{};  // A spec for this fault alone.
  // Set once a reading comes that it could spoil, by any copy of the fault. Null if it was picked
  // at random, and so need not suit the run.
  std::shared_ptr<bool> applied = std::make_shared<bool>(false);
  // A search changes a run's faults as it goes. Each is in force for a part of the run, whatever
  // its window, and can have dice of its own.
  Time begins{};
  std::optional<Time> ends{};
  uint64_t dice = 0;

  // As for its window, within that part.
  bool IsOpen(Time time) const;
  Duration OpenFor(Time time) const;
};

// The spec "random" stands for a few faults that `seed` picks; "" and "none" for none. An error
// quotes the bad part and says what would be valid.
absl::StatusOr<std::vector<Fault>> ParseFaults(std::string_view spec, uint64_t seed);

// After a run: an error if a fault that was asked for by name had nothing to spoil.
absl::Status CheckFaultsApplied(const std::vector<Fault>& faults, std::span<const Role> roles,
                                Time end);

// A spec for the same faults, with "random" written out.
std::string FaultSpecOf(const std::vector<Fault>& faults);

}  // namespace afield
