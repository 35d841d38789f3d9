#include "io/net/message_codec.h"

#include <zstd.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "afield/utf8.h"
#include "io/net/wire_tables.h"
#include "io/trace/codec/message_decoder.h"
#include "io/trace/codec/message_encoder.h"

namespace afield {
namespace {

static_assert(static_cast<int>(wire::ParcelKind::MAX) ==
              static_cast<int>(ParcelMessage::Kind::kEvidence));

ParcelMessage Pack(ParcelMessage::Kind kind, Tick tick, std::string_view bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1);
  packed.resize(ZSTD_isError(size) != 0 ? 0 : size);
  return {kind, tick, std::move(packed)};
}

// False for a NaN, whose bits a conversion may change.
bool IsSingle(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
}

std::optional<wire::ShortPose> Shortened(const Sample& sample, Time start) {
  const auto* pose = std::get_if<PoseSample>(&sample.payload);
  const int64_t arrival_ns = (sample.arrival - start).ns;
  if (pose == nullptr || !pose->orientation || !sample.device_time || arrival_ns < 0 ||
      arrival_ns > std::numeric_limits<uint32_t>::max() ||
      std::signbit(pose->position_sigma_m.value_or(0))) {
    return std::nullopt;
  }
  const Vec3& p = pose->position_m;
  const Quat& q = *pose->orientation;
  const std::array wide{p.x, p.y, p.z, q.x, q.y, q.z, q.w, pose->position_sigma_m.value_or(-1)};
  if (!std::all_of(wide.begin(), wide.end(), IsSingle)) return std::nullopt;
  const auto at = [&wide](size_t i) { return static_cast<float>(wide[i]); };
  return wire::ShortPose(sample.device_time->ns, static_cast<uint32_t>(arrival_ns), sample.stream,
                         at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7));
}

Sample Lengthened(const wire::ShortPose& in, Time start) {
  PoseSample pose{{in.x(), in.y(), in.z()}, Quat{in.qx(), in.qy(), in.qz(), in.qw()}};
  if (in.position_sigma_m() >= 0) pose.position_sigma_m = in.position_sigma_m();
  return {in.stream(), start + Duration{in.arrival_ns()}, Time{in.device_time_ns()}, pose};
}

}  // namespace

ParcelMessage PackHeader(const TraceHeader& header) {
  return Pack(ParcelMessage::Kind::kHeader, 0, MessageEncoder().Encode(header));
}

ParcelMessage PackCheckpoint(const Checkpoint& checkpoint) {
  return Pack(ParcelMessage::Kind::kCheckpoint, checkpoint.tick,
              MessageEncoder().Encode(checkpoint));
}

ParcelMessage PackEvidence(Tick tick, std::string_view text) {
  return Pack(ParcelMessage::Kind::kEvidence, tick, ClipUtf8(text, kMaxParcelBytes));
}

std::optional<std::string> UnpackParcel(const ParcelMessage& parcel) {
  const std::string& packed = parcel.packed;
  // The values for an error and for an unknown size are both above the limit.
  const uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > kMaxParcelBytes) return std::nullopt;
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), size, packed.data(), packed.size()) != size)
    return std::nullopt;
  return bytes;
}

std::optional<TraceHeader> UnpackHeader(const ParcelMessage& parcel) {
  const std::optional<std::string> bytes = UnpackParcel(parcel);
  return bytes ? MessageDecoder().DecodeHeader(*bytes) : std::nullopt;
}

std::optional<Checkpoint> UnpackCheckpoint(const ParcelMessage& parcel) {
  const std::optional<std::string> bytes = UnpackParcel(parcel);
  MessageDecoder decoder;
  const TraceRecord* record = bytes ? decoder.DecodeCheckpoint(*bytes) : nullptr;
  if (record == nullptr) return std::nullopt;
  return std::get<Checkpoint>(*record);
}

struct MatchCodec::Buffers {
  flatbuffers::FlatBufferBuilder& Start() {
    builder.Clear();
    return builder;
  }

  template <typename Table>
  std::string_view Finish(flatbuffers::Offset<Table> body) {
    builder.Finish(wire::CreateMessage(builder, wire::BodyTraits<Table>::enum_value, body.Union()));
    return FinishedBytes(builder);
  }

  flatbuffers::Offset<wire::Batch> EncodeBatch(const std::vector<Sample>& samples);
  bool DecodeBatch(const wire::Batch* batch, size_t message_bytes, std::vector<Sample>& samples);

  flatbuffers::FlatBufferBuilder builder;
  std::vector<wire::ShortPose> poses;
  std::vector<flatbuffers::Offset<wire::LongSample>> others;
  std::vector<uint64_t> aligned;
  MessageEncoder encoder;
  MessageDecoder decoder;
};

flatbuffers::Offset<wire::Batch> MatchCodec::Buffers::EncodeBatch(
    const std::vector<Sample>& samples) {
  if (samples.empty()) return 0;
  const Sample& first = samples.front();
  poses.clear();
  others.clear();
  for (uint32_t place = 0; place < samples.size(); ++place) {
    if (const std::optional<wire::ShortPose> pose = Shortened(samples[place], first.arrival)) {
      poses.push_back(*pose);
    } else {
      const auto bytes = WireField(builder, encoder.Encode(samples[place]));
      others.push_back(wire::CreateLongSample(builder, place, bytes));
    }
  }
  const auto poses_field = poses.empty() ? 0 : builder.CreateVectorOfStructs(poses);
  const auto others_field = others.empty() ? 0 : builder.CreateVector(others);
  return wire::CreateBatch(builder, first.arrival.ns, first.sequence, poses_field, others_field);
}

