#include "io/import/import_source.h"

#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/calendar.h"

namespace afield {

class ImportSource::Cursor {
 public:
  explicit Cursor(Track track)
      : track_(std::move(track)), recording_(track_.part.open()), repair_(track_.rules, {}) {}

  bool at_end() const { return track_.count < 0; }
  Time time() const { return time_; }

  // At equal times, the readings of one file keep its order.
  bool IsBefore(const Cursor& other) const {
    if (time() != other.time()) return time() < other.time();
    return reading_->place < other.reading_->place && track_.part.path == other.track_.part.path;
  }

  Sample Take(Time arrival) {
    // A button's "time seen" is on the file's clock, like its own.
    auto* edge = std::get_if<ButtonEdge>(&reading_->payload);
    if (edge != nullptr && edge->seen) {
      edge->seen = arrival - (reading_->time.value_or(Time{}) - *edge->seen);
    }
    return {track_.stream, arrival, arrival - reading_->age, std::move(reading_->payload)};
  }

  absl::Status Advance() {
    if (--track_.count < 0) return absl::OkStatus();
    Reading* next = repair_.Pop();
    for (; next == nullptr; next = repair_.Pop()) AFIELD_RETURN_IF_ERROR(PushMore());
    reading_ = next;
    time_ = next->time.value_or(Time{}) + track_.to_run;
    return absl::OkStatus();
  }

 private:
  // One reading at a time, as the survey did, so that the repair decides the same.
  absl::Status PushMore() {
    while (pushed_ < block_.size()) {
      Reading& reading = block_[pushed_++];
      if (reading.channel != track_.channel) continue;
      auto* fix = std::get_if<GnssFix>(&reading.payload);
      if (fix != nullptr && !fix->utc_ns && reading.time && IsDated(*reading.time)) {
        fix->utc_ns = (*reading.time + track_.to_utc).ns;
      }
      repair_.Push(std::move(reading));
      return absl::OkStatus();
    }
    if (!recording_) {
      if (std::exchange(finished_, true)) {
        return absl::DataLossError(
            Cat(track_.part.path, ": it changed while it was being read. Import a copy."));
      }
      repair_.Finish();
      return absl::OkStatus();
    }
    block_.clear();
    pushed_ = 0;
    AFIELD_ASSIGN_OR_RETURN(const bool more, recording_->Read(block_));
    if (!more) recording_.reset();
    return absl::OkStatus();
  }

  Track track_;  // Its count is of the readings after the current one.
  std::unique_ptr<Recording> recording_;
  Readings block_;
  size_t pushed_ = 0;
  bool finished_ = false;
  TimeRepair repair_;
  Reading* reading_ = nullptr;
  Time time_;
};

ImportSource::ImportSource(std::vector<StreamDeclaration> streams, Duration max_gap)
    : undeclared_(std::move(streams)), max_gap_(max_gap) {}

ImportSource::~ImportSource() = default;

absl::StatusOr<std::unique_ptr<ImportSource>> ImportSource::Make(
    std::vector<StreamDeclaration> streams, std::vector<Track> tracks, Duration max_gap) {
  std::unique_ptr<ImportSource> source(new ImportSource(std::move(streams), max_gap));
  for (Track& track : tracks) {
    source->cursors_.push_back(std::make_unique<Cursor>(std::move(track)));
    AFIELD_RETURN_IF_ERROR(source->cursors_.back()->Advance());
  }
  source->ChooseNext();
  return source;
}

void ImportSource::ChooseNext() {
  next_ = nullptr;
  for (const std::unique_ptr<Cursor>& cursor : cursors_) {
    if (!cursor->at_end() && (next_ == nullptr || cursor->IsBefore(*next_))) next_ = cursor.get();
  }
  if (next_ == nullptr) return;
  const Duration silence = next_->time() - cut_ - next_arrival_;
  if (silence > max_gap_) cut_ = cut_ + (silence - max_gap_);
  next_arrival_ = next_->time() - cut_;
}

absl::Status ImportSource::Poll(Time until, std::vector<Sample>& samples) {
  for (StreamId id = 0; id < undeclared_.size(); ++id) {
    samples.push_back({.stream = id, .payload = std::move(undeclared_[id])});
  }
  undeclared_.clear();
  while (next_ != nullptr && next_arrival_ < until) {
    samples.push_back(next_->Take(next_arrival_));
    AFIELD_RETURN_IF_ERROR(next_->Advance());
    ChooseNext();
  }
  return absl::OkStatus();
}

}  // namespace afield
