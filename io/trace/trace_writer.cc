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
#include "io/trace/codec/message_decoder.h"
#include "io/trace/codec/message_encoder.h"
#include "io/trace/codec/message_kind.h"
#include "io/trace/mcap/mcap_writer.h"
#include "io/trace/trace_totals.h"

namespace afield {
namespace {

// A chunk that is under both is sparse.
constexpr size_t kLeastRecordsInChunk = 32;
constexpr size_t kLeastBytesInChunk = 16 << 10;
// However little a recording holds, it keeps a checkpoint at each multiple of this.
constexpr Duration kLongestCheckpointInterval = Seconds(120);
// A larger header would be much of the file, and is not repeated at the end.
constexpr size_t kMaxSpareHeaderBytes = 4 << 20;

McapMap MetadataOf(const TraceHeader& header) {
  return {{std::string(kFormatVersionKey), Cat(header.format_version)},
          {"game", ValidUtf8(header.setup.game)},
          {"seed", Cat(header.setup.seed)},
          {"rate_hz", Cat(header.rate.hz)}};
}

// Roughly, in a message.
size_t StoredBytesOf(const Event& event) {
  constexpr size_t kBytesOfTable = 32;
  size_t bytes = 3 * kBytesOfTable + event.name.size();
  for (const EventField& field : event.fields) {
    const auto* text = std::get_if<std::string>(&field.value);
    bytes += kBytesOfTable + field.name.size() + (text != nullptr ? text->size() : 0);
  }
  return bytes;
}

// The widest tags that take no more than an eighth of the room that the samples do, but at least a
// byte. At 32 bits, a tag is as sure as a CRC.
int TagBitsFor(size_t ticks, size_t sample_bytes) {
  int bits = 32;
  while (bits > 8 && ticks * static_cast<size_t>(bits) > sample_bytes) bits /= 2;
  return bits;
}

}  // namespace

class TraceWriter::Impl {
 public:
  Impl(OutputFile file, const TraceHeader& header, const ChunkLimits& limits)
      : sparse_duration_(file.spare() != nullptr ? Duration{} : limits.sparse_duration),
        mcap_(std::move(file), "", ValidUtf8(header.writer)),
        rate_(header.rate),
        limits_(limits),
        synthetic_(header.synthetic) {}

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
    {
      MessageEncoder encoder;  // Not encoder_, which would keep a large level's memory.
      const std::string_view data = encoder.Encode(header);
      if (data.size() <= kMaxSpareHeaderBytes) spare_header_ = data;
      AddHeader(data);
    }
    // Their schemas have much in common, so they compress best together.
    for (const auto kind : {MessageKind::kRoster, MessageKind::kBatch, MessageKind::kCheckpoint}) {
      ChannelOf(kind);
    }
    return limits_.header_waits ? mcap_.AppendChunk() : mcap_.EndChunk();
  }

  absl::Status AddSample(const Sample& sample) {
    AFIELD_RETURN_IF_ERROR(CheckSample(sample));
    AFIELD_RETURN_IF_ERROR(Reach(rate_.TickAt(sample.arrival), sample.arrival));
    if (++samples_in_tick_ > kMaxTraceSamplesInTick) {
      return Refusal("more than ", kMaxTraceSamplesInTick, " samples in one tick");
    }
    ++samples_;
    totals_.Add(sample);
    ++records_in_chunk_;
    ended_ = std::holds_alternative<EndOfRun>(sample.payload);
    if (!packer_.Add(sample)) return AddUnpacked(sample);
    NoteRecordInBatch();
    last_packed_ = sample.arrival;
    return packer_.full() ? EndBatch() : absl::OkStatus();
  }

  absl::Status AddEvents(Tick tick, std::span<const Event> events) {
    for (const Event& event : events) {
      AFIELD_RETURN_IF_ERROR(ReachEndOf(tick));
      ++records_in_chunk_;
      NoteRecordInBatch();
      totals_.Add(event);
      batch_.events.push_back({tick, event});
      event_bytes_ += StoredBytesOf(event);
      if (batch_.events.size() == kMaxRecordsInBatch) AFIELD_RETURN_IF_ERROR(EndBatch());
    }
    return absl::OkStatus();
  }

