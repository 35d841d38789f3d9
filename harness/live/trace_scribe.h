#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <variant>
#include <vector>

#include "harness/live/file_syncer.h"
#include "io/trace/trace_writer.h"

namespace afield {

// How often a live recording goes to the file, and from there to the disk.
inline constexpr Duration kSyncInterval = Milliseconds(250);

// Writes something besides the run's own records, between two ticks.
using TraceAttachment = std::function<absl::Status(TraceWriter&)>;

// The half of a LiveRecorder that touches the disk. One thread calls Work; the rest is for any
// other, and none of it but AwaitEnd waits for the disk.
class TraceScribe {
 public:
  struct TickInputs {
    Tick tick = 0;
    std::vector<Sample> samples{};
  };
  struct TickOutputs {
    Tick tick = 0;
    std::vector<Event> events{};
    uint64_t hash = 0;
    std::optional<Checkpoint> checkpoint{};
    std::vector<TraceAttachment> attachments{};
  };
  struct Page {
    std::variant<TickInputs, TickOutputs> content;
    size_t bytes = 0;  // Roughly, in memory.
  };
  struct Progress {
    absl::Status status{};  // After a failure nothing more is written.
    size_t backlog_bytes = 0;
    Duration delay{};  // For how long the disk has kept a write or a sync waiting.
  };

  // Writes the header with the first tick, at once, and then whatever is added, until it is told to
  // end or the process dies.
  void Work(OutputFile file, const TraceHeader& header);
  // Waits until the header has been accepted or refused.
  absl::Status AwaitStart();

  // Each tick's inputs, and then its outputs.
  void Add(Page page);
  Progress progress() const;
  // Has all that was added written, and the file closed. Returns at once.
  void End();
  // False if the disk has done nothing for this long, and Work has not returned.
  bool AwaitEnd(Duration patience);

 private:
  absl::Status WriteUntilEnd(TraceWriter& writer);
  void TakePages(bool all, std::vector<Page>& pages);
  absl::Status Write(const Page& page, TraceWriter& writer);
  absl::Status MarkUnfinishedTick(TraceWriter& writer) const;

  FileSyncer syncer_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Page> waiting_;
  // Freed by the thread that made them. It may crash while it holds its heap's lock, and then
  // freeing them here would never return.
  std::vector<Page> spent_;
  size_t backlog_bytes_ = 0;
  uint64_t pages_written_ = 0;
  std::optional<Time> busy_since_;
  absl::Status status_;
  bool started_ = false;
  bool has_tick_ = false;
  bool ending_ = false;
  bool ended_ = false;

  // Work's own.
  std::string path_;
  bool file_begun_ = false;
  TickRate rate_;
  std::optional<Tick> held_tick_;
  std::optional<Sample> unfinished_;  // An end for the run, while a tick has only its inputs.
  uint64_t samples_ = 0;
};

}  // namespace afield
