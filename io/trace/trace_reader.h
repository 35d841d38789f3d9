// Opens a trace, and is where reading starts: it gives the header, cursors over the records,
// checkpoints to seek to, and a verdict on the file.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "io/trace/trace_cursor.h"
#include "io/trace/trace_loss.h"
#include "io/trace/trace_records.h"
#include "io/trace/trace_totals.h"

namespace afield {

// All that can be trusted in a trace, counted.
struct TraceSurvey : TraceTotals {
  Tick sound_ticks = 0;             // See TraceCursor.
  std::vector<TraceLoss> losses{};  // In file order. Empty only if the trace is good.
};

// An open trace of any game, whole or not. Copies share the file, and cursors may outlive them.
class TraceReader {
 public:
  // Refuses what is no trace, is of a newer format version, or has lost every copy of its header.
  static absl::StatusOr<TraceReader> Open(const std::string& path);

  const std::string& path() const;
  uint64_t size_bytes() const;
  const TraceHeader& header() const;

  TraceCursor Read(const TraceQuery& query) const;
  // The latest one that can be read, of `tick` or before, with the geometry that it leaves to
  // earlier ones. A cursor gives checkpoints as they are stored.
  std::optional<Checkpoint> CheckpointAtOrBefore(Tick tick) const;
  // Likewise, but the search goes back no further than tick `earliest`.
  std::optional<CameraFrame> FrameAtOrBefore(Tick tick, Tick earliest = 0) const;
  // The declaration of every stream of the run, indexed by StreamId. One of which no copy is left
  // has the name kLostStreamName, and no samples.
  const std::vector<Sample>& Streams() const;

  // Empty only if the trace was closed and every byte is as it was written. For such a file this
  // costs one CRC pass and decodes nothing, so heed the cursors' losses too. For any other it is
  // Survey().losses.
  std::vector<TraceLoss> Verify() const;
  // Verifies the file and decodes every record.
  TraceSurvey Survey() const;
  // The same at the cost of Verify, where the file is good and stores its totals. It then takes the
  // writer's word that every record is sound.
  TraceSurvey Outline() const;

 private:
  explicit TraceReader(std::shared_ptr<const TraceFile> file) : file_(std::move(file)) {}
  std::optional<Checkpoint> StoredCheckpoint(Tick tick) const;

  std::shared_ptr<const TraceFile> file_;
};

// Copies from an earlier checkpoint the chunks whose contents a stored one leaves out. Returns
// whether it is then whole.
bool FillInGeometry(const CheckpointGeometry& earlier, CheckpointGeometry& geometry);

}  // namespace afield
