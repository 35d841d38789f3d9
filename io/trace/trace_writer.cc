#include "io/trace/trace_writer.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/text_encoding.h"
#include "io/trace/codec/message_decoder.h"
#include "io/trace/codec/message_encoder.h"
#include "io/trace/codec/message_kind.h"
#include "io/trace/mcap/mcap_writer.h"

namespace afield {
namespace {

constexpr size_t kMaxHashesInBatch = 4096;
// A larger header would be much of the file, and is not repeated at the end.
constexpr size_t kMaxSpareHeaderBytes = 4 << 20;

// MCAP's own texts must be UTF-8. They are only labels: the messages hold the exact bytes.
std::string ValidUtf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const size_t length = Utf8SequenceLength(text);
    valid += length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return valid;
}

McapMap MetadataOf(const TraceHeader& header) {
  return {{std::string(kFormatVersionKey), Cat(header.format_version)},
          {"game", ValidUtf8(header.setup.game)},
          {"seed", Cat(header.setup.seed)},
          {"rate_hz", Cat(header.rate.hz)}};
}

}  // namespace

class TraceWriter::Impl {
 public:
  Impl(OutputFile file, const TraceHeader& header, const ChunkLimits& limits)
      : mcap_(std::move(file), "", ValidUtf8(header.writer)), rate_(header.rate), limits_(limits) {}

  // Runs a step unless an earlier one has failed.
  template <typename Step>
  absl::Status Try(Step step) {
    if (!status_.ok()) return status_;
    absl::Status status = step();
    if (!status.ok()) status_ = status;
    return status;
  }

  absl::Status Start(const TraceHeader& header) {
    if (rate_.hz < 1 || rate_.hz > kMaxTraceRateHz) return Refusal("a rate of ", rate_.hz, " Hz");
    last_tick_ = rate_.TickAt(Time{} + kMaxTraceDuration) - 1;
    mcap_.AddMetadata(kTraceMetadataName, MetadataOf(header));
    MessageEncoder encoder;  // Not encoder_, which would keep a large level's memory.
    const std::string_view data = encoder.Encode(header);
    if (data.size() <= kMaxSpareHeaderBytes) spare_header_ = data;
    AddHeader(data);
    return limits_.header_waits ? mcap_.AppendChunk() : mcap_.EndChunk();
  }

  absl::Status AddSample(const Sample& sample) {
    AFIELD_RETURN_IF_ERROR(CheckSample(sample));
    AFIELD_RETURN_IF_ERROR(Reach(rate_.TickAt(sample.arrival), sample.arrival));
    const std::string_view data = encoder_.Encode(sample);
    if (decoder_.DecodeSample(data) == nullptr) {
      return Refusal("sample ", sample.sequence, ", whose role, kind or nesting is not valid");
    }
    ++samples_;
    if (std::holds_alternative<EndOfRun>(sample.payload)) {
      ended_ = true;
      return Add(AddChannel(MessageKind::kSample, "/end"), data);
    }
    if (const auto* stream = std::get_if<StreamDeclaration>(&sample.payload)) {
      declarations_.push_back(sample);
      const std::string role = stream->role.ToString();
      stream_channels_.push_back(AddChannel(MessageKind::kSample,
                                            Cat("/", sample.stream, "/", role),
                                            {{"name", ValidUtf8(stream->name)}, {"role", role}}));
    }
    return Add(stream_channels_[sample.stream], data);
  }

  absl::Status AddEvents(Tick tick, std::span<const Event> events) {
    for (const Event& event : events) {
      AFIELD_RETURN_IF_ERROR(ReachEndOf(tick));
      AFIELD_RETURN_IF_ERROR(Add(ChannelOf(MessageKind::kEvent), encoder_.Encode(tick, event)));
    }
    return absl::OkStatus();
  }

  absl::Status AddHash(Tick tick, uint64_t hash) {
    const Tick expected = hashed_ticks();
    if (tick != expected) return Refusal("the hash of tick ", tick, " when ", expected, " is next");
    // In a copy, a batch comes after the other records of all its ticks.
    if (tick >= tick_) AFIELD_RETURN_IF_ERROR(ReachEndOf(tick));
    batch_.hashes.push_back(hash);
    return batch_.hashes.size() < kMaxHashesInBatch ? absl::OkStatus() : AddBatch();
  }

  absl::Status AddCheckpoint(const Checkpoint& checkpoint) {
    AFIELD_RETURN_IF_ERROR(ReachEndOf(checkpoint.tick));
    Checkpoint brief{checkpoint.tick, checkpoint.hash, checkpoint.state};
    const std::set<uint64_t> before = std::exchange(stored_chunks_, {});
    for (const auto& [hash, contents] : checkpoint.geometry) {
      stored_chunks_.insert(hash);
      brief.geometry[hash] = before.contains(hash) ? std::vector<uint64_t>() : contents;
    }
    return Add(ChannelOf(MessageKind::kCheckpoint), encoder_.Encode(brief));
  }

