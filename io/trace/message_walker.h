// Decides which of a trace's messages can be trusted, and what damage has cost. Only TraceCursor
// uses it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/trace/codec/message_decoder.h"
#include "io/trace/codec/message_kind.h"
#include "io/trace/mcap/mcap_block_reader.h"
#include "io/trace/trace_cursor.h"
#include "io/trace/trace_file.h"

namespace afield {

// The lower half of a cursor. It walks a trace's messages in file order without unpacking them,
// checks their numbers and times, and keeps the account of what is lost.
//
// A trace numbers its messages, across all channels. So damage is known to have cost records
// exactly when the numbers jump, whichever kinds a cursor wants.
class MessageWalker {
 public:
  struct Message {
    MessageKind kind = MessageKind::kForeign;
    Time time{};
    std::string_view data{};
    const Batch* batch = nullptr;  // If it is one. It begins no earlier than the message before.
  };

  // Messages before `start` are passed over, and so are losses that end before it.
  MessageWalker(const TraceFile& file, Time start, const TraceQuery& query);

  // Null at the end. It gives no header, and no roster but one that declares a stream.
  const Message* Next();
  // Reports a loss in, or just before, the last message.
  void Lose(TraceLoss::Kind kind, std::string_view cause);
  // Reports that the last message is bad, and stops believing its time.
  void Reject(std::string_view cause);

  bool stopped() const { return on_loss_ == OnLoss::kStop && !losses_.empty(); }
  // Counts every loss, even those that have been merged in the list.
  uint64_t loss_count() const { return loss_count_; }
  const std::vector<TraceLoss>& losses() const { return losses_; }
  const std::vector<TraceLoss>& harmless_damage() const { return harmless_damage_; }
  Tick sound_ticks() const { return rate_.TickAt(sound_until_.value_or(progress_.whole_until)); }
  Tick ticks() const { return rate_.TickAt(progress_.whole_until); }

 private:
  // How far the messages have come.
  struct Progress {
    Time time{};
    Time whole_until{};                 // Ticks that end by this time have had all their samples.
    std::optional<Time> last_sample{};  // In this chunk.
  };

  bool OpenNextBlock();
  bool Admit(const McapMessage& message);
  bool Open();
  void LoseUpTo(Time time);
  std::optional<Tick> FirstHashedTick() const;
  void Finish();
  void Report(TraceLoss loss, Time from, std::optional<Time> to);

  const TraceFile& file_;
  const TickRate rate_;
  const Time start_;
  const OnLoss on_loss_;
  const bool wants_events_;
  McapBlockReader reader_;
  MessageDecoder decoder_;

  size_t next_block_ = 0;
  const McapBlock* block_ = nullptr;
  std::shared_ptr<const std::string> borrowed_;  // The block, if another cursor read it first.
  McapParser records_{""};
  Message message_;
  bool is_first_ = true;
  uint32_t next_number_ = 1;
  uint64_t good_byte_ = 0;  // The end of the block of the last good message.
  bool closed_ = false;
  bool finished_ = false;

  Progress progress_;
  Progress progress_before_;         // The last message.
  std::optional<Time> sound_until_;  // What whole_until was at the first loss.
  std::optional<TraceLoss> damage_;  // Since the last good message.
  uint64_t loss_count_ = 0;
  std::vector<TraceLoss> losses_;
  std::vector<TraceLoss> harmless_damage_;
};

}  // namespace afield
