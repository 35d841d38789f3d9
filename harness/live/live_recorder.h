#pragma once

#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "harness/live/signals.h"
#include "harness/live/trace_scribe.h"
#include "io/base/sink.h"
#include "io/base/warn.h"

namespace afield {

// How much a LiveRecorder puts up with from a disk.
struct DiskLimits {
  Duration slow = Seconds(2);               // A write or sync that takes longer is announced.
  size_t backlog_bytes = size_t{64} << 20;  // With more than this waiting, the recording ends.
  Duration patience = Seconds(30);          // For a disk that does nothing while it closes.
};

// Records a run that cannot be made again. A tick only copies what it has to record: another
// thread writes that every kSyncInterval, and once more if the process crashes. Trouble with the
// disk is announced and ends the recording, at a whole tick, but never the run.
class LiveRecorder final : public Sink {
 public:
  // Nothing is written before the first tick. `warn` is called only from this object's methods.
  static absl::StatusOr<std::unique_ptr<LiveRecorder>> Start(OutputFile file,
                                                             const TraceHeader& header, Warn warn,
                                                             const DiskLimits& limits = {});
  // Closes it. A run that has not reached its end is marked incomplete.
  ~LiveRecorder() override;

  absl::Status OnInputs(Tick tick, std::span<const Sample> samples) override;
  absl::Status OnTick(const Simulation& simulation) override;

  // For what the run can do without, such as a camera's frames, from any thread. `write` is called
  // on the recorder's thread after the next tick's outputs; `bytes` is the memory that it holds.
  // False if it is dropped, because the disk is behind or the recording has ended.
  bool Attach(size_t bytes, TraceAttachment write);

  bool recording() const { return failure_.ok(); }
  // Where the recording is, if its file was deleted or replaced. Otherwise empty.
  std::string rescued_as() const { return spare_ != nullptr ? spare_->rescued_as() : ""; }
  // Waits for the disk. An error says why the trace is incomplete.
  absl::Status Close();

 private:
  LiveRecorder(std::string path, Warn warn, const DiskLimits& limits)
      : path_(std::move(path)), warn_(std::move(warn)), limits_(limits) {}
  void HeedDisk(const TraceScribe::Progress& disk, Time now);
  void GiveUp(const absl::Status& cause);

  const std::string path_;
  const Warn warn_;
  const DiskLimits limits_;
  const CrashWatch crash_watch_;
  // The thread shares it, and is left behind with it if the disk hangs.
  const std::shared_ptr<TraceScribe> scribe_ = std::make_shared<TraceScribe>();
  std::thread thread_;
  absl::Status failure_;
  std::shared_ptr<const SpareCopy> spare_;
  std::string told_rescue_;
  Time quiet_until_;  // About a disk that is slow.

  std::mutex attachments_mutex_;
  std::vector<TraceAttachment> attachments_;
  size_t attachment_bytes_ = 0;
  int64_t attachments_dropped_ = 0;
  bool takes_attachments_ = true;
};

}  // namespace afield