bool MatchCodec::Buffers::DecodeBatch(const wire::Batch* batch, size_t message_bytes,
                                      std::vector<Sample>& samples) {
  if (batch == nullptr) return true;
  const uint32_t pose_count = batch->poses() == nullptr ? 0 : batch->poses()->size();
  const uint32_t other_count = batch->others() == nullptr ? 0 : batch->others()->size();
  // By bytes, because the verifier lets a vector of structs be aligned to 4.
  poses.resize(pose_count);
  if (pose_count > 0) {
    std::memcpy(static_cast<void*>(poses.data()), batch->poses()->Data(),
                pose_count * sizeof(wire::ShortPose));
  }
  uint32_t pose = 0;
  uint32_t other = 0;
  // Many samples may point to the same bytes, so what is copied out is held to the message's size.
  size_t budget = message_bytes;
  while (pose < pose_count || other < other_count) {
    if (other < other_count && batch->others()->Get(other)->place() == samples.size()) {
      const std::string_view bytes = WireText(batch->others()->Get(other++)->bytes());
      const TraceRecord* record = bytes.size() <= budget ? decoder.DecodeSample(bytes) : nullptr;
      if (record == nullptr) return false;
      budget -= bytes.size();
      samples.push_back(std::get<Sample>(*record));
    } else if (pose < pose_count) {
      samples.push_back(Lengthened(poses[pose++], Time{batch->start_ns()}));
    } else {
      return false;
    }
    samples.back().sequence = batch->first_sequence() + samples.size() - 1;
  }
  return true;
}

MatchCodec::MatchCodec() : buffers_(std::make_unique<Buffers>()) {}
MatchCodec::~MatchCodec() = default;

std::string_view MatchCodec::Encode(const JoinMessage& message) {
  auto& builder = buffers_->Start();
  const auto ticket = WireField(builder, WireText(message.ticket));
  return buffers_->Finish(wire::CreateJoin(builder, message.spectator, ticket, message.ticks));
}

std::string_view MatchCodec::Encode(const SamplesMessage& message) {
  auto& builder = buffers_->Start();
  const auto batch = buffers_->EncodeBatch(message.samples);
  return buffers_->Finish(wire::CreateSamples(builder, message.sent.ns, batch));
}

std::string_view MatchCodec::Encode(const MismatchMessage& message) {
  return buffers_->Finish(
      wire::CreateMismatch(buffers_->Start(), message.tick, message.hash, message.skip_tick));
}

std::string_view MatchCodec::Encode(const WelcomeMessage& message) {
  return buffers_->Finish(wire::CreateWelcome(buffers_->Start(), message.player, message.ticks));
}

std::string_view MatchCodec::Encode(const SteppedTick& message) {
  auto& builder = buffers_->Start();
  const auto batch = buffers_->EncodeBatch(message.samples);
  return buffers_->Finish(wire::CreateSteppedTick(builder, message.tick, message.hash, batch));
}

std::string_view MatchCodec::Encode(const ParcelMessage& message) {
  auto& builder = buffers_->Start();
  const auto packed = WireField(builder, message.packed);
  return buffers_->Finish(wire::CreateParcel(builder, static_cast<wire::ParcelKind>(message.kind),
                                             message.tick, packed));
}

std::string_view MatchCodec::Encode(const SideMessage& message) {
  auto& builder = buffers_->Start();
  return buffers_->Finish(wire::CreateSide(builder, WireField(builder, message.bytes)));
}

std::optional<MatchMessage> MatchCodec::Decode(std::string_view bytes) {
  const auto* message = VerifiedWireTable<wire::Message>(bytes, buffers_->aligned);
  if (message == nullptr) return std::nullopt;
  if (const wire::SteppedTick* in = message->body_as_SteppedTick()) {
    SteppedTick out{in->tick(), in->hash()};
    if (buffers_->DecodeBatch(in->batch(), bytes.size(), out.samples)) return out;
  }
  if (const wire::Samples* in = message->body_as_Samples()) {
    SamplesMessage out{Time{in->sent_ns()}};
    if (buffers_->DecodeBatch(in->batch(), bytes.size(), out.samples)) return out;
  }
  if (const wire::Join* in = message->body_as_Join()) {
    JoinMessage out{.spectator = in->spectator(), .ticks = in->ticks()};
    const std::string_view ticket = WireText(in->ticket());
    if (ticket.size() != out.ticket.size()) return std::nullopt;
    std::copy_n(WireBytes(ticket), ticket.size(), out.ticket.begin());
    return out;
  }
  if (const wire::Mismatch* in = message->body_as_Mismatch()) {
    return MismatchMessage{in->tick(), in->hash(), in->skip_tick()};
  }
  if (const wire::Welcome* in = message->body_as_Welcome()) {
    return WelcomeMessage{in->player(), in->ticks()};
  }
  if (const wire::Parcel* in = message->body_as_Parcel()) {
    if (in->kind() > wire::ParcelKind::MAX) return std::nullopt;
    return ParcelMessage{static_cast<ParcelMessage::Kind>(in->kind()), in->tick(),
                         std::string(WireText(in->packed()))};
  }
  if (const wire::Side* in = message->body_as_Side()) {
    const std::string_view side = WireText(in->bytes());
    if (side.size() <= kMaxSideMessageBytes) return SideMessage{std::string(side)};
  }
  return std::nullopt;
}

}  // namespace afield