  // All but the last may be tags, so no batch may end among them.
  absl::Status AddHashes(Tick first, std::span<const uint64_t> hashes, int tag_bits) {
    const Tick expected = hashed_ticks();
    if (first != expected) {
      return Refusal("the hash of tick ", first, " when ", expected, " is next");
    }
    // In a copy, hashes come after the other records of all their ticks.
    if (first >= tick_) AFIELD_RETURN_IF_ERROR(ReachEndOf(first));
    std::vector<uint64_t>& open = batch_.hashes.hashes;
    if (hashes.size() > kMaxRecordsInBatch) return Refusal("so many tags without a whole hash");
    if (open.size() + hashes.size() > kMaxRecordsInBatch) AFIELD_RETURN_IF_ERROR(EndBatch());
    const Tick last = first + std::ssize(hashes) - 1;
    if (last > first && last >= tick_) {
      AFIELD_RETURN_IF_ERROR(ReachEndOf(last, /*may_end_chunk=*/false));
    }
    totals_.last_hash = hashes.back();
    open.insert(open.end(), hashes.begin(), hashes.end());
    batch_.hashes.tag_bits = std::min(batch_.hashes.tag_bits, tag_bits);
    return absl::OkStatus();
  }

  // A checkpoint only saves time. Most of one is the tracker's recent history, which outweighs ten
  // seconds of a recording's own samples, so one is kept when the samples have come to twice as
  // much. Synthetic runs, with which games are debugged, keep all.
  bool Affords(const Checkpoint& checkpoint) const {
    const Tick longest = rate_.TickAt(Time{} + kLongestCheckpointInterval);
    return synthetic_ || !bytes_since_checkpoint_ || checkpoint.tick % longest == longest - 1 ||
           *bytes_since_checkpoint_ >= 2 * checkpoint.state.size() * sizeof(uint64_t);
  }

  absl::Status AddCheckpoint(const Checkpoint& checkpoint) {
    AFIELD_RETURN_IF_ERROR(ReachEndOf(checkpoint.tick));
    AFIELD_RETURN_IF_ERROR(EndBatch());
    Checkpoint brief{checkpoint.tick, checkpoint.hash, checkpoint.state};
    const std::set<uint64_t> before = std::exchange(stored_chunks_, {});
    for (const auto& [hash, contents] : checkpoint.geometry) {
      stored_chunks_.insert(hash);
      brief.geometry[hash] = before.contains(hash) ? std::vector<uint64_t>() : contents;
    }
    AFIELD_RETURN_IF_ERROR(Add(MessageKind::kCheckpoint, encoder_.Encode(brief)));
    bytes_since_checkpoint_ = 0;
    ++totals_.checkpoints;
    return absl::OkStatus();
  }

  absl::Status AddFrame(Tick tick, const CameraFrame& frame) {
    AFIELD_RETURN_IF_ERROR(ReachEndOf(tick));
    AFIELD_RETURN_IF_ERROR(EndBatch());
    ++totals_.frames;
    return Add(MessageKind::kFrame, encoder_.Encode(tick, frame));
  }

  Tick hashed_ticks() const { return batch_.hashes.first_tick + std::ssize(batch_.hashes.hashes); }

  absl::Status EndChunk() {
    AFIELD_RETURN_IF_ERROR(EndBatch());
    if (mcap_.chunk_bytes() == 0) return absl::OkStatus();
    if (repeated_streams_ < written_streams_) {
      const Roster roster{
          {declarations_.begin() + repeated_streams_, declarations_.begin() + written_streams_}};
      AFIELD_RETURN_IF_ERROR(Add(MessageKind::kRoster, encoder_.Encode(roster)));
    }
    repeated_streams_ = std::exchange(written_streams_, std::ssize(declarations_));
    chunk_start_ = rate_.EndOf(tick_);
    records_in_chunk_ = 0;
    return mcap_.EndChunk();
  }

