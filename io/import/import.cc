#include "io/import/import.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "io/formats/calendar.h"
#include "io/formats/measurements.h"
#include "io/formats/words.h"
#include "io/import/file_plan.h"
#include "io/import/import_source.h"
#include "io/import/timeline.h"

namespace afield {
namespace {

// From [ROLE=]FILE. A file whose name has an equals sign is just a file.
absl::StatusOr<FileArgument> ParseFileArgument(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || access(text.c_str(), F_OK) == 0) return FileArgument{text};
  AFIELD_ASSIGN_OR_RETURN(const Role role, Role::Parse(text.substr(0, equals)));
  return FileArgument{text.substr(equals + 1), role};
}

// A file goes by its own name, so that a rig and a trace do not depend on where it lies.
absl::StatusOr<std::vector<FileArgument>> ParseFileArguments(
    const std::vector<std::string>& texts) {
  if (texts.empty()) return BadInput("there is no file to import. Name at least one.");
  std::vector<FileArgument> arguments;
  for (const std::string& text : texts) {
    AFIELD_ASSIGN_OR_RETURN(FileArgument argument, ParseFileArgument(text));
    const auto same_name =
        std::count_if(arguments.begin(), arguments.end(), [&argument](const FileArgument& other) {
          return FileName(other.path) == FileName(argument.path);
        });
    argument.name = Cat(FileName(argument.path), same_name == 0 ? "" : Cat("#", same_name + 1));
    arguments.push_back(std::move(argument));
  }
  return arguments;
}

absl::Status CheckChoicesAreUsed(const Value& options, const std::vector<FilePlan>& plans) {
  AFIELD_ASSIGN_OR_RETURN(const FileSettings settings, ReadFileSettings(options, "the options"));
  std::vector<Channel> channels;
  std::vector<std::string> names;
  for (const FilePlan& plan : plans) {
    for (const Channel& channel : plan.channels) {
      channels.push_back(channel);
      if (!channel.device.empty()) names.push_back(channel.device);
    }
  }
  for (const RoleChoice& choice : settings.map) {
    if (std::none_of(channels.begin(), channels.end(), [&choice](const Channel& channel) {
          return NamesDevice(choice.name, channel);
        })) {
      return BadInput("--map: there is no device ", Excerpt(choice.name), ". ",
                      names.empty() ? "To give a whole file a role, write ROLE=FILE."
                                    : SuggestName(choice.name, names));
    }
  }
  if (!settings.topics.empty() && std::all_of(plans.begin(), plans.end(), [](const FilePlan& plan) {
        return plan.input.topics.empty();
      })) {
    return BadInput(
        "--topic: none of the files is a ROS bag. To choose among a file's devices, use --map.");
  }
  return absl::OkStatus();
}

// An option that moved every file alike would do nothing. So these are for the files that do not
// state their timescale, and where all or none do, the offset is for every file but the first.
void ApplyClockOptions(const ImportOptions& options, std::vector<FilePlan>& plans,
                       const Warn& warn) {
  const auto is_unstated = [](const FilePlan& plan) {
    return plan.timescale == Timescale::kUnstated;
  };
  const auto unstated = static_cast<size_t>(std::count_if(plans.begin(), plans.end(), is_unstated));
  if (Lowered(options.timescale) == "gps" && unstated == 0) {
    warn(
        "--timescale changes nothing, since every file states its own. The rig can override that.");
  }
  if (options.time_offset_s.value_or(0) != 0 && plans.size() == 1) {
    warn("--time-offset moves one file against another, and an import begins at its first sample.");
  }
  for (FilePlan& plan : plans) {
    if (!options.timescale.empty() && is_unstated(plan)) {
      plan.settings.timescale = Lowered(options.timescale);
      plan.entry["import"]["timescale"] = plan.settings.timescale;
    }
    const bool is_mixed = unstated > 0 && unstated < plans.size();
    const bool moves = is_mixed ? is_unstated(plan) : plans.size() == 1 || &plan != &plans.front();
    if (options.time_offset_s && moves) {
      plan.settings.time_offset = Seconds(*options.time_offset_s);
      plan.entry["import"]["time_offset_s"] = *options.time_offset_s;
    }
  }
}

bool IsOnGpsTime(const FilePlan& plan, const PlannedStream& stream) {
  const std::string& chosen =
      stream.settings.timescale.empty() ? plan.settings.timescale : stream.settings.timescale;
  return chosen.empty() ? plan.timescale == Timescale::kGps : chosen == "gps";
}

// Adds the file's tracks, placed on its own clock with its timescale and offset applied.
FileClock AddTracks(const FilePlan& plan, std::vector<StreamDeclaration>& streams,
                    std::vector<Track>& tracks) {
  FileClock clock{.path = plan.argument.path, .offset = plan.settings.time_offset};
  for (const PlannedStream& stream : plan.streams) {
    for (const PlannedTrack& track : stream.tracks) {
      const Time first = track.survey.spans.front().first;
      const Duration leap = IsOnGpsTime(plan, stream) ? UtcFromGps(first) - first : Duration{};
      const Duration shift = leap + clock.offset + stream.settings.time_offset;
      for (const TimeSpan& span : track.survey.spans)
        clock.spans.push_back({span.first + shift, span.last + shift});
      tracks.push_back({.part = track.part,
                        .channel = track.survey.channel_index,
                        .count = track.survey.count,
                        .rules = {plan.input.order, plan.settings.rate_hz},
                        .to_utc = shift,
                        .stream = static_cast<StreamId>(streams.size())});
    }
    streams.push_back({stream.name, stream.device.role.value_or(Role{})});
  }
  return clock;
}

void StoreEntry(std::string_view name, Value entry, Value& rig) {
  if (entry == Value(Value::Object{}) && RigEntry(rig, name).is_null()) return;
  if (rig.is_null()) rig["afield_rig"] = 1;
  rig["streams"][name] = std::move(entry);
}

void StoreInRig(const FilePlan& plan, Value& rig) {
  const Value defaults = RigEntry(rig, "*");
  const Value* import = plan.entry.Find("import");
  if (import != nullptr) {
    Value entry = RigEntry(rig, plan.argument.name);
    entry["import"] = *import;
    StoreEntry(plan.argument.name, std::move(entry), rig);
  }
  for (const PlannedStream& stream : plan.streams) {
    Value entry = stream.entry;
    if (import != nullptr && stream.name == plan.argument.name) entry["import"] = *import;
    // The core lets a role in the rig override the stream's own.
    if (defaults.Find("role") != nullptr || RigEntry(rig, stream.name).Find("role") != nullptr) {
      entry["role"] = stream.device.role.value_or(Role{}).ToString();
    }
    // The options that the other files need must not turn a receiver's heading.
    if (plan.input.is_geographic) {
      for (const char* key : {"units", "axes", "body_axes"}) {
        const Value* own = RigEntry(rig, stream.name).Find(key);
        entry.Merge(Value::Object{{key, own != nullptr ? *own : Value()}});
      }
    }
    StoreEntry(stream.name, std::move(entry), rig);
  }
}

ImportedFile Describe(const FilePlan& plan, const FileClock& clock) {
  ImportedFile file{
      plan.argument.path, plan.input.format, plan.input.description, {}, plan.skipped};
  std::vector<std::string> phrases;
  std::string remarks;
  for (const PlannedStream& planned : plan.streams) {
    ImportedStream& stream = file.streams.emplace_back(
        ImportedStream{planned.name, planned.device.role.value_or(Role{})});
    for (size_t kind = 0; kind < planned.device.kinds.size(); ++kind) {
      if (planned.device.kinds[kind])
        stream.kind += Cat(stream.kind.empty() ? "" : "+", KindName(kind));
    }
    for (const PlannedTrack& track : planned.tracks) stream.samples += track.survey.count;
    const bool is_named = planned.name != plan.argument.name && !planned.device.channel.role;
    phrases.push_back(Cat(stream.samples, " ", stream.kind,
                          stream.samples == 1 ? " sample" : " samples",
                          is_named ? Cat(" of ", Excerpt(planned.device.channel.device)) : "",
                          " as ", stream.role.ToString()));
    if (planned.settings.body_axes.empty() && planned.settings.axes.empty() &&
        LooksLikeCamera(planned.tracks.front().survey.motion)) {
      remarks = "; its y axis points down, as a camera's does (see --body-axes)";
    }
  }
  const TimeSpan extent = clock.Extent();
  file.summary +=
      Cat(": ", absl::StrJoin(phrases, ", "),
          absl::StrFormat("; %.1f s", (extent.last - extent.first).seconds()),
          IsDated(extent.first) ? Cat(" from ", FormatUtc(extent.first).substr(0, 19), "Z") : "",
          IsOnGpsTime(plan, plan.streams.front()) ? ", converted from GPS time" : "",
          plan.skipped > 0 ? Cat("; ", plan.skipped, " skipped") : "", remarks);
  return file;
}

}  // namespace

