#include "io/import/file_plan.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/words.h"
#include "io/import/plausibility.h"
#include "io/import/rig_entries.h"

namespace afield {
namespace {

// A file's role is that of its main device alone, and its import settings are read for the whole.
Value WithoutFileKeys(Value entry) {
  entry.Merge(Value::Object{{"role", Value()}, {"import", Value()}});
  return entry;
}

bool HasPoses(const PlannedStream& stream) {
  return (stream.device.kinds & KindsOf<PoseSample>()).any();
}

class FilePlanner {
 public:
  FilePlanner(const FileArgument& argument, const Value& rig, const Value& entry,
              const ImportOptions& options, const Warn& warn)
      : rig_(rig), options_(entry), import_(options), warn_(warn), plan_{argument} {}

  absl::StatusOr<FilePlan> Plan(Duration max_gap) {
    const FileArgument& argument = plan_.argument;
    plan_.entry =
        LayeredEntries({RigEntry(rig_, argument.name), RigEntry(rig_, argument.path), options_});
    AFIELD_ASSIGN_OR_RETURN(
        plan_.settings,
        ReadFileSettings(LayeredEntries({PatternEntries(rig_, argument.name), plan_.entry}),
                         argument.name, import_));
    if (argument.role) plan_.settings.role = argument.role;
    AFIELD_ASSIGN_OR_RETURN(plan_.input, OpenInput(path(), plan_.settings, import_.extra_formats));
    if (plan_.settings.axes.empty() && !plan_.input.usual_axes.empty()) {
      plan_.entry["axes"] = plan_.input.usual_axes;
    }
    AFIELD_RETURN_IF_ERROR(Survey(max_gap));
    if (plan_.streams.empty() && untimed_ == 1) {
      // A lone sample needs no time, so any rate will do.
      plan_.settings.rate_hz = 1;
      AFIELD_RETURN_IF_ERROR(Survey(max_gap));
    }
    AFIELD_RETURN_IF_ERROR(CheckTopics());
    if (plan_.streams.empty()) return WhyEmpty();
    AFIELD_RETURN_IF_ERROR(ChooseRoles());
    AFIELD_RETURN_IF_ERROR(CheckStreams());
    Report();
    return std::move(plan_);
  }

 private:
  const std::string& path() const { return plan_.argument.path; }
  bool is_bag() const { return !plan_.input.topics.empty(); }

  absl::Status Survey(Duration max_gap) {
    first_skips_.clear();
    plan_.skipped = untimed_ = void_fixes_ = decoded_ = 0;
    for (const InputPart& part : plan_.input.parts) {
      AFIELD_ASSIGN_OR_RETURN(
          PartSurvey survey,
          SurveyPart(part, {plan_.input.order, plan_.settings.rate_hz}, max_gap));
      AddPart(part, std::move(survey));
    }
    return absl::OkStatus();
  }

  void AddPart(const InputPart& part, PartSurvey survey) {
    if (plan_.input.format.empty()) plan_.input.format = survey.report.format;
    if (plan_.input.description.empty() && !survey.tracks.empty())
      plan_.input.description = survey.report.description;
    plan_.timescale = std::max(plan_.timescale, survey.report.timescale);
    void_fixes_ += survey.void_fixes;
    decoded_ += survey.places + survey.report.skipped;
    if (doubt_.empty()) doubt_ = survey.report.doubt;
    decoder_format_ = survey.report.format.empty() ? plan_.input.format : survey.report.format;
    Absorb(survey.report);
    for (TrackSurvey& track : survey.tracks) {
      if (track.count == 0) {
        untimed_ += track.untimed;
        Absorb(track.repairs);
        continue;
      }
      auto stream = std::find_if(plan_.streams.begin(), plan_.streams.end(),
                                 [&track](const PlannedStream& other) {
                                   return other.device.channel.device == track.channel.device;
                                 });
      if (stream == plan_.streams.end()) {
        stream = plan_.streams.insert(stream, {.device = {track.channel}});
        plan_.channels.push_back(track.channel);
      }
      stream->device.kinds |= track.kinds;
      stream->tracks.push_back({part, std::move(track)});
    }
  }

  // The devices of one row each report its fault, which is told once.
  void Absorb(const DecodeReport& report) {
    const auto add_new = [](std::vector<std::string>& to,
                            const std::vector<std::string>& messages) {
      const size_t before = to.size();
      for (const std::string& message : messages) {
        if (std::count(to.begin(), to.end(), message) == 0) to.push_back(message);
      }
      return to.size() > before;
    };
    if (add_new(first_skips_, report.first_skips)) plan_.skipped += report.skipped;
    add_new(plan_.input.warnings, report.warnings);
    if (why_empty_.empty()) why_empty_ = report.why_empty;
  }

