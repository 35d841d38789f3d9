#include "io/trace/trace_file.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/escaping.h"
#include "afield/text.h"
#include "core/base/number_text.h"
#include "core/base/status_macros.h"
#include "io/trace/codec/message_decoder.h"
#include "io/trace/codec/message_kind.h"
#include "io/trace/mcap/mcap_block_reader.h"

namespace afield {
namespace {

const McapMap* TraceMetadata(const McapLayout& layout) {
  const auto found = layout.metadata.find(std::string(kTraceMetadataName));
  return found == layout.metadata.end() ? nullptr : &found->second;
}

// Zero if the metadata has none.
uint32_t VersionInMetadata(const McapLayout& layout) {
  const McapMap* metadata = TraceMetadata(layout);
  if (metadata == nullptr) return 0;
  const auto found = metadata->find(std::string(kFormatVersionKey));
  uint32_t version = 0;
  return found != metadata->end() && ParseInto(found->second, version) ? version : 0;
}

absl::Status NewerVersion(const std::string& path, uint32_t version) {
  return BadInput(path, ": is a trace of format version ", version, ", which is newer than this ",
                  "afield reads (", kTraceFormatVersion, "). Use a newer afield.");
}

// The header is in the first chunk, and its spare copy in the last. Garbage may lie beside either.
std::optional<TraceHeader> FindHeader(const McapFile& file, std::optional<McapDamage>& damage) {
  constexpr size_t kBlocksAtEachEnd = 3;
  const std::vector<McapBlock>& blocks = file.layout().blocks;
  McapBlockReader reader(file.input(), MissingCrc::kRefuse);
  MessageDecoder decoder;
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (i >= kBlocksAtEachEnd && i + kBlocksAtEachEnd < blocks.size()) continue;
    const auto note = [&](std::string cause) {
      if (!damage) damage = {blocks[i].begin_byte, blocks[i].end_byte, std::move(cause)};
    };
    const absl::StatusOr<std::string_view> bytes = reader.Read(blocks[i]);
    if (!bytes.ok()) note(std::string(bytes.status().message()));
    McapParser records(bytes.value_or(""));
    while (const std::optional<McapMessage> message = TakeMessage(records)) {
      if (KindOfMessage(message->data) != MessageKind::kHeader) continue;
      if (std::optional<TraceHeader> header = decoder.DecodeHeader(message->data)) return header;
      note("it is malformed, or its JSON is past the limits on nesting, keys or values");
    }
  }
  return std::nullopt;
}

absl::Status NoHeader(const McapFile& file, std::optional<McapDamage> damage) {
  const std::string& path = file.input().path();
  const McapLayout& layout = file.layout();
  const bool is_closed = file.ending() == McapFile::Ending::kClosed;
  // afield also exports MCAP files that are not traces.
  if (layout.has_header && TraceMetadata(layout) == nullptr &&
      (is_closed || !layout.library.starts_with("afield"))) {
    const std::string writer = absl::CHexEscape(layout.library.substr(0, 80));
    return BadInput(path, ": byte ", kMcapMagic.size(), ": is an MCAP file",
                    writer.empty() ? "" : Cat(" written by \"", writer, "\""),
                    ", but not an afield trace. If it is a ROS 2 bag, make a trace of it with "
                    "`afield import`.");
  }
  if (!damage && !is_closed) damage = file.DescribeEnding();
  if (!damage) damage = {kMcapMagic.size(), kMcapMagic.size(), "it has been taken out"};
  return BadInput(path, ": byte ", damage->begin_byte, ": the trace's header is lost (",
                  damage->cause, "), and without its game and level nothing can be used. ",
                  "Find another copy of the file.");
}

// Keeps the first copy of each declaration.
void AddDeclaration(const Sample& sample, std::vector<std::optional<Sample>>& found) {
  if (!std::holds_alternative<StreamDeclaration>(sample.payload)) return;
  if (sample.stream >= kMaxTraceStreams) return;
  if (sample.stream >= found.size()) found.resize(sample.stream + 1);
  if (!found[sample.stream]) found[sample.stream] = sample;
}

void SearchForDeclarations(const McapFile& file, std::vector<std::optional<Sample>>& found) {
  McapBlockReader reader(file.input(), MissingCrc::kRefuse);
  MessageDecoder decoder;
  for (const McapBlock& block : file.layout().blocks) {
    McapParser records(reader.Read(block).value_or(""));
    while (const std::optional<McapMessage> message = TakeMessage(records)) {
      const MessageKind kind = KindOfMessage(message->data);
      if (kind == MessageKind::kRoster) {
        const Roster roster = decoder.DecodeRoster(message->data).value_or(Roster{});
        for (const Sample& sample : roster.declarations) AddDeclaration(sample, found);
      } else if (kind == MessageKind::kSample) {
        const TraceRecord* record = decoder.DecodeSample(message->data);
        if (record != nullptr) AddDeclaration(std::get<Sample>(*record), found);
      }
    }
  }
}

}  // namespace

