// The messages of a connection's stream. schema/wire.fbs says what each field means.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "io/net/access_key.h"
#include "io/net/match_terms.h"
#include "io/trace/trace_records.h"

namespace afield {

// From a client.
struct JoinMessage {
  bool spectator = false;
  Secret ticket{};
  std::optional<Tick> ticks{};
};
struct SamplesMessage {
  Time sent{};
  std::vector<Sample> samples{};
};
struct MismatchMessage {
  Tick tick = 0;
  uint64_t hash = 0;
  bool skip_tick = false;
};

// From the server, which also sends each SteppedTick.
struct WelcomeMessage {
  int player = 0;
  Tick ticks = 0;
};
// Decoding leaves it packed, so that a server never unpacks anything.
struct ParcelMessage {
  enum class Kind : uint8_t { kHeader, kCheckpoint, kEvidence };
  Kind kind = Kind::kHeader;
  Tick tick = 0;
  std::string packed{};
};

// From either.
struct SideMessage {
  std::string bytes{};
};

using MatchMessage = std::variant<JoinMessage, SamplesMessage, MismatchMessage, WelcomeMessage,
                                  SteppedTick, ParcelMessage, SideMessage>;

// No parcel unpacks to more than this.
inline constexpr size_t kMaxParcelBytes = 256 << 20;

ParcelMessage PackHeader(const TraceHeader& header);
ParcelMessage PackCheckpoint(const Checkpoint& checkpoint);
ParcelMessage PackEvidence(Tick tick, std::string_view text);
// Each gives nothing for a malformed one.
std::optional<TraceHeader> UnpackHeader(const ParcelMessage& parcel);
std::optional<Checkpoint> UnpackCheckpoint(const ParcelMessage& parcel);
std::optional<std::string> UnpackParcel(const ParcelMessage& parcel);

// Every sample reads back bit for bit, as long as the sequence numbers count up by one.
class MatchCodec {
 public:
  MatchCodec();
  MatchCodec(const MatchCodec&) = delete;
  MatchCodec& operator=(const MatchCodec&) = delete;
  ~MatchCodec();

  // The bytes last until the next call.
  std::string_view Encode(const JoinMessage& message);
  std::string_view Encode(const SamplesMessage& message);
  std::string_view Encode(const MismatchMessage& message);
  std::string_view Encode(const WelcomeMessage& message);
  std::string_view Encode(const SteppedTick& message);
  std::string_view Encode(const ParcelMessage& message);
  std::string_view Encode(const SideMessage& message);

  // Verifies it first, and gives nothing for a malformed one.
  std::optional<MatchMessage> Decode(std::string_view bytes);

 private:
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
};

}  // namespace afield
