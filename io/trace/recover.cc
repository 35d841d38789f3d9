#include "io/trace/recover.h"

#include <algorithm>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/trace/trace_output.h"
#include "io/trace/trace_reader.h"
#include "io/trace/trace_writer.h"

namespace afield {
namespace {

// Writes what is kept of a trace, numbering the samples afresh.
class Salvage {
 public:
  Salvage(TraceWriter& writer, TickRate rate, Tick last_tick, RecoveryReport& report)
      : writer_(writer), rate_(rate), last_tick_(last_tick), report_(report) {}

  absl::Status KeepSample(const Sample& original) {
    sample_ = original;
    sample_.sequence = next_sequence_++;
    report_.samples += sample_.is_data() ? 1 : 0;
    return writer_.WriteSample(sample_);
  }

  absl::Status KeepOutput(const TraceRecord& record) {
    Tick tick = 0;
    if (const auto* batch = std::get_if<HashBatch>(&record)) {
      report_.hashed_ticks += std::ssize(batch->hashes);
      tick = report_.hashed_ticks - 1;
    } else if (const auto* event = std::get_if<RecordedEvent>(&record)) {
      ++report_.events;
      tick = event->tick;
    } else {
      ++report_.checkpoints;
      tick = std::get<Checkpoint>(record).tick;
    }
    // The end is an input, and so precedes its tick's outputs. No hash depends on it.
    if (tick == last_tick_) AFIELD_RETURN_IF_ERROR(EndTheRun());
    return writer_.Write(record);
  }

  // Nothing could make a frame again, so those after a loss are kept too.
  absl::Status KeepFrame(const TraceRecord& record) {
    if (std::get<CameraFrame>(record).tick == last_tick_) AFIELD_RETURN_IF_ERROR(EndTheRun());
    return writer_.Write(record);
  }

  absl::Status Close() {
    AFIELD_RETURN_IF_ERROR(EndTheRun());
    report_.ticks = rate_.TickAt(sample_.arrival) + 1;
    return writer_.Close();
  }

 private:
  absl::Status EndTheRun() {
    if (std::holds_alternative<EndOfRun>(sample_.payload)) return absl::OkStatus();
    return KeepSample(
        {.arrival = std::max(sample_.arrival, rate_.StartOf(last_tick_)), .payload = EndOfRun{}});
  }

  TraceWriter& writer_;
  const TickRate rate_;
  const Tick last_tick_;
  RecoveryReport& report_;
  Sample sample_;  // The last.
  uint64_t next_sequence_ = 0;
};

}  // namespace

absl::StatusOr<RecoveryReport> RecoverTrace(const std::string& in_path, const Output& output) {
  AFIELD_ASSIGN_OR_RETURN(const TraceReader reader, TraceReader::Open(in_path));
  AFIELD_ASSIGN_OR_RETURN(OutputFile file, CreateTraceFile(output, {&in_path, 1}));
  const TraceSurvey survey = reader.Survey();
  if (survey.ticks == 0) {
    return BadInput(in_path, ": ",
                    survey.losses.empty() ? "is empty" : survey.losses.front().ToString(),
                    ". No tick is left to recover. Find another copy of the file.");
  }
  TraceHeader header = reader.header();
  header.made_from = {in_path};
  header.made_from_digest = DigestOfRecordings(header.made_from);
  for (const TraceLoss& loss : survey.losses) header.recovered_from.push_back(loss.ToString());
  AFIELD_ASSIGN_OR_RETURN(TraceWriter writer, TraceWriter::Create(std::move(file), header));

  RecoveryReport report{.losses = survey.losses};
  Salvage salvage(writer, header.rate, survey.ticks - 1, report);
  TraceCursor cursor = reader.Read({.samples = true,
                                    .events = true,
                                    .hashes = true,
                                    .checkpoints = true,
                                    .frames = true,
                                    .on_loss = OnLoss::kSkip});
  while (const TraceRecord* record = cursor.Next()) {
    if (const auto* sample = std::get_if<Sample>(record)) {
      AFIELD_RETURN_IF_ERROR(salvage.KeepSample(*sample));
    } else if (std::holds_alternative<CameraFrame>(*record)) {
      AFIELD_RETURN_IF_ERROR(salvage.KeepFrame(*record));
    } else if (cursor.losses().empty()) {
      AFIELD_RETURN_IF_ERROR(salvage.KeepOutput(*record));
    }
  }
  AFIELD_RETURN_IF_ERROR(salvage.Close());
  return report;
}

}  // namespace afield
