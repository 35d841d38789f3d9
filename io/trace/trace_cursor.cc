#include "io/trace/trace_cursor.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "afield/text.h"
#include "io/trace/message_walker.h"

namespace afield {
namespace {

// Where to start for `tick`, which may be anything.
Time StartTime(TickRate rate, Tick tick) {
  return rate.StartOf(std::clamp<Tick>(tick, 0, rate.TickAt(Time{} + kMaxTraceDuration) + 1));
}

// Checks that numbers count up by one, except across a loss.
class Counter {
 public:
  enum class Step : uint8_t { kNext, kGap, kBackwards };

  explicit Counter(bool starts_anywhere) : starts_anywhere_(starts_anywhere) {}

  Step Take(uint64_t first, uint64_t count, uint64_t loss_count) {
    if (first < next_ || first + count < first) return Step::kBackwards;
    const bool may_jump = std::exchange(starts_anywhere_, false) || loss_count != loss_count_;
    const bool is_gap = first != next_ && !may_jump;
    next_ = first + count;
    // A gap is about to be counted as a loss, which excuses no second one.
    loss_count_ = loss_count + (is_gap ? 1 : 0);
    return is_gap ? Step::kGap : Step::kNext;
  }

 private:
  bool starts_anywhere_;
  uint64_t next_ = 0;
  uint64_t loss_count_ = 0;
};

}  // namespace

class TraceCursor::Impl {
 public:
  Impl(std::shared_ptr<const TraceFile> file, const TraceQuery& query)
      : file_(std::move(file)),
        query_(query),
        rate_(file_->header().rate),
        start_(StartTime(rate_, query.from_tick)),
        walker_(*file_, start_, query),
        sequences_(query.from_tick > 0),
        hashed_ticks_(query.from_tick > 0) {
    if (!query.samples || query.from_tick <= 0) return;
    for (const Sample& declaration : file_->Streams()) {
      if (declaration.arrival >= start_) break;
      streams_.push_back(StateOfSpare(declaration));
    }
  }

  const TraceRecord* Next() {
    while (held_ == nullptr) {
      if (batch_ != nullptr && !walker_.stopped()) {
        held_ = NextOfBatch();
      } else if (const MessageWalker::Message* message = walker_.Next()) {
        held_ = Decode(*message);
      } else {
        return nullptr;
      }
      if (walker_.stopped()) held_ = nullptr;
    }
    if (const auto* sample = std::get_if<Sample>(held_)) {
      if (streams_.size() < StreamsNeededBy(*sample)) return NextSpare(*sample);
      if (std::holds_alternative<StreamDeclaration>(sample->payload)) {
        streams_.push_back(StreamState::kDeclared);
      }
    }
    return std::exchange(held_, nullptr);
  }

  const MessageWalker& walker() const { return walker_; }

 private:
  enum class StreamState : uint8_t { kDeclared, kLost };

  static StreamState StateOfSpare(const Sample& declaration) {
    const bool is_lost = std::get<StreamDeclaration>(declaration.payload).name == kLostStreamName;
    return is_lost ? StreamState::kLost : StreamState::kDeclared;
  }

  // How many streams must have been declared before this sample.
  static uint64_t StreamsNeededBy(const Sample& sample) {
    if (std::holds_alternative<EndOfRun>(sample.payload)) return 0;
    return uint64_t{sample.stream} + (sample.is_data() ? 1 : 0);
  }

  const TraceRecord* NextSpare(const Sample& before) {
    Sample& spare = spare_.emplace<Sample>(file_->Streams()[streams_.size()]);
    spare.arrival = before.arrival;
    spare.sequence = before.sequence;
    streams_.push_back(StateOfSpare(spare));
    return &spare_;
  }

  std::nullptr_t Reject(std::string_view cause) {
    // Some of an open batch has been handed out, so its time must stand.
    batch_ != nullptr ? walker_.Lose(TraceLoss::Kind::kBadRecord, cause) : walker_.Reject(cause);
    return nullptr;
  }

