#include "io/trace/message_walker.h"

#include <algorithm>
#include <utility>

namespace afield {
namespace {

// Later ones are merged into the last.
constexpr size_t kMaxListedLosses = 100;

}  // namespace

MessageWalker::MessageWalker(const TraceFile& file, Time start, const TraceQuery& query)
    : file_(file),
      rate_(file.header().rate),
      start_(start),
      on_loss_(query.on_loss),
      wants_events_(query.events),
      reader_(file.mcap().input(), MissingCrc::kRefuse) {
  const std::vector<McapBlock>& blocks = file.mcap().layout().blocks;
  // Starting a block early shows whether anything is missing just before the start.
  while (next_block_ + 1 < blocks.size() &&
         blocks[next_block_ + 1].last_time_ns < static_cast<uint64_t>(start.ns)) {
    ++next_block_;
  }
}

const MessageWalker::Message* MessageWalker::Next() {
  while (!finished_ && !stopped()) {
    const std::optional<McapMessage> message = TakeMessage(records_);
    if (!message) {
      if (!OpenNextBlock()) Finish();
    } else if (Admit(*message) && !stopped() && message_.time >= start_) {
      return &message_;
    }
  }
  return nullptr;
}

bool MessageWalker::OpenNextBlock() {
  // Chunks end between ticks.
  if (progress_.last_sample)
    progress_.whole_until =
        std::max(progress_.whole_until, rate_.EndOf(rate_.TickAt(*progress_.last_sample)));
  progress_.last_sample.reset();
  const std::vector<McapBlock>& blocks = file_.mcap().layout().blocks;
  if (next_block_ == blocks.size()) return false;
  const size_t index = next_block_++;
  block_ = &blocks[index];
  borrowed_ = file_.recent_blocks().Find(index);
  const absl::StatusOr<std::string_view> bytes =
      borrowed_ ? std::string_view(*borrowed_) : reader_.Read(*block_);
  records_ = McapParser(bytes.value_or(""));
  if (bytes.ok()) {
    if (!borrowed_) file_.recent_blocks().Keep(index, *bytes);
    return true;
  }
  if (!damage_) {
    damage_ = {.begin_byte = block_->begin_byte, .cause = std::string(bytes.status().message())};
  }
  damage_->end_byte = block_->end_byte;
  return true;
}

bool MessageWalker::Admit(const McapMessage& message) {
  const MessageKind kind = KindOfMessage(message.data);
  if (kind == MessageKind::kHeader || kind == MessageKind::kForeign) return false;
  const Time time{static_cast<int64_t>(message.log_time_ns)};
  message_.batch = nullptr;
  const Batch* batch =
      kind == MessageKind::kBatch ? decoder_.DecodeBatch(message.data, wants_events_) : nullptr;
  if (batch != nullptr && (batch->begin < progress_.time || batch->begin > time)) batch = nullptr;
  const Time begin = batch != nullptr ? batch->begin : time;
  const bool has_sought = is_first_ && begin < start_;
  // Numbers wrap round.
  const auto jump = has_sought ? 0 : static_cast<int32_t>(message.sequence - next_number_);
  if (jump < 0 && !is_first_) {
    Lose(TraceLoss::Kind::kBadRecord, "a record is repeated or out of order");
    return false;
  }
  const Time known = is_first_ ? start_ : progress_.time;
  if (closed_ || time < progress_.time || time > Time{} + kMaxTraceDuration ||
      time - known > kMaxTraceSilence) {
    if (jump == 0) ++next_number_;
    Lose(TraceLoss::Kind::kBadRecord, "a record's time is out of order or out of range");
    return false;
  }

  is_first_ = false;
  message_ = {kind, time, message.data, batch};
  next_number_ = message.sequence + 1;
  if (jump != 0 && begin >= start_) {
    LoseUpTo(begin);
  } else if (damage_ && harmless_damage_.size() < kMaxListedLosses) {
    harmless_damage_.push_back(*damage_);
  }
  damage_.reset();
  good_byte_ = block_->end_byte;
  progress_before_ = progress_;
  progress_.time = time;
  progress_.whole_until = std::max(progress_.whole_until, time);
  return Open();
}

// False if the message has nothing for a cursor.
bool MessageWalker::Open() {
  bool ends_with_sample = message_.kind == MessageKind::kSample;
  if (message_.kind == MessageKind::kBatch) {
    if (message_.batch == nullptr) {
      Reject("a batch is malformed");
      return false;
    }
    ends_with_sample = message_.batch->ends_with_sample;
  } else if (message_.kind == MessageKind::kRoster) {
    const std::optional<Roster> roster = decoder_.DecodeRoster(message_.data);
    if (!roster) Reject("a roster is malformed");
    closed_ = roster && roster->closes_run;
    if (!roster || !roster->declares) return false;
    ends_with_sample = true;
  }
  if (ends_with_sample) progress_.last_sample = message_.time;
  return true;
}

void MessageWalker::LoseUpTo(Time time) {
  const bool is_new_block = good_byte_ != block_->end_byte;
  TraceLoss loss =
      damage_.value_or(TraceLoss{.kind = TraceLoss::Kind::kMissing,
                                 .begin_byte = is_new_block ? good_byte_ : block_->begin_byte,
                                 .end_byte = is_new_block ? block_->begin_byte : block_->end_byte,
                                 .cause = "records are missing"});
  // The chunk may begin with quiet ticks, which only its hashes show.
  const std::optional<Tick> first_tick = is_new_block ? FirstHashedTick() : std::nullopt;
  if (first_tick && *first_tick >= 0 && *first_tick <= rate_.TickAt(time)) {
    time = rate_.StartOf(*first_tick);
  }
  Report(std::move(loss), progress_.whole_until, time);
}

// In the rest of the chunk, from the last message on.
std::optional<Tick> MessageWalker::FirstHashedTick() const {
  MessageDecoder decoder;
  McapParser ahead = records_;
  for (std::optional message = McapMessage{.data = message_.data}; message;
       message = TakeMessage(ahead)) {
    const Batch* batch = decoder.DecodeBatch(message->data, /*with_events=*/false);
    if (batch != nullptr && !batch->hashes.hashes.empty()) return batch->hashes.first_tick;
    if (const auto* hashes = std::get_if<HashBatch>(decoder.DecodeHashBatch(message->data))) {
      return hashes->first_tick;
    }
  }
  return std::nullopt;
}

void MessageWalker::Lose(TraceLoss::Kind kind, std::string_view cause) {
  // The loss may be anywhere in a batch.
  const Progress& sound = message_.batch != nullptr ? progress_before_ : progress_;
  Report({kind, block_->begin_byte, block_->end_byte, std::nullopt, std::string(cause)},
         sound.whole_until, progress_.time);
}

void MessageWalker::Reject(std::string_view cause) {
  progress_ = progress_before_;
  Lose(TraceLoss::Kind::kBadRecord, cause);
}

void MessageWalker::Finish() {
  finished_ = true;
  if (closed_) {
    if (damage_) harmless_damage_.push_back(*damage_);
    return;
  }
  const std::optional<TraceLoss> ending = file_.FlawInEnding();
  if (damage_) Report(*damage_, progress_.whole_until, std::nullopt);
  if (ending && !stopped()) Report(*ending, progress_.whole_until, std::nullopt);
  if (!damage_ && !ending) {
    Report({TraceLoss::Kind::kNeverClosed, good_byte_, good_byte_, std::nullopt,
            "the recording stops before the run ends"},
           progress_.whole_until, std::nullopt);
  }
}

void MessageWalker::Report(TraceLoss loss, Time from, std::optional<Time> to) {
  ++loss_count_;
  if (!sound_until_) sound_until_ = from;
  if (to) to = std::max(*to, from);
  loss.span = {from, to};
  const bool repeats = !losses_.empty() && losses_.back().kind == loss.kind &&
                       losses_.back().begin_byte == loss.begin_byte;
  if (!repeats && losses_.size() < kMaxListedLosses) {
    losses_.push_back(std::move(loss));
    return;
  }
  TraceLoss& last = losses_.back();
  last.end_byte = std::max(last.end_byte, loss.end_byte);
  last.span = {last.span.value_or(*loss.span).from, to};
  if (!repeats) last.cause = "there is damage in many places";
}

}  // namespace afield