  absl::Status CheckTopics() const {
    for (const RoleChoice& topic : plan_.settings.topics) {
      const bool found = std::any_of(
          plan_.channels.begin(), plan_.channels.end(),
          [&topic](const Channel& channel) { return NamesDevice(topic.name, channel); });
      if (found || !is_bag()) continue;
      return BadInput(path(), ": it has no usable message on the topic ", Excerpt(topic.name),
                      first_skips_.empty() ? "" : Cat(" (", first_skips_.front(), ")"),
                      ". Its sensor topics are: ", plan_.input.topics, ".");
    }
    return absl::OkStatus();
  }

  absl::Status WhyEmpty() const {
    if (untimed_ > 0) {
      return BadInput(path(), ": its ", untimed_,
                      " samples have no times. Give their rate with --rate.");
    }
    const std::string skips =
        first_skips_.empty()
            ? ""
            : Cat(plan_.skipped, " could not be read, the first at ", first_skips_.front());
    if (!why_empty_.empty()) {
      return BadInput(path(), ": ", why_empty_, skips.empty() ? "" : Cat(" (", skips, ".)"));
    }
    if (void_fixes_ > 0) {
      return BadInput(path(), ": it has no valid fix: all ", void_fixes_,
                      " have no position. Record under open sky, and wait for a fix first.");
    }
    if (skips.empty()) {
      return BadInput(path(), ": it has no samples. Check that the recording was saved.");
    }
    return BadInput(path(), ": it has no usable sample: ", skips,
                    ". Check the file, and --format.");
  }

  absl::Status Configure(PlannedStream& stream) const {
    const std::string& device = stream.device.channel.device;
    const std::string long_name = Cat(plan_.argument.name, ":", device);
    const bool is_plain = device.empty() || (plan_.streams.size() == 1 && !is_bag());
    stream.name = is_plain ? plan_.argument.name : long_name;

    const Value& own = RigEntry(rig_, long_name);
    stream.entry = LayeredEntries({WithoutFileKeys(plan_.entry), own, WithoutFileKeys(options_)});
    AFIELD_ASSIGN_OR_RETURN(
        stream.settings,
        ReadFileSettings(LayeredEntries({PatternEntries(rig_, stream.name), stream.entry}),
                         long_name, import_));
    AFIELD_ASSIGN_OR_RETURN(const FileSettings own_settings,
                            ReadFileSettings(own, long_name, import_));
    stream.time_offset = own_settings.time_offset;
    stream.timescale = own_settings.timescale;
    if (!AnyNames(plan_.settings.map, stream.device.channel)) {
      stream.device.role = own_settings.role;
    }
    return absl::OkStatus();
  }

  absl::Status ChooseRoles() {
    std::vector<PlannedStream>& streams = plan_.streams;
    std::vector<Device> devices;
    for (PlannedStream& stream : streams) {
      AFIELD_RETURN_IF_ERROR(Configure(stream));
      devices.push_back(stream.device);
    }
    AssignRoles(devices, plan_.settings, import_.role_parts);
    const auto guessed = std::ranges::find_if(devices, [](const Device& device) {
      return device.is_guess && device.role->part == "head";
    });
    if (guessed != devices.end()) {
      std::vector<std::string> names;
      for (const Device& device : std::span(devices).first(std::min<size_t>(devices.size(), 20)))
        names.push_back(device.channel.device);
      return BadInput(path(), ": it has ", devices.size(), " devices (", absl::StrJoin(names, ", "),
                      devices.size() > names.size() ? ", ..." : "",
                      "), and none is called the head. Say which is, as in --map ",
                      guessed->channel.device, "=head.");
    }
    WarnOfRoles(devices);
    for (size_t i = 0; i < devices.size(); ++i) streams[i].device = devices[i];
    std::erase_if(streams, [](const PlannedStream& stream) { return !stream.device.role; });
    if (streams.empty()) {
      return BadInput(path(), ": --map leaves out every device. Give one a role.");
    }
    // So that the order of a table's columns changes nothing.
    const auto order = [](const PlannedStream& stream) {
      return std::pair(stream.role().part != "head", stream.role());
    };
    std::stable_sort(
        streams.begin(), streams.end(),
        [order](const PlannedStream& a, const PlannedStream& b) { return order(a) < order(b); });
    return absl::OkStatus();
  }