  // Null if the message is not wanted, or is lost.
  const TraceRecord* Decode(const MessageWalker::Message& message) {
    switch (message.kind) {
      case MessageKind::kBatch:
        return OpenBatch(*message.batch, message.time);
      case MessageKind::kRoster:
        if (!query_.samples) return nullptr;
        unpacked_ = decoder_.DecodeRoster(message.data).value_or(Roster{{{}}}).declarations[0];
        return CheckSample(&unpacked_, message.time);
      case MessageKind::kSample:
        return query_.samples ? CheckSample(decoder_.DecodeSample(message.data), message.time)
                              : nullptr;
      case MessageKind::kEvent:
        if (!query_.events) return nullptr;
        return CheckOutput<RecordedEvent>(decoder_.DecodeEvent(message.data), message.time);
      case MessageKind::kCheckpoint:
        if (!query_.checkpoints) return nullptr;
        return CheckOutput<Checkpoint>(decoder_.DecodeCheckpoint(message.data), message.time);
      case MessageKind::kFrame:
        if (!query_.frames) return nullptr;
        return CheckOutput<CameraFrame>(decoder_.DecodeFrame(message.data), message.time);
      case MessageKind::kHashBatch:
        return query_.hashes ? CheckHashes(decoder_.DecodeHashBatch(message.data), message.time)
                             : nullptr;
      default:
        return nullptr;
    }
  }

  std::nullptr_t OpenBatch(const Batch& batch, Time time) {
    Tick tick = rate_.TickAt(batch.begin - Duration{1});
    for (const RecordedEvent& event : batch.events) {
      if (event.tick < std::exchange(tick, event.tick) || tick >= rate_.TickAt(time)) {
        return Reject("an event's tick is out of order, or outside its batch");
      }
    }
    if (query_.samples) {
      if (!samples_.Start(batch.samples, batch.begin, time)) return Reject("samples are malformed");
      const bool ends_at_time = !samples_.empty() && samples_.last_arrival() == time;
      if (batch.ends_with_sample != ends_at_time) return Reject("a batch's log time is wrong");
    }
    batch_ = &batch;
    batch_time_ = time;
    next_event_ = 0;
    return nullptr;
  }

  // Samples and events in order of time, and then the hashes. Null as for Decode.
  const TraceRecord* NextOfBatch() {
    const RecordedEvent* event =
        next_event_ < batch_->events.size() ? &batch_->events[next_event_] : nullptr;
    if (!samples_.empty()) {
      const Time arrival = samples_.next_arrival();
      if (event == nullptr || arrival < rate_.EndOf(event->tick)) {
        const TraceRecord* record = samples_.Next();
        return arrival >= start_ ? CheckSample(record, arrival) : nullptr;
      }
    }
    if (event != nullptr) {
      ++next_event_;
      if (event->tick < query_.from_tick) return nullptr;
      unpacked_ = *event;
      return &unpacked_;
    }
    const TraceRecord* hashes = nullptr;
    if (query_.hashes && !batch_->hashes.hashes.empty()) {
      hashes_ = batch_->hashes;
      hashes = CheckHashes(&hashes_, batch_time_);
    }
    batch_ = nullptr;
    return hashes;
  }

  const TraceRecord* CheckSample(const TraceRecord* record, Time time) {
    if (record == nullptr) return Reject("a sample is malformed");
    const auto& sample = std::get<Sample>(*record);
    if (sample.arrival != time) return Reject("a sample's arrival is not its log time");
    if (ended_) return Reject("a sample follows the end of the run");
    if (time >= tick_end_) {
      tick_end_ = rate_.EndOf(rate_.TickAt(time));
      samples_in_tick_ = 0;
    }
    // A replay holds a tick's samples at once, and a batch takes almost no room for each.
    if (++samples_in_tick_ > kMaxTraceSamplesInTick) return Reject("a tick has too many samples");
    const bool has_lost = walker_.loss_count() > 0;
    if (!Count(sequences_, sample.sequence, 1, "samples")) return nullptr;
    ended_ = std::holds_alternative<EndOfRun>(sample.payload);
    if (ended_) return record;

    if (!sample.is_data() &&
        (sample.stream < streams_.size() || sample.stream >= kMaxTraceStreams)) {
      return Reject("a stream is declared twice, or out of range");
    }
    const uint64_t needed = StreamsNeededBy(sample);
    if (needed > streams_.size() && !has_lost) return Reject("a sample's stream is not declared");
    if (needed > streams_.size() && needed > file_->Streams().size()) return DropOrphan(sample);
    if (!sample.is_data()) return record;
    const StreamState state = needed > streams_.size()
                                  ? StateOfSpare(file_->Streams()[sample.stream])
                                  : streams_[sample.stream];
    return state == StreamState::kDeclared ? record : DropOrphan(sample);
  }