  absl::Status AddFrame(Tick tick, const CameraFrame& frame) {
    AFIELD_RETURN_IF_ERROR(ReachEndOf(tick));
    return Add(ChannelOf(MessageKind::kFrame), encoder_.Encode(tick, frame));
  }

  Tick hashed_ticks() const { return batch_.first_tick + std::ssize(batch_.hashes); }

  absl::Status EndChunk() {
    AFIELD_RETURN_IF_ERROR(AddBatch());
    if (mcap_.chunk_bytes() == 0) return absl::OkStatus();
    if (repeated_streams_ < written_streams_) {
      const Roster roster{
          {declarations_.begin() + repeated_streams_, declarations_.begin() + written_streams_}};
      AFIELD_RETURN_IF_ERROR(Add(ChannelOf(MessageKind::kRoster), encoder_.Encode(roster)));
    }
    repeated_streams_ = std::exchange(written_streams_, std::ssize(declarations_));
    chunk_start_.reset();
    return mcap_.EndChunk();
  }

  absl::Status Close() {
    AFIELD_RETURN_IF_ERROR(EndChunk());
    if (!spare_header_.empty()) AddHeader(spare_header_);
    const Roster roster{declarations_, /*closes_run=*/ended_};
    AFIELD_RETURN_IF_ERROR(Add(ChannelOf(MessageKind::kRoster), encoder_.Encode(roster)));
    AFIELD_RETURN_IF_ERROR(mcap_.Close());
    status_ = Refusal("anything more, since it is closed");
    return absl::OkStatus();
  }

 private:
  template <typename... Pieces>
  absl::Status Refusal(const Pieces&... pieces) const {
    return BadInput(mcap_.path(), ": a trace cannot take ", pieces..., ".");
  }

  absl::Status CheckSample(const Sample& sample) const {
    if (ended_) return Refusal("a sample after the end of the run");
    if (sample.sequence != samples_) {
      return Refusal("sample ", sample.sequence, " when ", samples_, " is next");
    }
    const size_t streams = declarations_.size();
    if (std::holds_alternative<StreamDeclaration>(sample.payload)) {
      if (streams == kMaxTraceStreams) return Refusal("more than ", streams, " streams");
      if (sample.stream != streams) {
        return Refusal("the declaration of stream ", sample.stream, " when ", streams, " is next");
      }
    } else if (sample.is_data() && sample.stream >= streams) {
      return Refusal("a sample of stream ", sample.stream, ", which is not declared");
    }
    return absl::OkStatus();
  }

  absl::Status ReachEndOf(Tick tick) {
    if (tick < 0 || tick > last_tick_) return Refusal("tick ", tick, ", which is out of range");
    return Reach(tick, rate_.EndOf(tick));
  }

