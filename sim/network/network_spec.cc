#include "sim/network/network_spec.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "afield/random.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "sim/sensors/spec_parts.h"

namespace afield {
namespace {

constexpr size_t kMostNetworkParts = 256;

struct ConditionForm {
  std::string_view name;
  double LinkConditions::*condition;
  std::span<const FaultUnit> units{};  // None takes no amount.
  double most = 1;
  std::string_view valid{};
};

constexpr std::string_view kValidChance = "a chance from 0% to 100%, such as 5%";
constexpr std::array<ConditionForm, 6> kConditionForms{{
    {"rtt", &LinkConditions::round_trip_s, kDurationUnits, 4, "0ms to 4s, such as 150ms"},
    {"jitter", &LinkConditions::jitter_s, kDurationUnits, 2, "0ms to 2s, such as 30ms"},
    {"loss", &LinkConditions::loss, kChanceUnits, 1, kValidChance},
    {"reorder", &LinkConditions::reorder, kChanceUnits, 1, kValidChance},
    {"duplicate", &LinkConditions::duplicate, kChanceUnits, 1, kValidChance},
    {"partition", &LinkConditions::partition},
}};

absl::StatusOr<ConditionForm> FindCondition(std::string_view name) {
  std::string known;
  for (const ConditionForm& form : kConditionForms) {
    if (form.name == name) return form;
    known += Cat(form.name, ", ");
  }
  return BadInput("there is no condition \"", name, "\". Use one of ", known,
                  "or the word random or perfect.");
}

absl::StatusOr<int> ReadLinkPlayer(std::string_view text) {
  for (int player = 1; player <= kMaxPlayers; ++player) {
    if (text == Cat("player", player)) return player;
  }
  return BadInput("a colon follows a player, from player1 to player", kMaxPlayers,
                  ". An amount follows \"=\", as in rtt=150ms.");
}

// From a good wireless network to a poor mobile one. Some partitions outlast a connection.
std::string RandomNetworkSpec(uint64_t seed) {
  Random random(seed, "network conditions");
  const int64_t round_trip_ms = random.Integer(2, 300);
  std::string spec = Cat("rtt=", round_trip_ms, "ms");
  spec += Cat(",jitter=", random.Integer(0, round_trip_ms / 3), "ms");
  for (const std::string_view kind : {"loss", "reorder", "duplicate"}) {
    if (random.Chance(0.6)) spec += Cat(",", kind, "=", random.Integer(1, 10), "%");
  }
  if (random.Chance(0.5)) {
    const int64_t from_ms = random.Integer(0, 15'000);
    const int64_t to_ms = from_ms + random.Integer(100, 8000);
    spec += random.Chance(0.5) ? ",player1:" : ",";
    spec += Cat("partition@", from_ms, "ms..", to_ms, "ms");
  }
  return spec;
}

}  // namespace

absl::StatusOr<NetworkSpec::Part> NetworkSpec::ReadPart(std::string_view text) {
  Part part;
  if (const std::optional<std::string_view> rest = CutAt(":", text)) {
    AFIELD_ASSIGN_OR_RETURN(part.player, ReadLinkPlayer(text));
    text = *rest;
  }
  if (const std::optional<std::string_view> window = CutAt("@", text)) {
    AFIELD_ASSIGN_OR_RETURN(part.window, ReadWindow(*window));
  }
  const std::optional<std::string_view> amount = CutAt("=", text);
  AFIELD_ASSIGN_OR_RETURN(const ConditionForm form, FindCondition(text));
  part.condition = form.condition;
  if (form.units.empty()) {
    if (amount || !part.window.to) {
      return BadInput("a partition takes only a window that ends, as in partition@10..12.");
    }
    part.amount = 1;
    return part;
  }
  const std::optional<double> value = ReadQuantity(amount.value_or(""), form.units, {0, form.most});
  if (!value) return BadInput("after ", form.name, "=, give ", form.valid, ".");
  part.amount = *value;
  return part;
}

absl::StatusOr<NetworkSpec> NetworkSpec::Parse(std::string_view spec, uint64_t seed) {
  NetworkSpec parsed;
  for (std::optional<std::string_view> rest = spec; rest;) {
    std::string_view text = WithoutSpaces(*rest);
    rest = CutAt(",", text);
    const std::string words = absl::AsciiStrToLower(ForAbseil(text));
    if (words == "random") {
      AFIELD_ASSIGN_OR_RETURN(const NetworkSpec picked, Parse(RandomNetworkSpec(seed), seed));
      parsed.parts_.insert(parsed.parts_.end(), picked.parts_.begin(), picked.parts_.end());
    } else if (!words.empty() && words != "perfect") {
      const absl::StatusOr<Part> part = ReadPart(words);
      if (!part.ok()) return BadInput("network \"", text, "\": ", part.status().message());
      parsed.parts_.push_back(*part);
      parsed.latest_start_ = std::max(parsed.latest_start_, part->window.from);
    }
    if (parsed.parts_.size() > kMostNetworkParts) {
      return BadInput("network: there are over ", kMostNetworkParts,
                      " parts. Repeat one with a window such as @10..12/60.");
    }
  }
  return parsed;
}

LinkConditions NetworkSpec::At(int player, Time time) const {
  LinkConditions conditions;
  for (const Part& part : parts_) {
    if (part.player.value_or(player) == player && part.window.Contains(time)) {
      conditions.*part.condition = part.amount;
    }
  }
  return conditions;
}

int NetworkSpec::last_player() const {
  int last = 0;
  for (const Part& part : parts_) last = std::max(last, part.player.value_or(0));
  return last;
}

}  // namespace afield
