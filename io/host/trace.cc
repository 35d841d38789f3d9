#include "afield/trace.h"

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/host/trace_source.h"

namespace afield {
namespace {

// `take` returns false once it has passed the ticks that are wanted.
template <typename Record, typename Take>
absl::Status ReadRecords(const TraceReader& reader, const TraceQuery& query, const Take& take) {
  TraceCursor cursor = reader.Read(query);
  while (const TraceRecord* record = cursor.Next()) {
    if (!take(std::get<Record>(*record))) return absl::OkStatus();
  }
  return LossMetBy(cursor, reader.path());
}

}  // namespace

absl::Status LossMetBy(const TraceCursor& cursor, const std::string& path) {
  if (cursor.losses().empty()) return absl::OkStatus();
  return absl::DataLossError(Cat(path, ": ", cursor.losses().front().ToString(),
                                 ". `afield recover` keeps all that can be trusted."));
}

absl::StatusOr<Trace> Trace::Open(const std::string& path) {
  AFIELD_ASSIGN_OR_RETURN(TraceReader reader, TraceReader::Open(path));
  return Trace(std::make_shared<const TraceReader>(std::move(reader)));
}

const RunSetup& Trace::setup() const { return reader_->header().setup; }
TickRate Trace::rate() const { return reader_->header().rate; }
Revision Trace::revision() const { return reader_->header().revision; }
bool Trace::synthetic() const { return reader_->header().synthetic; }
std::span<const Sample> Trace::streams() const { return reader_->Streams(); }

absl::Status Trace::ReadSamples(const std::function<void(const Sample&)>& take,
                                TickRange ticks) const {
  const TraceQuery query{.samples = true, .from_tick = ticks.from};
  return ReadRecords<Sample>(*reader_, query, [&](const Sample& sample) {
    if (rate().TickAt(sample.arrival) >= ticks.to) return false;
    if (sample.is_data()) take(sample);
    return true;
  });
}

absl::Status Trace::ReadEvents(const std::function<void(const RecordedEvent&)>& take,
                               TickRange ticks) const {
  const TraceQuery query{.events = true, .from_tick = ticks.from};
  return ReadRecords<RecordedEvent>(*reader_, query, [&](const RecordedEvent& event) {
    if (event.tick < ticks.to) take(event);
    return event.tick < ticks.to;
  });
}

}  // namespace afield