  // For a sample whose stream has no declaration left.
  std::nullptr_t DropOrphan(const Sample& sample) {
    const StreamId stream = std::min(sample.stream, kMaxTraceStreams);
    if (orphaned_.size() <= stream) orphaned_.resize(stream + 1);
    if (!orphaned_[stream]) {
      walker_.Lose(TraceLoss::Kind::kMissing, Cat("no declaration of stream ", sample.stream,
                                                  " is left, so all its samples are left out"));
    }
    orphaned_[stream] = true;
    return nullptr;
  }

  template <typename Output>
  const TraceRecord* CheckOutput(const TraceRecord* record, Time time) {
    if (record == nullptr) return Reject("a frame, an event or a checkpoint is malformed");
    const Tick tick = std::get<Output>(*record).tick;
    if (tick < 0 || tick != rate_.TickAt(time) - 1) {
      return Reject("the tick of a frame, an event or a checkpoint is not that of its log time");
    }
    return tick >= query_.from_tick ? record : nullptr;
  }

  const TraceRecord* CheckHashes(const TraceRecord* record, Time time) {
    if (record == nullptr) return Reject("a batch of hashes is malformed");
    const auto& batch = std::get<HashBatch>(*record);
    const Tick count = std::ssize(batch.hashes);
    if (batch.first_tick < 0 || batch.first_tick > rate_.TickAt(time) - count) {
      return Reject("a batch of hashes is of ticks that have not happened");
    }
    if (!Count(hashed_ticks_, static_cast<uint64_t>(batch.first_tick), batch.hashes.size(),
               "hashes")) {
      return nullptr;
    }
    if (batch.first_tick >= query_.from_tick) return record;
    const Tick unwanted = query_.from_tick - batch.first_tick;
    if (unwanted >= count) return nullptr;
    spare_ = HashBatch{
        query_.from_tick, {batch.hashes.begin() + unwanted, batch.hashes.end()}, batch.tag_bits};
    return &spare_;
  }

  // False if the record is to be left out.
  bool Count(Counter& counter, uint64_t first, uint64_t count, std::string_view what) {
    const Counter::Step step = counter.Take(first, count, walker_.loss_count());
    if (step == Counter::Step::kBackwards) Reject(Cat(what, " are repeated or out of order"));
    if (step == Counter::Step::kGap)
      walker_.Lose(TraceLoss::Kind::kMissing, Cat(what, " are missing"));
    return step != Counter::Step::kBackwards && !walker_.stopped();
  }

  const std::shared_ptr<const TraceFile> file_;
  const TraceQuery query_;
  const TickRate rate_;
  const Time start_;
  MessageWalker walker_;
  MessageDecoder decoder_;

  const Batch* batch_ = nullptr;  // While its records are being handed out.
  Time batch_time_;
  SampleUnpacker samples_;
  size_t next_event_ = 0;
  TraceRecord unpacked_;
  TraceRecord hashes_;

  Time tick_end_;  // Of the last sample's tick.
  int64_t samples_in_tick_ = 0;
  Counter sequences_;
  Counter hashed_ticks_;
  std::vector<StreamState> streams_;
  std::vector<bool> orphaned_;  // By stream: its loss has been reported.
  bool ended_ = false;
  const TraceRecord* held_ = nullptr;  // Waits here while spare declarations go first.
  TraceRecord spare_;
};

TraceCursor::TraceCursor(std::shared_ptr<const TraceFile> file, const TraceQuery& query)
    : impl_(std::make_unique<Impl>(std::move(file), query)) {}
TraceCursor::TraceCursor(TraceCursor&& other) noexcept = default;
TraceCursor& TraceCursor::operator=(TraceCursor&& other) noexcept = default;
TraceCursor::~TraceCursor() = default;

const TraceRecord* TraceCursor::Next() { return impl_->Next(); }
std::span<const TraceLoss> TraceCursor::losses() const { return impl_->walker().losses(); }
std::span<const TraceLoss> TraceCursor::harmless_damage() const {
  return impl_->walker().harmless_damage();
}
Tick TraceCursor::ticks() const { return impl_->walker().ticks(); }
Tick TraceCursor::sound_ticks() const { return impl_->walker().sound_ticks(); }

}  // namespace afield