  void WarnOfRoles(const std::vector<Device>& devices) {
    const FileSettings& settings = plan_.settings;
    std::vector<std::string> left_out;
    for (const Device& device : devices) {
      const std::string name = Excerpt(device.channel.device);
      const bool by_choice =
          AnyNames(settings.map, device.channel) ||
          (is_bag() && !settings.topics.empty() && !AnyNames(settings.topics, device.channel));
      if (!device.role && !by_choice) left_out.push_back(name);
      if (device.role && device.is_guess) {
        plan_.input.warnings.push_back(Cat(path(), ": ", name, " is taken to be the ",
                                           device.role->part,
                                           ". If it is not, give --map DEVICE=ROLE."));
      }
    }
    if (left_out.empty()) return;
    plan_.input.warnings.push_back(Cat(path(), ": left out: ", absl::StrJoin(left_out, ", "),
                                       ". To use one, give ",
                                       is_bag() ? "--topic [ROLE=]TOPIC." : "--map DEVICE=ROLE."));
  }

  // What is left of such a file is more likely an accident than the recording.
  absl::Status CheckMostIsUsed() const {
    // A receiver sends about ten sentences for each fix.
    const int64_t per_sample = plan_.input.order == TimeOrder::kAsReceived ? 10 : 1;
    if (plan_.skipped <= (decoded_ - plan_.skipped) * per_sample) return absl::OkStatus();
    return BadInput(path(), ": most of it cannot be used: ", plan_.skipped, " of ", decoded_,
                    " records are skipped, the first at ", first_skips_.front(),
                    ". Check --format and --columns, or remove those records.");
  }

  absl::Status CheckStreams() {
    std::vector<MotionSummary> hands;
    for (const PlannedStream& stream : plan_.streams) {
      for (const PlannedTrack& track : stream.tracks) {
        AFIELD_RETURN_IF_ERROR(track.survey.status);
        Absorb(track.survey.repairs);
      }
      if (HasPoses(stream) && IsAmong(stream.role().part, "gun hand")) {
        hands.push_back(stream.tracks.front().survey.motion);
      }
    }
    AFIELD_RETURN_IF_ERROR(CheckMostIsUsed());
    // The first stream of poses is a head's if there is one. The others share its axes.
    const auto witness = std::ranges::find_if(plan_.streams, HasPoses);
    for (const PlannedStream& stream : plan_.streams) {
      for (const PlannedTrack& track : stream.tracks) {
        const DeviceReading device{track.part.path, track.survey.motion, stream.settings,
                                   track.survey.channel.conventions, stream.role()};
        AFIELD_RETURN_IF_ERROR(CheckSensors(device, decoder_format_));
        if (witness == plan_.streams.end() || &stream != &*witness || plan_.input.is_z_up) continue;
        if (stream.role().part != "head") hands.clear();
        AFIELD_RETURN_IF_ERROR(CheckPoses(device, hands));
      }
    }
    return doubt_.empty() ? absl::OkStatus() : BadInput(doubt_);
  }

  void Report() const {
    for (const std::string& warning : plan_.input.warnings) warn_(warning);
    const size_t listed = std::min(first_skips_.size(), DecodeReport::kMaxMessages);
    for (size_t i = 0; i < listed; ++i) warn_(Cat(first_skips_[i], ". Skipped."));
    if (plan_.skipped > static_cast<int64_t>(listed)) {
      warn_(Cat(path(), ": ", plan_.skipped, " skipped in all."));
    }
  }

  const Value& rig_;
  const Value& options_;
  const ImportOptions& import_;
  const Warn& warn_;
  FilePlan plan_;
  std::vector<std::string> first_skips_;
  std::string why_empty_;
  std::string doubt_;
  std::string decoder_format_;  // "csv" for any table but TUM, whatever its profile.
  int64_t decoded_ = 0;         // Rows, sentences or messages, usable or not.
  int64_t untimed_ = 0;
  int64_t void_fixes_ = 0;
};

}  // namespace

bool FilePlan::IsOnGpsTime(const PlannedStream& stream) const {
  const std::string& chosen = stream.timescale.empty() ? settings.timescale : stream.timescale;
  return chosen.empty() ? timescale == Timescale::kGps : chosen == "gps";
}

absl::StatusOr<FilePlan> PlanFile(const FileArgument& argument, const Value& rig,
                                  const Value& entry, const ImportOptions& options,
                                  const Warn& warn) {
  return FilePlanner(argument, rig, entry, options, warn).Plan(Seconds(options.max_gap_s));
}

}  // namespace afield
