#include "io/trace/codec/message_encoder.h"

#include "batch_generated.h"
#include "camera_frame_generated.h"
#include "checkpoint_generated.h"
#include "header_generated.h"
#include "io/trace/codec/json_codec.h"
#include "io/trace/codec/sample_codec.h"

namespace afield {
namespace {

template <typename T>
std::optional<T> ScalarIn(const EventField::Data& data) {
  const T* value = std::get_if<T>(&data);
  return value == nullptr ? std::nullopt : std::optional(*value);
}

Offset<trace::EventField> EncodeEventField(Builder& builder, const EventField& field) {
  const auto name = builder.CreateString(field.name);
  const auto* text = std::get_if<std::string>(&field.value);
  const auto text_field = text == nullptr ? 0 : builder.CreateString(*text);
  const std::optional<Vec3> vector = ScalarIn<Vec3>(field.value);
  const trace::Vec3 vector_field = ToField(vector.value_or(Vec3{}));
  return trace::CreateEventField(builder, name, ScalarIn<bool>(field.value),
                                 ScalarIn<int64_t>(field.value), ScalarIn<double>(field.value),
                                 text_field, vector ? &vector_field : nullptr);
}

Offset<trace::Participant> EncodeParticipant(Builder& builder, const Participant& participant) {
  if (participant == Participant{}) return 0;
  return trace::CreateParticipant(builder, builder.CreateString(participant.name),
                                  participant.id.index, participant.id.generation);
}

// An empty vector is left out.
template <typename T>
auto EncodeTables(Builder& builder, const std::vector<T>& items, auto encode) {
  std::vector<decltype(encode(builder, items[0]))> tables;
  tables.reserve(items.size());
  for (const T& item : items) tables.push_back(encode(builder, item));
  return items.empty() ? 0 : builder.CreateVector(tables);
}

Offset<flatbuffers::Vector<uint8_t>> EncodeBytes(Builder& builder, std::string_view bytes) {
  if (bytes.empty()) return 0;
  return builder.CreateVector(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

Offset<trace::Event> EncodeRecordedEvent(Builder& builder, const RecordedEvent& recorded) {
  const Event& event = recorded.event;
  const auto fields = EncodeTables(builder, event.fields, EncodeEventField);
  const auto object = EncodeParticipant(builder, event.object);
  const auto subject = EncodeParticipant(builder, event.subject);
  const auto name = builder.CreateString(event.name);
  return trace::CreateEvent(builder, recorded.tick, name, subject, object, fields);
}

Offset<trace::Series> EncodeSeries(Builder& builder, const Series& series) {
  const auto label = series.label.empty() ? 0 : builder.CreateString(series.label);
  return trace::CreateSeries(builder, series.stream, static_cast<uint8_t>(series.kind),
                             series.flags, label);
}

}  // namespace

struct MessageEncoder::Buffer {
  Builder& Start() {
    builder.Clear();
    return builder;
  }

  template <typename Root>
  std::string_view Finish(Offset<Root> root, const char* identifier) {
    builder.Finish(root, identifier);
    return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
  }

  Builder builder;
};

MessageEncoder::MessageEncoder() : buffer_(std::make_unique<Buffer>()) {}
MessageEncoder::~MessageEncoder() = default;

std::string_view MessageEncoder::Encode(const TraceHeader& header) {
  Builder& builder = buffer_->Start();
  const auto content = EncodeJson(builder, header.setup.content);
  const auto level = EncodeJson(builder, header.setup.level);
  const auto rig = EncodeJson(builder, header.setup.rig);
  const auto game = builder.CreateString(header.setup.game);
  const auto revision = trace::CreateRevision(builder, header.revision.engine, header.revision.game,
                                              header.revision.layout);
  const auto writer = builder.CreateString(header.writer);
  const auto command = builder.CreateVectorOfStrings(header.command);
  const auto recovered_from = builder.CreateVectorOfStrings(header.recovered_from);
  const auto made_from = builder.CreateVectorOfStrings(header.made_from);
  return buffer_->Finish(
      trace::CreateHeader(builder, header.format_version, game, content, level, rig,
                          header.setup.seed, header.rate.hz, revision, writer, command,
                          header.synthetic, recovered_from, made_from, header.made_from_digest),
      trace::HeaderIdentifier());
}

std::string_view MessageEncoder::Encode(const Roster& roster) {
  Builder& builder = buffer_->Start();
  std::vector<Offset<trace::RosterEntry>> entries;
  entries.reserve(roster.declarations.size());
  for (const Sample& sample : roster.declarations)
    entries.push_back(EncodeRosterEntry(builder, sample));
  return buffer_->Finish(trace::CreateRoster(builder, builder.CreateVector(entries),
                                             roster.closes_run, roster.declares),
                         trace::RosterIdentifier());
}

std::string_view MessageEncoder::Encode(const Sample& sample) {
  return buffer_->Finish(EncodeSample(buffer_->Start(), sample), trace::SampleIdentifier());
}

std::string_view MessageEncoder::Encode(const Batch& batch) {
  Builder& builder = buffer_->Start();
  const std::vector<uint64_t>& hashes = batch.hashes.hashes;
  const auto tag_bytes = static_cast<uint8_t>(batch.hashes.tag_bits / 8);
  Offset<flatbuffers::Vector<uint8_t>> tags;
  if (hashes.size() > 1) {
    uint8_t* byte = nullptr;
    tags = builder.CreateUninitializedVector((hashes.size() - 1) * tag_bytes, &byte);
    for (const uint64_t hash : std::span(hashes).first(hashes.size() - 1)) {
      for (int i = 0; i < tag_bytes; ++i) *byte++ = static_cast<uint8_t>(hash >> (8 * i));
    }
  }
  const PackedSamples& samples = batch.samples;
  const auto columns = EncodeBytes(builder, samples.columns);
  const auto series = EncodeTables(builder, samples.series, EncodeSeries);
  const auto events = EncodeTables(builder, batch.events, EncodeRecordedEvent);
  return buffer_->Finish(
      trace::CreateBatch(builder, batch.begin.ns, batch.ends_with_sample, samples.first_sequence,
                         static_cast<uint32_t>(samples.count), series, columns, events,
                         batch.hashes.first_tick, tag_bytes, tags,
                         hashes.empty() ? std::nullopt : std::optional(hashes.back())),
      trace::BatchIdentifier());
}

std::string_view MessageEncoder::Encode(const Checkpoint& checkpoint) {
  Builder& builder = buffer_->Start();
  std::vector<Offset<trace::StoredChunk>> chunks;
  for (const auto& [hash, contents] : checkpoint.geometry) {
    chunks.push_back(trace::CreateStoredChunk(builder, hash, builder.CreateVector(contents)));
  }
  const auto geometry = builder.CreateVector(chunks);
  return buffer_->Finish(trace::CreateCheckpoint(builder, checkpoint.tick, checkpoint.hash,
                                                 builder.CreateVector(checkpoint.state), geometry),
                         trace::CheckpointIdentifier());
}

std::string_view MessageEncoder::Encode(Tick tick, const CameraFrame& frame) {
  Builder& builder = buffer_->Start();
  const Lens& lens = frame.lens;
  const auto [k1, k2, p1, p2, k3] = lens.distortion;
  const trace::Lens lens_field(lens.size.width, lens.size.height, lens.focal_px.x, lens.focal_px.y,
                               lens.centre_px.x, lens.centre_px.y, k1, k2, p1, p2, k3);
  return buffer_->Finish(
      trace::CreateCameraFrame(builder, tick, &lens_field, builder.CreateVector(frame.jpeg)),
      trace::CameraFrameIdentifier());
}

}  // namespace afield