  // Moves on to the time of the next record, ending the chunk first if it is due.
  absl::Status Reach(Tick tick, Time time) {
    if (time < time_) {
      return Refusal("a record of ", time.ns, " ns after one of ", time_.ns, " ns");
    }
    if (tick > last_tick_) {
      return Refusal("a run of more than ", kMaxTraceDuration.seconds() / 86'400, " days");
    }
    if (tick > tick_ && ended_)
      return Refusal("tick ", tick, ", which is after the end of the run");
    if (tick > tick_ && chunk_start_ &&
        (rate_.StartOf(tick) - *chunk_start_ >= limits_.duration ||
         mcap_.chunk_bytes() + batch_.hashes.size() * sizeof(uint64_t) >= limits_.bytes)) {
      AFIELD_RETURN_IF_ERROR(EndChunk());
    }
    if (!chunk_start_) chunk_start_ = rate_.StartOf(tick);
    tick_ = std::max(tick_, tick);
    time_ = time;
    return absl::OkStatus();
  }

  absl::Status AddBatch() {
    if (batch_.hashes.empty()) return absl::OkStatus();
    AFIELD_RETURN_IF_ERROR(Add(ChannelOf(MessageKind::kHashBatch), encoder_.Encode(batch_)));
    batch_.first_tick += std::ssize(batch_.hashes);
    batch_.hashes.clear();
    return absl::OkStatus();
  }

  void AddHeader(std::string_view data) {
    const auto time_ns = static_cast<uint64_t>(time_.ns);
    mcap_.AddMessage({ChannelOf(MessageKind::kHeader), 0, time_ns, time_ns, data});
  }

  absl::Status Add(uint16_t channel_id, std::string_view data) {
    if (time_ - std::exchange(message_time_, time_) > kMaxTraceSilence) {
      return Refusal("more than ", kMaxTraceSilence.seconds() / 3600, " hours with no record");
    }
    const auto time_ns = static_cast<uint64_t>(time_.ns);
    mcap_.AddMessage({channel_id, ++message_number_, time_ns, time_ns, data});
    return absl::OkStatus();
  }

  uint16_t ChannelOf(MessageKind kind) {
    uint16_t& id = kind_channels_[static_cast<size_t>(kind)];
    if (id == 0) id = AddChannel(kind, "");
    return id;
  }

  uint16_t AddChannel(MessageKind kind, std::string_view subtopic, McapMap metadata = {}) {
    uint16_t& schema_id = kind_schemas_[static_cast<size_t>(kind)];
    if (schema_id == 0) schema_id = mcap_.AddSchema(SchemaOf(kind));
    return mcap_.AddChannel({.schema_id = schema_id,
                             .topic = Cat(TopicOf(kind), subtopic),
                             .message_encoding = "flatbuffer",
                             .metadata = std::move(metadata)});
  }

  McapWriter mcap_;
  const TickRate rate_;
  const ChunkLimits limits_;
  Tick last_tick_ = 0;  // That a trace can hold.
  absl::Status status_;
  MessageEncoder encoder_;
  MessageDecoder decoder_;
  std::string spare_header_;

  // Zero until first used.
  std::array<uint16_t, kKnownMessageKinds> kind_schemas_{};
  std::array<uint16_t, kKnownMessageKinds> kind_channels_{};
  std::vector<uint16_t> stream_channels_;
  std::vector<Sample> declarations_;
  std::ptrdiff_t written_streams_ = 0;   // Declared in chunks that have ended.
  std::ptrdiff_t repeated_streams_ = 0;  // Of those, how many a roster has repeated.

  Tick tick_ = 0;
  Time time_;
  Time message_time_;  // Behind time_ while hashes gather.
  std::optional<Time> chunk_start_;
  uint32_t message_number_ = 0;
  uint64_t samples_ = 0;
  bool ended_ = false;
  HashBatch batch_;
  std::set<uint64_t> stored_chunks_;  // Of geometry, in the last checkpoint.
};

absl::StatusOr<TraceWriter> TraceWriter::Create(OutputFile file, const TraceHeader& header,
                                                const ChunkLimits& limits) {
  auto impl = std::make_unique<Impl>(std::move(file), header, limits);
  AFIELD_RETURN_IF_ERROR(impl->Start(header));
  return TraceWriter(std::move(impl));
}

TraceWriter::TraceWriter(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
TraceWriter::TraceWriter(TraceWriter&& other) noexcept = default;
TraceWriter& TraceWriter::operator=(TraceWriter&& other) noexcept = default;
TraceWriter::~TraceWriter() = default;

absl::Status TraceWriter::WriteSample(const Sample& sample) {
  return impl_->Try([&] { return impl_->AddSample(sample); });
}

absl::Status TraceWriter::WriteEvents(Tick tick, std::span<const Event> events) {
  return impl_->Try([&] { return impl_->AddEvents(tick, events); });
}

absl::Status TraceWriter::WriteHash(Tick tick, uint64_t hash) {
  return impl_->Try([&] { return impl_->AddHash(tick, hash); });
}

absl::Status TraceWriter::WriteCheckpoint(const Checkpoint& checkpoint) {
  return impl_->Try([&] { return impl_->AddCheckpoint(checkpoint); });
}

absl::Status TraceWriter::WriteFrame(const CameraFrame& frame) {
  return impl_->Try([&] { return impl_->AddFrame(impl_->hashed_ticks() - 1, frame); });
}

absl::Status TraceWriter::Write(const TraceRecord& record) {
  if (const auto* sample = std::get_if<Sample>(&record)) return WriteSample(*sample);
  if (const auto* checkpoint = std::get_if<Checkpoint>(&record))
    return WriteCheckpoint(*checkpoint);
  if (const auto* recorded = std::get_if<RecordedEvent>(&record)) {
    return WriteEvents(recorded->tick, {&recorded->event, 1});
  }
  if (const auto* frame = std::get_if<CameraFrame>(&record)) {
    return impl_->Try([&] { return impl_->AddFrame(frame->tick, *frame); });
  }
  const auto& batch = std::get<HashBatch>(record);
  Tick tick = batch.first_tick;
  for (const uint64_t hash : batch.hashes) AFIELD_RETURN_IF_ERROR(WriteHash(tick++, hash));
  return absl::OkStatus();
}

absl::Status TraceWriter::Flush() {
  return impl_->Try([&] { return impl_->EndChunk(); });
}

absl::Status TraceWriter::Close() {
  return impl_->Try([&] { return impl_->Close(); });
}

}  // namespace afield
