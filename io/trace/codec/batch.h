// A batch is the message that holds nearly all of a run: the samples, events and hashes of about a
// second. This is a batch free of FlatBuffers, and the turning of its samples into columns and
// back.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/trace/codec/columns.h"
#include "io/trace/trace_records.h"

namespace afield {

// A few bytes can stand for many samples, so these bound what a batch decodes to.
inline constexpr size_t kMaxRecordsInBatch = 4096;  // Of each kind.
inline constexpr size_t kMaxSeriesInBatch = 256;
inline constexpr size_t kMaxSeriesLabelBytes = 256;
inline constexpr size_t kMaxPackedAxes = 32;

enum class SeriesKind : uint8_t {
  kFix,
  kPose,
  kOrientation,
  kImu,
  kButton,
  kAxes,
  kMarker,
  kLink,
  kGameData,
  kEnd,
};

// What some samples of a batch have in common. Each of their other numbers has a column.
struct Series {
  StreamId stream = 0;
  SeriesKind kind = SeriesKind::kFix;
  uint32_t flags = 0;
  std::string label{};
};

struct PackedSamples {
  uint64_t first_sequence = 0;
  size_t count = 0;
  std::vector<Series> series{};
  std::string_view columns{};
};

struct Batch {
  Time begin{};                   // Of its first sample or event, or else its log time.
  bool ends_with_sample = false;  // Its log time is a sample's, whose tick may have more.
  PackedSamples samples{};
  std::vector<RecordedEvent> events{};
  HashBatch hashes{};
};

class SamplePacker {
 public:
  // Samples must be consecutive. False for one that needs a message of its own: a declaration, a
  // scan, a command, or one past the limits above. Not to be called when it is full.
  [[nodiscard]] bool Add(const Sample& sample);
  bool full() const {
    return arrivals_.size() == kMaxRecordsInBatch || series_.size() == kMaxSeriesInBatch;
  }
  // Of the numbers that have been added, unpacked.
  size_t bytes() const { return sizeof(uint64_t) * words_; }
  // Packs all that has been added, and forgets it. The columns last until the next call.
  void Pack(PackedSamples& out);

 private:
  struct Rows {
    std::vector<uint64_t> words;  // Row after row.
    size_t width = 0;
    uint64_t reals = 0;  // A bit for each column.
    size_t successor = 0;
  };

  uint64_t first_sequence_ = 0;
  std::vector<Series> series_;
  std::vector<Rows> rows_;  // By series. There may be more, whose memory waits for reuse.
  size_t last_series_ = 0;
  size_t words_ = 0;
  std::vector<uint64_t> order_;
  std::vector<uint64_t> arrivals_;
  std::vector<uint64_t> column_;
  ColumnWriter writer_;
};

class SampleUnpacker {
 public:
  SampleUnpacker();

  // False, with nothing to hand out, unless they are sound and arrive in order from `first` to
  // `last`. `samples` must last until they have all been handed out.
  [[nodiscard]] bool Start(const PackedSamples& samples, Time first, Time last);
  bool empty() const { return next_ == count_; }
  Time next_arrival() const { return {static_cast<int64_t>(arrivals_[next_])}; }
  Time last_arrival() const { return {static_cast<int64_t>(arrivals_.back())}; }
  // It lasts until the next call, which may reuse its memory.
  const TraceRecord* Next();
  void Clear() { next_ = count_ = 0; }

 private:
  struct Place {
    size_t word = 0;  // Of the series' next sample, in its first column.
    size_t rows = 0;
    size_t successor = 0;
  };

  bool TakeOrder();
  bool TakeSeries(const Series& series, Place& place);

  const PackedSamples* samples_ = nullptr;
  size_t next_ = 0;
  size_t count_ = 0;
  std::vector<uint64_t> order_;
  std::vector<uint64_t> arrivals_;
  std::vector<Place> places_;    // By series.
  std::vector<uint64_t> words_;  // Column after column.
  std::array<TraceRecord, static_cast<size_t>(SeriesKind::kEnd) + 1> records_;  // By kind.
  ColumnReader reader_;
};

// Whether the schemas have a name for it.
bool IsStorable(FixKind kind);

}  // namespace afield