absl::StatusOr<Import> OpenImport(const ImportOptions& options, const Value& rig,
                                  const Warn& warn) {
  AFIELD_ASSIGN_OR_RETURN(const Value options_entry, EntryOfOptions(options));
  AFIELD_ASSIGN_OR_RETURN(const std::vector<FileArgument> arguments,
                          ParseFileArguments(options.files));
  const Duration max_gap = Seconds(options.max_gap_s);
  std::vector<FilePlan> plans;
  for (const FileArgument& argument : arguments) {
    AFIELD_ASSIGN_OR_RETURN(FilePlan plan, PlanFile(argument, rig, options_entry, max_gap, warn));
    plans.push_back(std::move(plan));
  }
  AFIELD_RETURN_IF_ERROR(CheckChoicesAreUsed(options_entry, plans));
  ApplyClockOptions(options, plans, warn);

  Import import{.rig = rig};
  std::vector<StreamDeclaration> streams;
  std::vector<Track> tracks;
  std::vector<size_t> file_of_track;
  std::vector<FileClock> clocks;
  for (const FilePlan& plan : plans) {
    clocks.push_back(AddTracks(plan, streams, tracks));
    file_of_track.resize(tracks.size(), clocks.size() - 1);
    StoreInRig(plan, import.rig);
    import.files.push_back(Describe(plan, clocks.back()));
    for (const InputPart& part : plan.input.parts) import.input_paths.push_back(part.path);
    for (const std::string& path : plan.input.other_paths) import.input_paths.push_back(path);
  }
  const Timeline timeline = PlanTimeline(clocks, max_gap, warn);
  for (size_t i = 0; i < tracks.size(); ++i) {
    tracks[i].to_run = tracks[i].to_utc + timeline.shifts[file_of_track[i]];
  }
  import.duration = timeline.duration;
  AFIELD_ASSIGN_OR_RETURN(import.source,
                          ImportSource::Make(std::move(streams), std::move(tracks), max_gap));
  return import;
}

}  // namespace afield