std::shared_ptr<const std::string> RecentBlocks::Find(size_t block) const {
  const std::lock_guard lock(mutex_);
  for (const Entry& entry : entries_) {
    if (entry.block == block) return entry.records;
  }
  return nullptr;
}

void RecentBlocks::Keep(size_t block, std::string_view records) {
  constexpr size_t kMostBytes = 2 << 20;
  if (records.size() > kMostBytes) return;
  Entry newest{block, std::make_shared<const std::string>(records)};
  const std::lock_guard lock(mutex_);
  entries_[1] = std::exchange(entries_[0], std::move(newest));
}

absl::StatusOr<std::shared_ptr<const TraceFile>> TraceFile::Open(const std::string& path) {
  AFIELD_ASSIGN_OR_RETURN(InputFile input, InputFile::Open(path));
  if (input.size() == 0) {
    return BadInput(path, ": is empty, so it is not an afield trace. Record or copy it again.");
  }
  std::optional<McapFile> mcap = McapFile::From(std::move(input));
  if (!mcap) {
    return BadInput(path,
                    ": byte 0: is not an afield trace, since it does not begin as MCAP files ",
                    "do. If it is a sensor log, make a trace of it with `afield import`.");
  }
  if (const uint32_t version = VersionInMetadata(mcap->layout()); version > kTraceFormatVersion) {
    return NewerVersion(path, version);
  }
  std::optional<McapDamage> damage;
  std::optional<TraceHeader> header = FindHeader(*mcap, damage);
  if (!header) return NoHeader(*mcap, std::move(damage));
  if (header->format_version > kTraceFormatVersion)
    return NewerVersion(path, header->format_version);
  return std::make_shared<const TraceFile>(*std::move(mcap), *std::move(header));
}

const std::vector<Sample>& TraceFile::Streams() const {
  std::call_once(streams_found_, [this] {
    std::vector<std::optional<Sample>> found;
    if (const std::optional<Roster> roster = ClosingRoster()) {
      for (const Sample& sample : roster->declarations) AddDeclaration(sample, found);
    } else {
      SearchForDeclarations(mcap_, found);
    }
    for (std::optional<Sample>& sample : found) {
      const Sample stand_in{.stream = static_cast<StreamId>(streams_.size()),
                            .arrival = streams_.empty() ? Time{} : streams_.back().arrival,
                            .payload = StreamDeclaration{std::string(kLostStreamName)}};
      streams_.push_back(std::move(sample).value_or(stand_in));
    }
  });
  return streams_;
}

std::optional<Roster> TraceFile::ClosingRoster() const {
  if (mcap_.layout().blocks.empty()) return std::nullopt;
  McapBlockReader reader(mcap_.input(), MissingCrc::kRefuse);
  McapParser records(reader.Read(mcap_.layout().blocks.back()).value_or(""));
  while (const std::optional<McapMessage> message = TakeMessage(records)) {
    if (KindOfMessage(message->data) != MessageKind::kRoster) continue;
    std::optional<Roster> roster = MessageDecoder().DecodeRoster(message->data);
    if (roster && roster->closes_run) return roster;
  }
  return std::nullopt;
}

std::optional<TraceLoss> TraceFile::FlawInEnding() const {
  using Ending = McapFile::Ending;
  if (mcap_.ending() == Ending::kClosed) return std::nullopt;
  McapDamage damage = mcap_.DescribeEnding();
  TraceLoss loss{TraceLoss::Kind::kCut, damage.begin_byte, damage.end_byte, std::nullopt,
                 std::move(damage.cause)};
  if (mcap_.ending() == Ending::kBetweenRecords) loss.kind = TraceLoss::Kind::kNeverClosed;
  if (mcap_.ending() == Ending::kDamagedSummary) loss.kind = TraceLoss::Kind::kDamaged;
  return loss;
}

}  // namespace afield
