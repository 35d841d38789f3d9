#include "io/import/file_summary.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "io/formats/calendar.h"
#include "io/formats/measurements.h"

namespace afield {
namespace {

// Such as: 16 button and 61 axes samples of "Wand0" as player1/gun
std::string SummariseStream(const PlannedStream& planned, bool is_named, ImportedStream& stream) {
  std::vector<std::string> counts;
  for (size_t kind = 0; kind < planned.device.kinds.size(); ++kind) {
    int64_t count = 0;
    for (const PlannedTrack& track : planned.tracks) count += track.survey.count_of_kind[kind];
    if (count == 0) continue;
    stream.kind += Cat(stream.kind.empty() ? "" : "+", KindName(kind));
    stream.samples += count;
    counts.push_back(Cat(count, " ", KindName(kind)));
  }
  return Cat(absl::StrJoin(counts, " and "), stream.samples == 1 ? " sample" : " samples",
             is_named ? Cat(" of ", Excerpt(planned.device.channel.device)) : "", " as ",
             stream.role.ToString());
}

}  // namespace

ImportedFile SummariseFile(const FilePlan& plan, const TimeSpan& extent) {
  ImportedFile file{
      .path = plan.argument.path, .format = plan.input.format, .skipped = plan.skipped};
  std::vector<std::string> phrases;
  std::string frames;
  for (const PlannedStream& planned : plan.streams) {
    const bool is_named = planned.name != plan.argument.name && !planned.device.channel.role;
    file.streams.push_back({planned.name, planned.role()});
    phrases.push_back(SummariseStream(planned, is_named, file.streams.back()));
    const FileSettings& settings = planned.settings;
    if (planned.device.kinds == KindsOf<GnssFix>() || !frames.empty()) continue;
    if (!settings.axes.empty() && settings.axes != "enu") frames += Cat("; axes ", settings.axes);
    if (!settings.body_axes.empty()) frames += Cat("; body axes ", settings.body_axes);
  }
  file.summary = Cat(plan.input.description, ": ", absl::StrJoin(phrases, ", "),
                     absl::StrFormat("; %.1f s", (extent.last - extent.first).seconds()));
  if (IsDated(extent.first)) {
    file.summary += Cat(" from ", FormatUtc(extent.first).substr(0, 19), "Z");
  }
  if (plan.IsOnGpsTime(plan.streams.front())) file.summary += ", converted from GPS time";
  if (plan.skipped > 0) file.summary += Cat("; ", plan.skipped, " skipped");
  if (!plan.input.is_geographic) file.summary += frames;
  return file;
}

}  // namespace afield
