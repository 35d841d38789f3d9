#include "io/host/recorder.h"

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/trace/trace_output.h"

namespace afield {

std::string_view Version() { return AFIELD_VERSION; }

TraceHeader TraceHeaderOf(const Run& run, Provenance provenance) {
  const uint32_t digest = provenance.made_from_digest ? *provenance.made_from_digest
                                                      : DigestOfRecordings(provenance.made_from);
  return {.setup = run.setup(),
          .rate = run.rate(),
          .revision = run.simulation().revision(),
          .writer = Cat("afield ", Version()),
          .command = std::move(provenance.command),
          .synthetic = provenance.synthetic,
          .recovered_from = std::move(provenance.recovered_from),
          .made_from = std::move(provenance.made_from),
          .made_from_digest = digest};
}

absl::StatusOr<std::unique_ptr<Recorder>> Recorder::Create(const Output& output,
                                                           std::span<const std::string> inputs,
                                                           const Run& run, Provenance provenance) {
  AFIELD_ASSIGN_OR_RETURN(OutputFile file, CreateTraceFile(output, inputs));
  std::optional<FrameOrigin> frames = std::exchange(provenance.frames, std::nullopt);
  AFIELD_ASSIGN_OR_RETURN(
      TraceWriter writer,
      TraceWriter::Create(std::move(file), TraceHeaderOf(run, std::move(provenance))));
  std::unique_ptr<Recorder> recorder(new Recorder(std::move(writer)));
  recorder->frame_origin_ = std::move(frames);
  return recorder;
}

absl::StatusOr<std::unique_ptr<Recorder>> Recorder::CreateInPlace(const std::string& path,
                                                                  const Run& run,
                                                                  Provenance provenance,
                                                                  Duration lag) {
  AFIELD_RETURN_IF_ERROR(CheckTraceName(path));
  AFIELD_ASSIGN_OR_RETURN(OutputFile file, OutputFile::CreateInPlace(path));
  AFIELD_ASSIGN_OR_RETURN(
      TraceWriter writer,
      TraceWriter::Create(std::move(file), TraceHeaderOf(run, std::move(provenance)),
                          {.duration = lag}));
  return std::unique_ptr<Recorder>(new Recorder(std::move(writer)));
}

absl::Status Recorder::CopyFrames(Tick tick) {
  const auto& [trace, first_tick] = *frame_origin_;
  if (tick == 0) {
    // The frame that was showing when the window began.
    if (const std::optional<CameraFrame> standing = trace.FrameAtOrBefore(first_tick - 1)) {
      AFIELD_RETURN_IF_ERROR(writer_.WriteFrame(*standing));
    }
    frames_ = trace.Read({.frames = true, .from_tick = first_tick, .on_loss = OnLoss::kSkip});
    next_frame_ = frames_->Next();
  }
  for (; next_frame_ != nullptr; next_frame_ = frames_->Next()) {
    const auto& frame = std::get<CameraFrame>(*next_frame_);
    if (frame.tick > first_tick + tick) break;
    AFIELD_RETURN_IF_ERROR(writer_.WriteFrame(frame));
  }
  return absl::OkStatus();
}

absl::Status Recorder::OnInputs(Tick /*tick*/, std::span<const Sample> samples) {
  for (const Sample& sample : samples) AFIELD_RETURN_IF_ERROR(writer_.WriteSample(sample));
  return absl::OkStatus();
}

absl::Status Recorder::OnTick(const Simulation& simulation) {
  const Tick tick = simulation.ticks() - 1;
  AFIELD_RETURN_IF_ERROR(writer_.WriteEvents(tick, simulation.events()));
  AFIELD_RETURN_IF_ERROR(writer_.WriteHash(tick, simulation.hash()));
  if (frame_origin_) AFIELD_RETURN_IF_ERROR(CopyFrames(tick));
  return simulation.at_checkpoint() ? writer_.WriteCheckpoint(*simulation.Save())
                                    : absl::OkStatus();
}

}  // namespace afield
