#include "io/net/player_seat.h"

#include <sodium.h>

#include <algorithm>
#include <array>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/json.h"

namespace afield {
namespace {

// Each acts only on its sender. Any other command is the operator's.
constexpr std::array<std::string_view, 5> kPlayerCommands = {"attend", "bookmark", "recalibrate",
                                                             "recentre", "say"};
// Rigs stay in the state for good, so a player's declarations and recalibrations share this.
constexpr size_t kMaxRigBytesPerPlayer = 1 << 20;
// So that a seat is not lost to a tunnel or a restart.
constexpr Duration kSeatKeptAfterCutOff = Seconds(120);
// The streams and rigs of all who have had a seat stay in the state too.
constexpr size_t kMaxEarlierStreams = 2048;
// A sample counts against a rate once, and once more for each this many bytes that it holds.
constexpr double kBytesPerToken = 128;

size_t VariableBytes(const Payload& payload) {
  if (const auto* declaration = std::get_if<StreamDeclaration>(&payload)) {
    return declaration->name.size() + declaration->role.part.size() +
           ToJson(declaration->rig).size();
  }
  if (const auto* command = std::get_if<Command>(&payload)) {
    return command->name.size() + ToJson(command->arguments).size();
  }
  if (const auto* axes = std::get_if<AxesSample>(&payload)) {
    return axes->values.size() * sizeof(double);
  }
  if (const auto* sighting = std::get_if<MarkerSighting>(&payload)) return sighting->marker.size();
  if (const auto* link = std::get_if<LinkStatus>(&payload)) return link->detail.size();
  if (const auto* data = std::get_if<GameData>(&payload)) return data->bytes.size();
  return 0;
}

}  // namespace

bool IsMeasurement(const Payload& payload) {
  return std::holds_alternative<PoseSample>(payload) || std::holds_alternative<GnssFix>(payload) ||
         std::holds_alternative<OrientationSample>(payload) ||
         std::holds_alternative<ImuSample>(payload) ||
         std::holds_alternative<AxesSample>(payload) ||
         std::holds_alternative<MarkerSighting>(payload);
}

absl::Status CheckPlayerMaySend(const Payload& payload) {
  if (std::holds_alternative<EndOfRun>(payload)) return BadInput("only the server ends a match");
  if (std::holds_alternative<ScanPatch>(payload)) {
    return BadInput("only the server may scan the room");
  }
  const auto* command = std::get_if<Command>(&payload);
  if (command != nullptr && std::find(kPlayerCommands.begin(), kPlayerCommands.end(),
                                      command->name) == kPlayerCommands.end()) {
    return BadInput("only the server's operator may give the command \"",
                    command->name.substr(0, 40), "\"");
  }
  if (const size_t bytes = VariableBytes(payload); bytes > kMaxPlayerSampleBytes) {
    return BadInput("a sample of ", bytes, " bytes is over the limit of ", kMaxPlayerSampleBytes);
  }
  return absl::OkStatus();
}

bool PlayerSeat::BelongsTo(const Secret& ticket) const {
  return crypto_verify_32(ticket.data(), ticket_.data()) == 0;
}

std::optional<Time> PlayerSeat::free_from() const {
  if (earlier_streams_ > kMaxEarlierStreams || earlier_rig_bytes_ > kMaxRigBytesPerPlayer) {
    return std::nullopt;
  }
  return reserved_ ? vacated_ + kSeatKeptAfterCutOff : vacated_;
}

PlayerSeat PlayerSeat::HandedTo(const Secret& ticket) const {
  PlayerSeat seat(player_, ticket);
  seat.earlier_streams_ = earlier_streams_ + streams_.size();
  seat.earlier_rig_bytes_ = earlier_rig_bytes_ + rig_bytes_;
  return seat;
}

absl::Status PlayerSeat::Take(SamplesMessage message, Time now, JoinerSamples& out) {
  // One shift for all of a player's streams keeps a press beside the poses that it was aimed by.
  const Duration shift =
      clock_.Place({.arrival = now, .device_time = message.sent}, now) - message.sent;
  for (Sample& sample : message.samples) {
    AFIELD_RETURN_IF_ERROR(CheckPlayerMaySend(sample.payload));
    AFIELD_ASSIGN_OR_RETURN(const bool afforded, Afford(sample.payload, now));
    if (auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
      AFIELD_RETURN_IF_ERROR(Declare(sample.stream, std::move(*declaration), now, out));
      continue;
    }
    const auto place = places_.find(sample.stream);
    if (place == places_.end()) return BadInput("stream ", sample.stream, " was never declared");
    if (!afforded) {
      ++out.shed;
      continue;
    }
    const SeatStream& stream = streams_[place->second];
    sample.stream = stream.id;
    sample.arrival = now;
    if (sample.device_time && stream.declaration.clock == DeviceClock::kSynchronised) {
      sample.device_time = *sample.device_time + shift;
    }
    out.samples.push_back(std::move(sample));
  }
  return absl::OkStatus();
}

// False for one that is to be shed. What cannot be shed is an error.
absl::StatusOr<bool> PlayerSeat::Afford(const Payload& payload, Time now) {
  const size_t bytes = VariableBytes(payload);
  const double tokens = 1 + static_cast<double>(bytes) / kBytesPerToken;
  if (IsMeasurement(payload)) return measurements_.Take(now, tokens);
  const auto* command = std::get_if<Command>(&payload);
  if (command != nullptr && !commands_.Take(now)) return false;
  // Each stream has a copy of the rig, and each copy is patched.
  if (command != nullptr && command->name == "recalibrate") rig_bytes_ += bytes * streams_.size();
  if (command != nullptr && rig_bytes_ > kMaxRigBytesPerPlayer) {
    return BadInput("one player's rigs are limited to ", kMaxRigBytesPerPlayer, " bytes in all");
  }
  if (!all_else_.Take(now, tokens)) return BadInput("presses and other data came far too fast");
  return true;
}

absl::Status PlayerSeat::Declare(StreamId theirs, StreamDeclaration declaration, Time now,
                                 JoinerSamples& out) {
  if (declaration.role.player != player_) {
    return BadInput("player", player_, " may not speak for player", declaration.role.player);
  }
  if (places_.contains(theirs)) return BadInput("stream ", theirs, " was declared twice");
  // A stream with no rig of its own would be under the run's, which can name any player and which
  // its recalibrations would reach.
  if (declaration.rig.is_null()) declaration.rig["afield_rig"] = 1;

  for (size_t place = 0; place < streams_.size(); ++place) {
    SeatStream& stream = streams_[place];
    if (stream.connected || stream.declaration != declaration) continue;
    stream.connected = true;
    places_[theirs] = place;
    out.samples.push_back({stream.id, now, {}, LinkStatus{true, "back in the match"}});
    return absl::OkStatus();
  }
  rig_bytes_ += VariableBytes(declaration);
  if (streams_.size() == kMaxStreamsPerPlayer || rig_bytes_ > kMaxRigBytesPerPlayer) {
    return BadInput("one player is limited to ", kMaxStreamsPerPlayer, " streams, and to ",
                    kMaxRigBytesPerPlayer, " bytes of rigs");
  }
  places_[theirs] = streams_.size();
  streams_.push_back({declaration, out.stream_count, true});
  out.samples.push_back({out.stream_count++, now, {}, std::move(declaration)});
  return absl::OkStatus();
}

void PlayerSeat::Vacate(Time now, bool cut_off, JoinerSamples& out) {
  reserved_ = cut_off;
  vacated_ = now;
  for (SeatStream& stream : streams_) {
    if (!stream.connected) continue;
    stream.connected = false;
    out.samples.push_back({stream.id, now, {}, LinkStatus{false, std::string(kLeftTheMatch)}});
  }
  places_.clear();
  clock_ = StreamClock(DeviceClock::kFree);
}

}  // namespace afield
