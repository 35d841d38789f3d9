#include "io/net/packet_codec.h"

#include <algorithm>

#include "io/net/wire_tables.h"

namespace afield {

struct PacketCodec::Buffers {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<wire::SegmentHead> heads;
  std::string data;
  std::vector<uint64_t> aligned;
  WirePacket decoded;
};

PacketCodec::PacketCodec() : buffers_(std::make_unique<Buffers>()) {}
PacketCodec::PacketCodec(PacketCodec&&) noexcept = default;
PacketCodec& PacketCodec::operator=(PacketCodec&&) noexcept = default;
PacketCodec::~PacketCodec() = default;

std::string_view PacketCodec::Encode(const WirePacket& packet) {
  flatbuffers::FlatBufferBuilder& builder = buffers_->builder;
  std::vector<wire::SegmentHead>& heads = buffers_->heads;
  builder.Clear();
  heads.clear();
  buffers_->data.clear();
  uint64_t first = packet.segments.empty() ? 0 : packet.segments.front().number;
  for (const StreamSegment& segment : packet.segments) first = std::min(first, segment.number);
  for (const StreamSegment& segment : packet.segments) {
    heads.emplace_back(static_cast<uint16_t>(segment.number - first),
                       static_cast<uint16_t>(segment.bytes.size()));
    buffers_->data += segment.bytes;
  }
  const auto beyond =
      packet.received_beyond.empty() ? 0 : WireField(builder, packet.received_beyond);
  const auto segments = heads.empty() ? 0 : builder.CreateVectorOfStructs(heads);
  const auto data = heads.empty() ? 0 : WireField(builder, buffers_->data);
  const auto side = packet.side ? WireField(builder, *packet.side) : 0;
  const auto farewell = packet.farewell ? builder.CreateString(*packet.farewell) : 0;
  const auto echo_ns = packet.echo ? std::optional(packet.echo->ns) : std::nullopt;
  builder.Finish(wire::CreatePacket(builder, packet.sent.ns, echo_ns, packet.received, beyond,
                                    first, segments, data, side, farewell));
  return FinishedBytes(builder);
}

const WirePacket* PacketCodec::Decode(std::string_view bytes) {
  const auto* in = VerifiedWireTable<wire::Packet>(bytes, buffers_->aligned);
  if (in == nullptr) return nullptr;
  WirePacket& out = buffers_->decoded;
  const std::optional<int64_t> echo_ns = in->echo_ns();
  out.sent = {in->sent_ns()};
  out.echo = echo_ns ? std::optional(Time{*echo_ns}) : std::nullopt;
  out.received = in->received();
  out.received_beyond = WireText(in->received_beyond());
  out.side = in->side() == nullptr ? std::nullopt : std::optional(WireText(in->side()));
  out.farewell =
      in->farewell() == nullptr ? std::nullopt : std::optional(in->farewell()->string_view());
  out.segments.clear();
  if (in->segments() == nullptr) return &out;
  std::string_view data = WireText(in->data());
  for (const wire::SegmentHead* head : *in->segments()) {
    if (head->size() == 0 || head->size() > data.size()) return nullptr;
    out.segments.push_back(
        {in->first_segment() + head->after_first(), data.substr(0, head->size())});
    data.remove_prefix(head->size());
  }
  return &out;
}

}  // namespace afield
