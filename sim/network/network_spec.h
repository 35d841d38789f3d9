// What a simulated network does to datagrams, and the text that asks for it:
//
//   [playerN:]KIND[=AMOUNT][@FROM..TO[/EVERY]], ...
//   rtt=150ms,jitter=30ms,loss=5%,player2:partition@10..12
//
// docs/scenarios.md describes each kind.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "sim/sensors/fault.h"

namespace afield {

// Of the link between one client and the server. Each direction suffers them separately.
struct LinkConditions {
  double round_trip_s = 0;
  double jitter_s = 0;  // A datagram is up to this much early or late.
  // These are chances, for each datagram.
  double loss = 0;
  double reorder = 0;
  double duplicate = 0;
  double partition = 0;  // Only ever 0 or 1.

  bool operator==(const LinkConditions&) const = default;
};

class NetworkSpec {
 public:
  // The spec "random" stands for conditions that `seed` picks, and "perfect" for none. An error
  // quotes the bad part and says what would be valid.
  static absl::StatusOr<NetworkSpec> Parse(std::string_view spec, uint64_t seed);

  // Of the parts that apply to that player at that time, the last of each kind holds. Player 0 is
  // any other client.
  LinkConditions At(int player, Time time) const;
  // The highest that a part singles out, or 0.
  int last_player() const;
  // When the last part that was asked for by name begins.
  Time latest_start() const { return latest_start_; }

 private:
  struct Part {
    double LinkConditions::*condition = nullptr;
    double amount = 0;
    std::optional<int> player{};
    FaultWindow window{};
  };

  static absl::StatusOr<Part> ReadPart(std::string_view text);

  std::vector<Part> parts_;
  Time latest_start_{};
};

}  // namespace afield
