#include "io/trace/mcap/mcap_reader.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/trace/mcap/mcap_block_reader.h"
#include "io/trace/mcap/mcap_file.h"

namespace afield {
namespace {

// The wanted messages of one block, in order of time.
struct OpenBlock {
  uint64_t begin_byte = 0;
  std::vector<char> payloads{};
  std::vector<McapMessage> messages{};
  size_t next = 0;

  std::pair<uint64_t, uint64_t> key() const { return {messages[next].log_time_ns, begin_byte}; }
};

bool ComesLater(const OpenBlock& a, const OpenBlock& b) { return a.key() > b.key(); }

bool DescribesAllChannels(const McapSummary& summary) {
  const McapCatalogue& catalogue = summary.catalogue;
  for (const auto& [id, count] : summary.message_counts) {
    if (!catalogue.channels.contains(id)) return false;
  }
  for (const auto& [id, channel] : catalogue.channels) {
    if (channel.schema_id != 0 && !catalogue.schemas.contains(channel.schema_id)) return false;
  }
  return !summary.message_counts.empty();
}

// Makes up for what the summary lacks by reading every block.
void CompleteSummary(const McapFile& file, McapSummary& summary) {
  summary.message_counts.clear();
  McapBlockReader reader(file.input(), MissingCrc::kAccept);
  for (const McapBlock& block : file.layout().blocks) {
    McapParser records(reader.Read(block).value_or(""));
    while (!records.rest().empty()) {
      const McapRecord record = TakeRecord(records);
      summary.catalogue.Add(record);
      if (record.opcode == McapOpcode::kMessage) {
        ++summary.message_counts[McapParser(record.content).Take<uint16_t>()];
      }
    }
  }
}

}  // namespace

class McapCursor::Impl {
 public:
  Impl(std::shared_ptr<const McapFile> file, std::span<const uint16_t> channel_ids)
      : file_(std::move(file)),
        reader_(file_->input(), MissingCrc::kAccept),
        channel_ids_(channel_ids.begin(), channel_ids.end()) {
    std::sort(channel_ids_.begin(), channel_ids_.end());
    uint64_t bits = 0;
    for (const uint16_t id : channel_ids_) bits |= McapBlock::BitOf(id);
    for (const McapBlock& block : file_->layout().blocks) {
      if ((block.channel_bits & bits) != 0 || block.kind == McapBlock::Kind::kGarbage) {
        waiting_.push_back(&block);
      }
    }
    std::sort(waiting_.begin(), waiting_.end(), [](const McapBlock* a, const McapBlock* b) {
      return std::tie(a->first_time_ns, a->begin_byte) > std::tie(b->first_time_ns, b->begin_byte);
    });
    if (file_->ending() != McapFile::Ending::kClosed && !file_->layout().data_end_byte) {
      damage_.push_back(file_->DescribeEnding());
    }
  }

  const McapMessage* Next() {
    PassLastMessage();
    while (!waiting_.empty() &&
           (open_.empty() || std::pair(waiting_.back()->first_time_ns,
                                       waiting_.back()->begin_byte) < open_.front().key())) {
      Open(*waiting_.back());
      waiting_.pop_back();
    }
    return open_.empty() ? nullptr : &open_.front().messages[open_.front().next];
  }

  std::span<const McapDamage> damage() const { return damage_; }

 private:
  void PassLastMessage() {
    if (open_.empty()) return;
    std::pop_heap(open_.begin(), open_.end(), ComesLater);
    OpenBlock& block = open_.back();
    if (++block.next < block.messages.size()) {
      std::push_heap(open_.begin(), open_.end(), ComesLater);
    } else {
      open_bytes_ -= block.payloads.capacity();
      open_.pop_back();
    }
  }

  void Open(const McapBlock& block) {
    absl::StatusOr<std::string_view> bytes = reader_.Read(block);
    if (open_bytes_ > kMaxMcapBlockBytes) bytes = BadInput("too many chunks overlap in time");
    if (!bytes.ok()) {
      damage_.push_back({block.begin_byte, block.end_byte, std::string(bytes.status().message())});
      return;
    }
    OpenBlock open{.begin_byte = block.begin_byte};
    McapParser records(*bytes);
    size_t size = 0;
    while (const std::optional<McapMessage> message = TakeMessage(records)) {
      if (!std::binary_search(channel_ids_.begin(), channel_ids_.end(), message->channel_id))
        continue;
      open.messages.push_back(*message);
      size += message->data.size();
    }
    if (open.messages.empty()) return;
    open.payloads.resize(size);
    char* free = open.payloads.data();
    for (McapMessage& message : open.messages) {
      const std::string_view data = std::exchange(message.data, {free, message.data.size()});
      free = std::copy(data.begin(), data.end(), free);
    }
    std::stable_sort(open.messages.begin(), open.messages.end(),
                     [](const auto& a, const auto& b) { return a.log_time_ns < b.log_time_ns; });
    open_bytes_ += open.payloads.capacity();
    open_.push_back(std::move(open));
    std::push_heap(open_.begin(), open_.end(), ComesLater);
  }

  std::shared_ptr<const McapFile> file_;
  McapBlockReader reader_;
  std::vector<uint16_t> channel_ids_;      // Sorted.
  std::vector<const McapBlock*> waiting_;  // The earliest is last.
  std::vector<OpenBlock> open_;            // A heap. Its front holds the message last given.
  uint64_t open_bytes_ = 0;
  std::vector<McapDamage> damage_;
};

McapCursor::McapCursor(std::shared_ptr<const McapFile> file, std::span<const uint16_t> channel_ids)
    : impl_(std::make_unique<Impl>(std::move(file), channel_ids)) {}
McapCursor::McapCursor(McapCursor&& other) noexcept = default;
McapCursor& McapCursor::operator=(McapCursor&& other) noexcept = default;
McapCursor::~McapCursor() = default;

const McapMessage* McapCursor::Next() { return impl_->Next(); }
std::span<const McapDamage> McapCursor::damage() const { return impl_->damage(); }

absl::StatusOr<McapReader> McapReader::Open(const std::string& path) {
  AFIELD_ASSIGN_OR_RETURN(InputFile input, InputFile::Open(path));
  std::optional<McapFile> file = McapFile::From(std::move(input));
  if (!file) {
    return BadInput(path, ": byte 0: is not an MCAP file, since it does not begin with MCAP's ",
                    "magic. Check that it is the right file, and that it is not compressed.");
  }
  McapSummary summary = file->summary().value_or(McapSummary{});
  if (!DescribesAllChannels(summary)) CompleteSummary(*file, summary);
  McapReader reader;
  for (auto& [id, channel] : summary.catalogue.channels) {
    const McapSchema& schema = summary.catalogue.schemas[channel.schema_id];
    reader.topics_.push_back({std::move(channel), schema, summary.message_counts[id]});
  }
  reader.file_ = std::make_shared<const McapFile>(*std::move(file));
  return reader;
}

const std::string& McapReader::profile() const { return file_->layout().profile; }
const std::string& McapReader::library() const { return file_->layout().library; }

McapCursor McapReader::Read(std::span<const uint16_t> channel_ids) const {
  return {file_, channel_ids};
}

}  // namespace afield
