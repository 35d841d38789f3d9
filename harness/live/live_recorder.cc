#include "harness/live/live_recorder.h"

#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"

namespace afield {
namespace {

constexpr Duration kBetweenDiskWarnings = Seconds(60);

size_t BytesHeldBy(const Sample& sample) {
  size_t bytes = sizeof(Sample);
  if (const auto* patch = std::get_if<ScanPatch>(&sample.payload)) {
    bytes += patch->vertices_m.size() * sizeof(Vec3) + patch->triangles.size() * sizeof(uint32_t);
  } else if (const auto* data = std::get_if<GameData>(&sample.payload)) {
    bytes += data->bytes.size();
  } else if (const auto* axes = std::get_if<AxesSample>(&sample.payload)) {
    bytes += axes->values.size() * sizeof(double);
  }
  return bytes;
}

}  // namespace

absl::StatusOr<std::unique_ptr<LiveRecorder>> LiveRecorder::Start(OutputFile file,
                                                                  const TraceHeader& header,
                                                                  Warn warn,
                                                                  const DiskLimits& limits) {
  std::unique_ptr<LiveRecorder> recorder(new LiveRecorder(file.path(), std::move(warn), limits));
  recorder->spare_ = file.spare();
  recorder->thread_ = std::thread([scribe = recorder->scribe_, file = std::move(file),
                                   header]() mutable { scribe->Work(std::move(file), header); });
  AFIELD_RETURN_IF_ERROR(recorder->scribe_->AwaitStart());
  return recorder;
}

LiveRecorder::~LiveRecorder() { Close().IgnoreError(); }

absl::Status LiveRecorder::OnInputs(Tick tick, std::span<const Sample> samples) {
  if (!recording()) return absl::OkStatus();
  size_t bytes = sizeof(TraceScribe::Page);
  for (const Sample& sample : samples) bytes += BytesHeldBy(sample);
  scribe_->Add({TraceScribe::TickInputs{tick, {samples.begin(), samples.end()}}, bytes});
  return absl::OkStatus();
}

absl::Status LiveRecorder::OnTick(const Simulation& simulation) {
  if (!recording()) return absl::OkStatus();
  const std::span<const Event> events = simulation.events();
  TraceScribe::TickOutputs outputs{
      simulation.ticks() - 1, {events.begin(), events.end()}, simulation.hash()};
  size_t bytes = sizeof(TraceScribe::Page);
  for (const Event& event : events)
    bytes += sizeof(Event) + event.fields.size() * sizeof(EventField);
  if (simulation.at_checkpoint()) {
    bytes += outputs.checkpoint.emplace(*simulation.Save()).state.size() * sizeof(uint64_t);
  }
  {
    const std::lock_guard lock(attachments_mutex_);
    outputs.attachments.swap(attachments_);
    bytes += std::exchange(attachment_bytes_, 0);
  }
  scribe_->Add({std::move(outputs), bytes});
  HeedDisk(scribe_->progress(), simulation.world().now());
  return absl::OkStatus();
}

void LiveRecorder::HeedDisk(const TraceScribe::Progress& disk, Time now) {
  if (!disk.status.ok()) return GiveUp(disk.status);
  if (std::string rescue = rescued_as(); rescue != told_rescue_) {
    told_rescue_ = std::move(rescue);
    warn_(Cat(path_, ": was deleted, moved or replaced. The whole recording goes on in ",
              told_rescue_, "."));
  }
  // One large scan or checkpoint is a backlog too, and no fault of the disk's.
  if (disk.backlog_bytes > limits_.backlog_bytes && disk.delay > limits_.slow) {
    return GiveUp(absl::UnavailableError(
        Cat(path_, ": the disk is too slow: ", disk.backlog_bytes >> 10,
            " KiB are waiting for it at ", now.seconds(), " s. Record to a faster disk.")));
  }
  if (disk.delay > limits_.slow && now >= quiet_until_) {
    quiet_until_ = now + kBetweenDiskWarnings;
    warn_(Cat(path_, ": the disk is slow, and has kept the recording waiting for over ",
              limits_.slow.seconds(), " s. A power cut would lose that much. Use a faster disk."));
  }
}

void LiveRecorder::GiveUp(const absl::Status& cause) {
  failure_ = cause;
  scribe_->End();
  warn_(Cat(cause.message(), " The recording has stopped, and the game goes on."));
  const std::lock_guard lock(attachments_mutex_);
  takes_attachments_ = false;
}

bool LiveRecorder::Attach(size_t bytes, TraceAttachment write) {
  const size_t backlog_bytes = scribe_->progress().backlog_bytes;
  const std::lock_guard lock(attachments_mutex_);
  if (!takes_attachments_) return false;
  // The other half is kept for the run itself.
  if (backlog_bytes + attachment_bytes_ + bytes > limits_.backlog_bytes / 2) {
    ++attachments_dropped_;
    return false;
  }
  attachments_.push_back(std::move(write));
  attachment_bytes_ += bytes;
  return true;
}

absl::Status LiveRecorder::Close() {
  if (!thread_.joinable()) return failure_;
  scribe_->End();
  if (scribe_->AwaitEnd(limits_.patience)) {
    thread_.join();
    failure_.Update(scribe_->progress().status);
  } else {
    thread_.detach();
    failure_.Update(absl::UnavailableError(Cat(path_, ": the disk has not answered for ",
                                               limits_.patience.seconds(), " s. Check it.")));
  }
  std::unique_lock lock(attachments_mutex_);
  takes_attachments_ = false;
  const int64_t dropped = attachments_dropped_;
  lock.unlock();
  if (dropped > 0) {
    warn_(Cat(path_, ": ", dropped, " of the camera's frames were left out, because the disk was ",
              "behind. Record smaller frames, or to a faster disk."));
  }
  return failure_;
}

}  // namespace afield
