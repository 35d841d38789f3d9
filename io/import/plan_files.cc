#include "io/import/plan_files.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/tracking/device_frame.h"
#include "io/formats/words.h"
#include "io/import/plausibility.h"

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

// Among several files, --columns and --rate are meant for some. New names go to the files that have
// the old ones, and the rest to the files that cannot be read without.
absl::StatusOr<std::vector<FilePlan>> PlanEachFile(const ImportOptions& options, const Value& rig,
                                                   const Warn& warn) {
  AFIELD_ASSIGN_OR_RETURN(const std::vector<FileArgument> arguments,
                          ParseFileArguments(options.files));
  ImportOptions plain = options;
  plain.columns.clear();
  plain.rate_hz.reset();
  AFIELD_ASSIGN_OR_RETURN(const Value full_entry, EntryOfOptions(options));
  AFIELD_ASSIGN_OR_RETURN(const Value plain_entry, EntryOfOptions(plain));
  const bool is_optional = arguments.size() > 1 && full_entry != plain_entry;
  const bool renames = options.columns.find('=') != std::string::npos;

  std::vector<FilePlan> plans;
  bool used = false;
  for (const FileArgument& argument : arguments) {
    const auto plan_with = [&](const Value& entry) {
      return PlanFile(argument, rig, entry, options, warn);
    };
    absl::StatusOr<FilePlan> plan = plan_with(is_optional && !renames ? plain_entry : full_entry);
    used = used || plan.ok() == renames;
    if (!plan.ok() && is_optional) {
      absl::StatusOr<FilePlan> other = plan_with(renames ? plain_entry : full_entry);
      if (other.ok() || !renames) plan = std::move(other);
    }
    AFIELD_RETURN_IF_ERROR(plan.status());
    plans.push_back(*std::move(plan));
  }
  if (is_optional && !used) {
    warn(
        "--columns and --rate change nothing, since no file needs them. The rig can give them to a "
        "file by name.");
  }
  return plans;
}

absl::Status CheckChoicesAreUsed(const ImportOptions& options, const std::vector<FilePlan>& plans) {
  AFIELD_ASSIGN_OR_RETURN(const Value entry, EntryOfOptions(options));
  AFIELD_ASSIGN_OR_RETURN(const FileSettings settings,
                          ReadFileSettings(entry, "the options", options));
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

// The mean direction of up in the axes of a role's device, which may be spread over several files.
Vec3 UpOfDevice(const std::vector<FilePlan>& plans, const PlannedStream& own) {
  Vec3 up;
  for (const FilePlan& plan : plans) {
    for (const PlannedStream& stream : plan.streams) {
      for (const PlannedTrack& track : stream.tracks) {
        const Conventions& stated = track.survey.channel.conventions;
        if (stream.role() != own.role() ||
            stated.body_axes != own.device.channel.conventions.body_axes)
          continue;
        const std::string& axes = stream.settings.axes.empty() ? stated.axes : stream.settings.axes;
        up += track.survey.motion.GravityUp() +
              track.survey.motion.rotations.InBody(RawToward(axes.empty() ? "enu" : axes, 'u'));
      }
    }
  }
  return up;
}

// Puts what the files state about their axes in the streams' entries, where the user has not
// spoken.
void ApplyConventions(std::vector<FilePlan>& plans) {
  for (FilePlan& plan : plans) {
    for (PlannedStream& stream : plan.streams) {
      const Conventions& stated = stream.device.channel.conventions;
      FileSettings& settings = stream.settings;
      if (stream.device.kinds == KindsOf<GnssFix>()) continue;
      if (settings.axes.empty() && !stated.axes.empty()) {
        settings.axes = stated.axes;
        if (stated.axes != "enu") stream.entry["axes"] = stated.axes;
      }
      if (settings.body_axes.empty() && !stated.body_axes.empty()) {
        settings.body_axes = MostUpright(stated.body_axes, UpOfDevice(plans, stream));
        stream.entry["body_axes"] = settings.body_axes;
      }
      if (plan.settings.up) {
        const DeviceFrame frame(settings.axes.empty() ? "enu" : settings.axes, "", 1);
        const Quat level = Quat::Between(Normalized(frame.Direction(*plan.settings.up)), kUp);
        Value& origin = stream.entry["origin"];
        origin.Merge(Value::Object{{"quat_xyzw", level},
                                   {"yaw_deg", Value()},
                                   {"pitch_deg", Value()},
                                   {"roll_deg", Value()}});
      }
    }
  }
}

}  // namespace

absl::StatusOr<std::vector<FilePlan>> PlanFiles(const ImportOptions& options, const Value& rig,
                                                const Warn& warn) {
  AFIELD_ASSIGN_OR_RETURN(std::vector<FilePlan> plans, PlanEachFile(options, rig, warn));
  AFIELD_RETURN_IF_ERROR(CheckChoicesAreUsed(options, plans));
  ApplyClockOptions(options, plans, warn);
  ApplyConventions(plans);
  return plans;
}

}  // namespace afield
