#include <algorithm>
#include <set>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/console/subcommand.h"
#include "harness/run/run_options.h"
#include "io/levels/maps/world_import.h"

namespace afield {
namespace {

class LevelCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags
        .Text("FILE", "FILE", options_.path,
              "A Quake map, OpenStreetMap data, GeoJSON, a mesh, or a level to anchor anew.")
        .required = true;
    flags.Writes("LEVEL.json", output_, "The level to write.");
    flags.Choice("--up", {"y", "z"}, up_,
                 "A mesh's up axis. Default: FBX's own, z for STL and PLY, or y.");
    flags.Number(
        "--scale", "M", {1e-6, 1e6}, options_.scale_m,
        "Metres to one of the file's units. Default: 1/32 for a Quake map, FBX's own, or 1.");
    flags.Place("--anchor", options_.anchor, "The place on Earth of the level's origin.");
    flags.Switch("--here", options_.here,
                 "Lay the level at the place and heading where each run starts.");
    flags.Switch("--real", options_.real,
                 "The mesh is a scan of the real world, so AR does not draw it.");
    flags.Seed(options_.seed);
    std::vector<std::string> games;
    for (const GameDefinition& game : flags.program().games) games.push_back(game.name);
    game_ = games.front();
    if (games.size() > 1) {
      flags.Choice("--for", games, game_, Cat("The game that it is for. Default: ", game_, "."));
    }
    std::set<std::string> nouns;
    for (const Stocking& stocking : flags.program().stockings) {
      for (const Stock& stock : stocking.stocks) {
        if (nouns.insert(stock.noun).second) DeclareCount(flags, stock.noun);
      }
    }
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    if (!up_.empty()) options_.up = up_ == "y" ? UpAxis::kY : UpAxis::kZ;
    const std::vector<Stocking>& stockings = call.games.program().stockings;
    const auto own =
        std::find_if(stockings.begin(), stockings.end(),
                     [this](const Stocking& stocking) { return stocking.game == game_; });
    options_.stocking = own != stockings.end() ? *own : Stocking{game_};
    AFIELD_ASSIGN_OR_RETURN(const ImportedWorld world, ImportWorld(options_));
    // A level that its game would refuse is better refused now than in the field.
    if (const Document level{world.level, Cat("the level made of ", options_.path)};
        call.games.GameFor(level).ok()) {
      AFIELD_RETURN_IF_ERROR(PrepareRun(call.games, level, {}, 0).status());
    }
    AFIELD_RETURN_IF_ERROR(WriteLevel(output_, world.level, world.input_paths));

    Console& console = call.console;
    console.Say(Cat(options_.path, ": ", world.format));
    for (const std::string& line : world.changed) console.Say(Cat("  ", line));
    for (const std::string& line : world.unsupported)
      console.Warning(Cat(options_.path, ": left out: ", line));
    std::string contents = Counted(world.triangles, "triangle");
    if (world.buildings > 0) contents += ", " + Counted(world.buildings, "building");
    Value result = Value::Object{{"ok", true},
                                 {"path", output_.path},
                                 {"format", world.format},
                                 {"triangles", world.triangles},
                                 {"buildings", world.buildings}};
    for (const Stock& stock : options_.stocking.stocks) {
      const int64_t count = CountOf(stock, world.level);
      contents += ", " + Counted(count, stock.noun);
      result[stock.noun + "s"] = count;
    }
    result["unsupported"] = Value::Array(world.unsupported.begin(), world.unsupported.end());
    result["changed"] = Value::Array(world.changed.begin(), world.changed.end());
    console.Say(Cat("Wrote ", output_.path, ": ", contents));
    console.Result(result);
    return Verdict::kPassed;
  }

 private:
  void DeclareCount(Flags& flags, const std::string& noun) {
    flags.Custom(Cat("--", noun, "s"), "N",
                 Cat("How many ", noun, "s to put among buildings. Default: by the open area."),
                 [this, noun](const std::string& text) {
                   int64_t number = 0;
                   AFIELD_RETURN_IF_ERROR(ParseInteger(text, {0, 100'000}, number));
                   options_.counts[noun] = static_cast<int>(number);
                   return absl::OkStatus();
                 });
  }

  WorldOptions options_;
  Output output_;
  std::string up_;
  std::string game_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeLevelCommand() { return std::make_unique<LevelCommand>(); }

}  // namespace afield
