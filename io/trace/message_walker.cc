#include "io/trace/message_walker.h"

#include <algorithm>
#include <utility>

namespace afield {
namespace {

// Later ones are merged into the last.
constexpr size_t kMaxListedLosses = 100;

}  // namespace

MessageWalker::MessageWalker(const TraceFile& file, Time start, OnLoss on_loss)
    : file_(file),
      rate_(file.header().rate),
      start_(start),
      on_loss_(on_loss),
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
  const bool has_sought = is_first_ && time < start_;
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
  message_ = {kind, time, message.data};
  next_number_ = message.sequence + 1;
  if (jump != 0 && time >= start_) {
    LoseUpTo(time);
  } else if (damage_ && harmless_damage_.size() < kMaxListedLosses) {
    harmless_damage_.push_back(*damage_);
  }
  damage_.reset();
  good_byte_ = block_->end_byte;
  progress_before_ = progress_;
  progress_.time = time;
  progress_.whole_until = std::max(progress_.whole_until, time);
  if (kind == MessageKind::kSample) progress_.last_sample = time;
  if (kind != MessageKind::kRoster) return true;
  const std::optional<Roster> roster = decoder_.DecodeRoster(message.data);
  if (!roster) Reject("a roster is malformed");
  closed_ = roster && roster->closes_run;
  return false;
}

void MessageWalker::LoseUpTo(Time time) {
  const bool is_new_block = good_byte_ != block_->end_byte;
  TraceLoss loss =
      damage_.value_or(TraceLoss{.kind = TraceLoss::Kind::kMissing,
                                 .begin_byte = is_new_block ? good_byte_ : block_->begin_byte,
                                 .end_byte = is_new_block ? block_->begin_byte : block_->end_byte,
                                 .cause = "records are missing"});
  // The chunk may begin with quiet ticks, which only its hashes show.
  McapParser ahead = records_;
  std::optional<McapMessage> message = McapMessage{.data = message_.data};
  while (message && KindOfMessage(message->data) != MessageKind::kHashBatch)
    message = TakeMessage(ahead);
  const TraceRecord* batch =
      message && is_new_block ? decoder_.DecodeHashBatch(message->data) : nullptr;
  if (batch != nullptr) {
    const Tick first_tick = std::get<HashBatch>(*batch).first_tick;
    if (first_tick >= 0 && first_tick <= rate_.TickAt(time)) time = rate_.StartOf(first_tick);
  }
  Report(std::move(loss), time);
}

void MessageWalker::Lose(TraceLoss::Kind kind, std::string_view cause) {
  Report({kind, block_->begin_byte, block_->end_byte, std::nullopt, std::string(cause)},
         progress_.time);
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
  if (damage_) Report(*damage_, std::nullopt);
  if (ending && !stopped()) Report(*ending, std::nullopt);
  if (!damage_ && !ending) {
    Report({TraceLoss::Kind::kNeverClosed, good_byte_, good_byte_, std::nullopt,
            "the recording stops before the run ends"},
           std::nullopt);
  }
}

void MessageWalker::Report(TraceLoss loss, std::optional<Time> to) {
  ++loss_count_;
  if (!sound_until_) sound_until_ = progress_.whole_until;
  if (to) to = std::max(*to, progress_.whole_until);
  loss.span = {progress_.whole_until, to};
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
