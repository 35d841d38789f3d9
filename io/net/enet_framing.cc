#include "io/net/enet_framing.h"

#include <enet/enet.h>

#include <cstddef>

#include "io/net/wire_bytes.h"

namespace afield {
namespace {

// Without its data. Zero for a command that is never sent.
size_t EnetCommandBytes(int command) {
  switch (command) {
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE:
      return sizeof(ENetProtocolAcknowledge);
    case ENET_PROTOCOL_COMMAND_CONNECT:
      return sizeof(ENetProtocolConnect);
    case ENET_PROTOCOL_COMMAND_VERIFY_CONNECT:
      return sizeof(ENetProtocolVerifyConnect);
    case ENET_PROTOCOL_COMMAND_DISCONNECT:
      return sizeof(ENetProtocolDisconnect);
    case ENET_PROTOCOL_COMMAND_PING:
      return sizeof(ENetProtocolPing);
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
      return sizeof(ENetProtocolSendUnsequenced);
    case ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT:
      return sizeof(ENetProtocolBandwidthLimit);
    case ENET_PROTOCOL_COMMAND_THROTTLE_CONFIGURE:
      return sizeof(ENetProtocolThrottleConfigure);
    default:
      return 0;
  }
}

size_t EnetShortAt(std::string_view datagram, size_t at) {
  return size_t{WireBytes(datagram)[at]} << 8 | WireBytes(datagram)[at + 1];
}

}  // namespace

bool IsPlainEnetDatagram(std::string_view datagram) {
  if (datagram.size() < sizeof(ENetProtocolHeader)) return false;
  const size_t flags = EnetShortAt(datagram, 0);
  if ((flags & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) != 0) return false;
  const bool timed = (flags & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0;
  size_t at = timed ? sizeof(ENetProtocolHeader) : offsetof(ENetProtocolHeader, sentTime);
  for (int i = 0; i < ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS && at < datagram.size(); ++i) {
    const int command = WireBytes(datagram)[at] & ENET_PROTOCOL_COMMAND_MASK;
    const size_t bytes = EnetCommandBytes(command);
    if (bytes == 0 || bytes > datagram.size() - at) return false;
    if (command == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) {
      at += EnetShortAt(datagram, at + offsetof(ENetProtocolSendUnsequenced, dataLength));
    }
    at += bytes;
  }
  return at == datagram.size();
}

}  // namespace afield