  absl::Status Close() {
    AFIELD_RETURN_IF_ERROR(EndChunk());
    if (!spare_header_.empty()) AddHeader(spare_header_);
    const Roster roster{declarations_, /*closes_run=*/ended_};
    AFIELD_RETURN_IF_ERROR(Add(MessageKind::kRoster, encoder_.Encode(roster)));
    AddTotals();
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

  // A sample that has no columns gets a message of its own.
  absl::Status AddUnpacked(const Sample& sample) {
    AFIELD_RETURN_IF_ERROR(EndBatch());
    const std::string_view data = encoder_.Encode(sample);
    if (decoder_.DecodeSample(data) == nullptr) {
      return Refusal("sample ", sample.sequence, ", whose role, kind or nesting is not valid");
    }
    if (sample.is_data()) return Add(MessageKind::kSample, data);
    declarations_.push_back(sample);
    return Add(MessageKind::kRoster,
               encoder_.Encode(Roster{.declarations = {sample}, .declares = true}));
  }

  absl::Status ReachEndOf(Tick tick, bool may_end_chunk = true) {
    if (tick < 0 || tick > last_tick_) return Refusal("tick ", tick, ", which is out of range");
    return Reach(tick, rate_.EndOf(tick), may_end_chunk);
  }

  // Moves on to the time of the next record, ending the chunk first if it is due.
  absl::Status Reach(Tick tick, Time time, bool may_end_chunk = true) {
    if (time < time_) {
      return Refusal("a record of ", time.ns, " ns after one of ", time_.ns, " ns");
    }
    if (tick > last_tick_) {
      return Refusal("a run of more than ", kMaxTraceDuration.seconds() / 86'400, " days");
    }
    if (tick > tick_) {
      if (ended_) return Refusal("tick ", tick, ", which is after the end of the run");
      if (may_end_chunk && IsChunkDue(tick)) AFIELD_RETURN_IF_ERROR(EndChunk());
      tick_ = tick;
      samples_in_tick_ = 0;
    }
    time_ = time;
    return absl::OkStatus();
  }

  bool IsChunkDue(Tick next_tick) const {
    const size_t bytes = mcap_.chunk_bytes() + packer_.bytes() + event_bytes_;
    const Duration age = rate_.StartOf(next_tick) - chunk_start_;
    const bool is_sparse = records_in_chunk_ < kLeastRecordsInChunk && bytes < kLeastBytesInChunk;
    return bytes >= limits_.bytes ||
           (age >= limits_.duration && (!is_sparse || age >= sparse_duration_));
  }

  void NoteRecordInBatch() {
    if (!batch_begin_) batch_begin_ = time_;
  }

  absl::Status EndBatch() {
    HashBatch& hashes = batch_.hashes;
    if (!batch_begin_ && hashes.hashes.empty()) return absl::OkStatus();
    batch_.begin = std::exchange(batch_begin_, std::nullopt).value_or(time_);
    batch_.ends_with_sample = std::exchange(last_packed_, std::nullopt) == time_;
    packer_.Pack(batch_.samples);
    hashes.tag_bits =
        std::min(hashes.tag_bits, TagBitsFor(hashes.hashes.size(), batch_.samples.columns.size()));
    AFIELD_RETURN_IF_ERROR(Add(MessageKind::kBatch, encoder_.Encode(batch_)));
    batch_.events.clear();
    event_bytes_ = 0;
    hashes.first_tick = hashed_ticks();
    hashes.hashes.clear();
    hashes.tag_bits = 64;
    return absl::OkStatus();
  }

  void AddTotals() {
    totals_.ticks = tick_ + 1;
    totals_.hashed_ticks = hashed_ticks();
    const uint64_t headers = spare_header_.empty() ? 1 : 2;
    if (const std::optional<McapMap> record = EncodeTotals(totals_, message_number_ + headers)) {
      mcap_.AddMetadata(kTotalsMetadataName, *record);
    }
  }

  void AddHeader(std::string_view data) {
    const auto time_ns = static_cast<uint64_t>(time_.ns);
    mcap_.AddMessage({ChannelOf(MessageKind::kHeader), 0, time_ns, time_ns, data});
  }

  absl::Status Add(MessageKind kind, std::string_view data) {
    if (time_ - std::exchange(message_time_, time_) > kMaxTraceSilence) {
      return Refusal("more than ", kMaxTraceSilence.seconds() / 3600, " hours with no record");
    }
    const auto time_ns = static_cast<uint64_t>(time_.ns);
    if (bytes_since_checkpoint_) *bytes_since_checkpoint_ += data.size();
    mcap_.AddMessage({ChannelOf(kind), ++message_number_, time_ns, time_ns, data});
    return absl::OkStatus();
  }

  uint16_t ChannelOf(MessageKind kind) {
    uint16_t& id = kind_channels_[static_cast<size_t>(kind)];
    if (id != 0) return id;
    id = mcap_.AddChannel({.schema_id = mcap_.AddSchema(SchemaOf(kind)),
                           .topic = std::string(TopicOf(kind)),
                           .message_encoding = "flatbuffer"});
    return id;
  }

  const Duration sparse_duration_;
  McapWriter mcap_;
  const TickRate rate_;
  const ChunkLimits limits_;
  const bool synthetic_;
  Tick last_tick_ = 0;  // That a trace can hold.
  absl::Status status_;
  MessageEncoder encoder_;
  MessageDecoder decoder_;
  std::string spare_header_;

  std::array<uint16_t, kWrittenMessageKinds> kind_channels_{};  // Zero until first used.
  std::vector<Sample> declarations_;
  std::ptrdiff_t written_streams_ = 0;   // Declared in chunks that have ended.
  std::ptrdiff_t repeated_streams_ = 0;  // Of those, how many a roster has repeated.

  Tick tick_ = 0;
  Time time_;
  Time message_time_;  // Behind time_ while a batch gathers.
  Time chunk_start_;
  size_t records_in_chunk_ = 0;
  uint32_t message_number_ = 0;
  uint64_t samples_ = 0;
  int64_t samples_in_tick_ = 0;
  bool ended_ = false;
  TraceTotals totals_;

  // The open batch.
  Batch batch_;
  SamplePacker packer_;
  std::optional<Time> batch_begin_;
  std::optional<Time> last_packed_;
  size_t event_bytes_ = 0;

  std::optional<size_t> bytes_since_checkpoint_;  // Nothing before the first.
  std::set<uint64_t> stored_chunks_;              // Of geometry, in the last checkpoint.
};

absl::StatusOr<TraceWriter> TraceWriter::Create(OutputFile file, const TraceHeader& header,
                                                const ChunkLimits& limits) {
  auto impl = std::make_unique<Impl>(std::move(file), header, limits);
  // A header that was read from an older trace still has that trace's version.
  std::optional<TraceHeader> renewed;
  if (header.format_version < kTraceFormatVersion) {
    renewed.emplace(header).format_version = kTraceFormatVersion;
  }
  AFIELD_RETURN_IF_ERROR(impl->Start(renewed ? *renewed : header));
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
  return impl_->Try([&] { return impl_->AddHashes(tick, {&hash, 1}, 64); });
}

absl::Status TraceWriter::WriteCheckpoint(const Checkpoint& checkpoint) {
  return impl_->Try([&] {
    return impl_->Affords(checkpoint) ? impl_->AddCheckpoint(checkpoint) : absl::OkStatus();
  });
}

absl::Status TraceWriter::WriteFrame(const CameraFrame& frame) {
  return impl_->Try([&] { return impl_->AddFrame(impl_->hashed_ticks() - 1, frame); });
}

absl::Status TraceWriter::Write(const TraceRecord& record) {
  if (const auto* sample = std::get_if<Sample>(&record)) return WriteSample(*sample);
  if (const auto* checkpoint = std::get_if<Checkpoint>(&record)) {
    return impl_->Try([&] { return impl_->AddCheckpoint(*checkpoint); });
  }
  if (const auto* recorded = std::get_if<RecordedEvent>(&record)) {
    return WriteEvents(recorded->tick, {&recorded->event, 1});
  }
  if (const auto* frame = std::get_if<CameraFrame>(&record)) {
    return impl_->Try([&] { return impl_->AddFrame(frame->tick, *frame); });
  }
  const auto& batch = std::get<HashBatch>(record);
  if (batch.tag_bits < 64 && !batch.hashes.empty()) {
    return impl_->Try(
        [&] { return impl_->AddHashes(batch.first_tick, batch.hashes, batch.tag_bits); });
  }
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
