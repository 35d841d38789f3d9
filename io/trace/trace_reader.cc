#include "io/trace/trace_reader.h"

#include <algorithm>

#include "core/base/status_macros.h"
#include "io/trace/codec/message_decoder.h"
#include "io/trace/codec/message_kind.h"
#include "io/trace/mcap/mcap_block_reader.h"
#include "io/trace/trace_file.h"

namespace afield {
namespace {

// The channels that may hold this kind of message, as McapBlock::channel_bits.
uint64_t ChannelBitsOf(MessageKind kind, const McapFile& file) {
  if (!file.summary() || file.summary()->catalogue.channels.empty()) return McapBlock::kAnyChannel;
  uint64_t bits = 0;
  for (const auto& [id, channel] : file.summary()->catalogue.channels) {
    if (channel.topic == TopicOf(kind)) bits |= McapBlock::BitOf(id);
  }
  return bits;
}

// Of a kind that is logged at the end of its tick, the latest from tick `first` to tick `last`.
template <typename Record>
std::optional<Record> LatestRecord(const TraceFile& file, MessageKind kind,
                                   const TraceRecord* (MessageDecoder::*decode)(std::string_view),
                                   Tick first, Tick last) {
  const TickRate rate = file.header().rate;
  first = std::max<Tick>(first, 0);
  last = std::min(last, rate.TickAt(Time{} + kMaxTraceDuration) - 1);
  if (last < first) return std::nullopt;
  const auto earliest_ns = static_cast<uint64_t>(rate.EndOf(first).ns);
  const auto latest_ns = static_cast<uint64_t>(rate.EndOf(last).ns);
  const uint64_t channel_bits = ChannelBitsOf(kind, file.mcap());
  const std::vector<McapBlock>& blocks = file.mcap().layout().blocks;
  McapBlockReader reader(file.mcap().input(), MissingCrc::kRefuse);
  MessageDecoder decoder;
  std::optional<Record> latest;
  for (auto block = blocks.rbegin(); block != blocks.rend() && !latest; ++block) {
    if (block->first_time_ns > latest_ns || block->last_time_ns < earliest_ns ||
        (block->channel_bits & channel_bits) == 0) {
      continue;
    }
    McapParser records(reader.Read(*block).value_or(""));
    while (const std::optional<McapMessage> message = TakeMessage(records)) {
      if (message->log_time_ns > latest_ns) break;
      if (KindOfMessage(message->data) != kind) continue;
      const auto* record = std::get_if<Record>((decoder.*decode)(message->data));
      const Tick logged = rate.TickAt({static_cast<int64_t>(message->log_time_ns)}) - 1;
      if (record != nullptr && record->tick == logged && logged >= first) latest = *record;
    }
  }
  return latest;
}

// What the ending and the CRCs of the whole file show. None has a span.
std::vector<TraceLoss> FlawsInBytes(const TraceFile& file) {
  const McapFile& mcap = file.mcap();
  const std::optional<McapSummary>& summary = mcap.summary();
  std::vector<TraceLoss> flaws;
  const std::optional<bool> data_matches = mcap.DataMatchesCrc();
  if (!data_matches.value_or(!summary)) {
    const uint64_t end_byte = summary ? summary->begin_byte : mcap.DescribeEnding().begin_byte;
    flaws.push_back(
        {.end_byte = end_byte, .cause = "the data fails its CRC outside the chunks' contents"});
  }
  if (summary && !summary->has_crc) {
    flaws.push_back({.begin_byte = summary->begin_byte,
                     .end_byte = mcap.input().size(),
                     .cause = "the index has no CRC"});
  }
  if (std::optional<TraceLoss> ending = file.FlawInEnding()) flaws.push_back(*std::move(ending));
  return flaws;
}

void CountRecord(const TraceRecord& record, TraceSurvey& survey) {
  if (const auto* sample = std::get_if<Sample>(&record)) {
    survey.Add(*sample);
  } else if (const auto* batch = std::get_if<HashBatch>(&record)) {
    survey.hashed_ticks += std::ssize(batch->hashes);
    survey.last_hash = batch->hashes.back();
  } else if (const auto* recorded = std::get_if<RecordedEvent>(&record)) {
    survey.Add(recorded->event);
  } else {
    ++(std::holds_alternative<Checkpoint>(record) ? survey.checkpoints : survey.frames);
  }
}

std::optional<TraceTotals> StoredTotals(const McapFile& file) {
  const auto record = file.layout().metadata.find(std::string(kTotalsMetadataName));
  if (record == file.layout().metadata.end() || !file.summary()) return std::nullopt;
  uint64_t messages = 0;
  for (const auto& [channel, count] : file.summary()->message_counts) messages += count;
  return DecodeTotals(record->second, messages);
}

// Whether one of `losses` is in the bytes of `flaw`, and so explains it.
bool IsExplained(const TraceLoss& flaw, const std::vector<TraceLoss>& losses) {
  return std::any_of(losses.begin(), losses.end(), [&](const TraceLoss& loss) {
    return loss.kind == flaw.kind && loss.begin_byte >= flaw.begin_byte &&
           loss.end_byte <= flaw.end_byte;
  });
}

}  // namespace

absl::StatusOr<TraceReader> TraceReader::Open(const std::string& path) {
  AFIELD_ASSIGN_OR_RETURN(std::shared_ptr<const TraceFile> file, TraceFile::Open(path));
  return TraceReader(std::move(file));
}

const std::string& TraceReader::path() const { return file_->mcap().input().path(); }
uint64_t TraceReader::size_bytes() const { return file_->mcap().input().size(); }
const TraceHeader& TraceReader::header() const { return file_->header(); }
const std::vector<Sample>& TraceReader::Streams() const { return file_->Streams(); }
TraceCursor TraceReader::Read(const TraceQuery& query) const { return {file_, query}; }

bool FillInGeometry(const CheckpointGeometry& earlier, CheckpointGeometry& geometry) {
  bool whole = true;
  for (auto& [hash, contents] : geometry) {
    const auto found = earlier.find(hash);
    if (contents.empty() && found != earlier.end()) contents = found->second;
    whole = whole && !contents.empty();
  }
  return whole;
}

std::optional<Checkpoint> TraceReader::CheckpointAtOrBefore(Tick tick) const {
  std::optional<Checkpoint> latest = StoredCheckpoint(tick);
  if (!latest) return latest;
  std::optional<Checkpoint> earlier = Checkpoint{latest->tick};
  while (earlier && !FillInGeometry(earlier->geometry, latest->geometry)) {
    earlier = StoredCheckpoint(earlier->tick - 1);
  }
  return latest;
}

std::optional<Checkpoint> TraceReader::StoredCheckpoint(Tick tick) const {
  return LatestRecord<Checkpoint>(*file_, MessageKind::kCheckpoint,
                                  &MessageDecoder::DecodeCheckpoint, 0, tick);
}

std::optional<CameraFrame> TraceReader::FrameAtOrBefore(Tick tick, Tick earliest) const {
  return LatestRecord<CameraFrame>(*file_, MessageKind::kFrame, &MessageDecoder::DecodeFrame,
                                   earliest, tick);
}

std::vector<TraceLoss> TraceReader::Verify() const {
  if (FlawsInBytes(*file_).empty() && file_->ClosingRoster()) return {};
  return Survey().losses;
}

TraceSurvey TraceReader::Outline() const {
  std::optional<TraceTotals> totals = StoredTotals(file_->mcap());
  if (!totals || totals->streams.size() != Streams().size() ||
      totals->ticks > header().rate.TickAt(Time{} + kMaxTraceDuration) || !Verify().empty()) {
    return Survey();
  }
  const Tick ticks = totals->ticks;
  return {*std::move(totals), ticks};
}

TraceSurvey TraceReader::Survey() const {
  TraceSurvey survey;
  TraceCursor cursor = Read({.samples = true,
                             .events = true,
                             .hashes = true,
                             .checkpoints = true,
                             .frames = true,
                             .on_loss = OnLoss::kSkip});
  while (const TraceRecord* record = cursor.Next()) CountRecord(*record, survey);
  survey.streams.resize(Streams().size());
  survey.ticks = cursor.ticks();
  survey.sound_ticks = cursor.sound_ticks();

  std::vector<TraceLoss>& losses = survey.losses;
  losses.assign(cursor.losses().begin(), cursor.losses().end());
  const std::vector<TraceLoss> flaws = FlawsInBytes(*file_);
  if (!flaws.empty()) {
    losses.insert(losses.end(), cursor.harmless_damage().begin(), cursor.harmless_damage().end());
  }
  for (const TraceLoss& flaw : flaws) {
    if (!IsExplained(flaw, losses)) losses.push_back(flaw);
  }
  std::stable_sort(losses.begin(), losses.end(), [](const TraceLoss& a, const TraceLoss& b) {
    return a.begin_byte < b.begin_byte;
  });
  return survey;
}

}  // namespace afield
