// The contents of one datagram of a Connection, before PacketSeal encrypts them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "afield/time.h"

namespace afield {

// No more segments than this are ever on their way, counted from the oldest that has not arrived.
inline constexpr size_t kWindowSegments = 256;
// What a datagram has left for segments, once all else is at its largest. Each costs a head too.
inline constexpr size_t kSegmentRoomBytes = 1024;
inline constexpr size_t kSegmentHeadBytes = 4;

struct StreamSegment {
  uint64_t number = 0;
  std::string_view bytes{};
};

// The table Packet in schema/wire.fbs. It owns none of its bytes.
struct WirePacket {
  Time sent{};
  std::optional<Time> echo{};
  uint64_t received = 0;
  std::string_view received_beyond{};
  std::vector<StreamSegment> segments{};
  std::optional<std::string_view> side{};
  std::optional<std::string_view> farewell{};
};

// Each result lasts until the next call of the same function.
class PacketCodec {
 public:
  PacketCodec();
  PacketCodec(PacketCodec&&) noexcept;
  PacketCodec& operator=(PacketCodec&&) noexcept;
  ~PacketCodec();

  std::string_view Encode(const WirePacket& packet);
  // Null for one that is malformed.
  const WirePacket* Decode(std::string_view bytes);

 private:
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
};

}  // namespace afield
