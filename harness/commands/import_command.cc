#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/console/recording.h"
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

class ImportCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    options_.extra_formats = flags.program().formats;
    flags
        .Texts(
            "FILE", "FILE", options_.files,
            "Recordings, each optionally after its role: gun=wand.txt. The default role is head.")
        .required = true;
    flags.Writes("TRACE", output_, "The trace to write.");
    DeclareRunFlags(run_, flags);
    flags.Seed(run_.seed);
    flags.Choice("--format", ImportFormatNames(options_.extra_formats), options_.format,
                 "The files' format, if it is not recognised.");
    flags.Choice("--units", {"m", "cm", "mm", "in"}, options_.units, "The unit of positions.");
    flags.Text("--axes", "AXES", options_.axes,
               "The tracker's axes: enu, ned, opengl, unity, unreal, or where x, y and z point, in "
               "three of the letters f b l r u d.");
    flags.Text("--body-axes", "AXES", options_.body_axes,
               "The axes of the thing that is tracked: camera, opengl, unity, unreal, or three "
               "letters, such as frd.");
    flags.Number(
        "--time-offset", "S", {-4e9, 4e9}, options_.time_offset_s,
        "Added to the times of the files with no GNSS clock, or else of all but the first.");
    flags.Choice("--timescale", {"utc", "gps"}, options_.timescale,
                 "Of the files that do not state theirs.");
    flags.Choice("--time-unit", {"s", "ms", "us", "ns"}, options_.time_unit, "Of a table's times.");
    flags.Choice("--quat-order", {"xyzw", "wxyz"}, options_.quat_order,
                 "Of a table's quaternions.");
    flags.Text("--columns", "NAMES", options_.columns,
               "A table's columns in order, t[ms],x,y,z, or new names for some, OLD=NEW.");
    flags.Number("--rate", "HZ", {0.001, 1e5}, options_.rate_hz,
                 "Spaces the samples evenly, for files with no usable times.");
    flags.Texts("--topic", "[ROLE=]TOPIC", options_.topics,
                "A ROS bag's topic to take. May be repeated.");
    flags.Texts("--map", "DEVICE=ROLE", options_.map, "The role of a device in a file: left=gun.");
    flags.Number("--max-gap", "S", {0.001, 86400}, options_.max_gap_s,
                 "A longer silence is shortened to this.");
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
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
  ImportOptions options_;
  RunOptions run_;
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeImportCommand() { return std::make_unique<ImportCommand>(); }

}  // namespace afield
