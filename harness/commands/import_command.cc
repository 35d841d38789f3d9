#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/console/recording.h"
#include "io/formats/table/table_clock.h"
#include "io/formats/table/table_row.h"
#include "io/import/import.h"

namespace afield {
namespace {

Value DescribeFile(const ImportedFile& file) {
  Value::Array streams;
  for (const ImportedStream& stream : file.streams) {
    streams.emplace_back(Value::Object{{"name", stream.name},
                                       {"role", stream.role.ToString()},
                                       {"kind", stream.kind},
                                       {"samples", stream.samples}});
  }
  return Value::Object{{"path", file.path},
                       {"format", file.format},
                       {"skipped", file.skipped},
                       {"streams", std::move(streams)}};
}

void WarnOfWhatIsIdle(const Import& import, std::vector<std::string> game_parts, Console& console) {
  std::vector<std::string> names;
  for (const ImportedFile& file : import.files) {
    for (const ImportedStream& stream : file.streams) {
      names.push_back(stream.name);
      std::erase(game_parts, stream.role.part);
    }
  }
  for (const std::string& key : import.idle_entries) {
    console.Warning(Cat("the rig's entry \"", key,
                        "\" does nothing, since no file or stream has that name. ",
                        SuggestName(key, names)));
  }
  for (const std::string& part : game_parts) {
    console.Warning(Cat("nothing feeds the game's role \"", part, "\". To feed it, give ", part,
                        "=FILE or --map DEVICE=", part, "."));
  }
}

Verdict ListWhatIsRead(const ImportOptions& options, Console& console) {
  Value result;
  const std::vector<std::string> formats = ImportFormatNames(options.extra_formats);
  for (const std::string& name : formats) result["formats"].Append(name);
  console.Say(Cat("Formats, for --format:\n  ", absl::StrJoin(formats, ", ")));
  console.Say("Producers of tables, for --profile:");
  for (const TableProfile& profile : BuiltInProfiles()) {
    console.Say(absl::StrFormat("  %-18s%s", profile.name, profile.description));
    result["profiles"].Append(
        Value::Object{{"name", profile.name}, {"description", profile.description}});
  }
  console.Result(result);
  return Verdict::kPassed;
}

class ImportCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    options_.extra_formats = flags.program().formats;
    flags.Texts(
        "FILE", "FILE", options_.files,
        "Recordings, each optionally after its role: gun=wand.txt. The default role is head.");
    flags.Writes("TRACE", output_, "The trace to write.", /*optional=*/true);
    flags.Switch("--list", list_, "Lists the formats and the producers that are known.");
    DeclareRunFlags(run_, flags);
    flags.Seed(run_.seed);
    flags.Choice("--format", ImportFormatNames(options_.extra_formats), options_.format,
                 "The files' format, if it is not recognised.");
    flags.Text("--profile", "NAME|FILE", options_.profile,
               "The producer of a table, if it is not recognised, or a profile of your own.");
    flags.Choice("--units", {"m", "cm", "mm", "in"}, options_.units, "The unit of positions.");
    flags.Text("--axes", "AXES", options_.axes,
               "The tracker's axes: enu, ned, opengl, unity, unreal, or where x, y and z point, in "
               "three of the letters f b l r u d.");
    flags.Text("--body-axes", "AXES", options_.body_axes,
               "The axes of the thing that is tracked: camera, opengl, unity, unreal, or three "
               "letters, such as frd.");
    flags.Text("--up", "X,Y,Z", options_.up,
               "Where up is in the tracker's axes, if those are tilted.");
    flags.Number(
        "--time-offset", "S", {-4e9, 4e9}, options_.time_offset_s,
        "Added to the times of the files with no GNSS clock, or else of all but the first.");
    flags.Choice("--timescale", {"utc", "gps"}, options_.timescale,
                 "Of the files that do not state theirs.");
    DeclareTableFlags(flags);
    flags.Number("--rate", "HZ", {0.001, 1e5}, options_.rate_hz,
                 "Spaces the samples evenly, for files with no usable times.");
    flags.Texts("--topic", "[ROLE=]TOPIC", options_.topics,
                "A ROS bag's topic to take. May be repeated.");
    flags.Texts("--map", "DEVICE=ROLE", options_.map, "The role of a device in a file: left=gun.");
    flags.Number("--max-gap", "S", {0.001, 86400}, options_.max_gap_s,
                 "A longer silence is shortened to this.");
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    if (list_) return ListWhatIsRead(options_, call.console);
    if (options_.files.empty()) return BadInput("FILE is required. Name a recording to import.");
    if (output_.path.empty())
      return BadInput("--output is required. Name the trace to write with -o.");
    AFIELD_ASSIGN_OR_RETURN(Document level, call.games.FindLevel(run_.level));
    AFIELD_ASSIGN_OR_RETURN(Document rig, LoadRig(run_.rig));
    // Only a run knows its roles, since a level may add some.
    AFIELD_ASSIGN_OR_RETURN(PreparedRun prepared, PrepareRun(call.games, level, rig, run_.seed));
    options_.role_parts = prepared.run.simulation().vocabulary().role_parts;
    AFIELD_ASSIGN_OR_RETURN(Import import, OpenImport(options_, rig.value, call.console.warner()));
    WarnOfWhatIsIdle(import, options_.role_parts, call.console);
    if (import.rig != rig.value) {
      rig.value = std::move(import.rig);
      AFIELD_ASSIGN_OR_RETURN(prepared,
                              PrepareRun(call.games, std::move(level), std::move(rig), run_.seed));
    }
    prepared.input_paths.insert(prepared.input_paths.end(), import.input_paths.begin(),
                                import.input_paths.end());
    std::vector<std::unique_ptr<Source>> sources;
    sources.push_back(std::move(import.source));
    AFIELD_RETURN_IF_ERROR(AddSources(std::move(sources), run_, prepared));

    Value result;
    for (const ImportedFile& file : import.files) {
      call.console.Say(Cat(file.path, ": ", file.summary));
      result["files"].Append(DescribeFile(file));
      for (const ImportedStream& stream : file.streams) {
        if (run_.bot.empty() || stream.role.part != "gun") continue;
        call.console.Warning(Cat(file.path, ": its gun is left out, since --bot gun replaces it."));
      }
    }
    return RecordRun(call, prepared, output_,
                     {.command = call.arguments, .made_from = std::move(import.input_paths)},
                     std::move(result));
  }

 private:
  void DeclareTableFlags(Flags& flags) {
    flags.Choice("--time-unit", {"s", "ms", "us", "ns"}, options_.time_unit, "Of a table's times.");
    flags.Choice("--quat-order", {"xyzw", "wxyz"}, options_.quat_order,
                 "Of a table's quaternions.");
    flags.Text("--columns", "NAMES", options_.columns,
               "A table's columns in order, t[ms],x,y,z, or new names for some, OLD=NEW.");
    flags.Choice("--epoch", {EpochNames().begin(), EpochNames().end()}, options_.epoch,
                 "From which a table's times count.");
    flags.Choice("--dates", {"dmy", "mdy"}, options_.dates,
                 "The order in a date such as 01/02/2024.");
    flags.Choice("--euler", {EulerOrders().begin(), EulerOrders().end()}, options_.euler,
                 "The order in which a table's angles about x, y and z turn the body.");
    flags.Choice("--angle-unit", {"deg", "rad"}, options_.angle_unit, "Of a table's angles.");
  }

  bool list_ = false;
  ImportOptions options_;
  RunOptions run_;
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeImportCommand() { return std::make_unique<ImportCommand>(); }

}  // namespace afield
