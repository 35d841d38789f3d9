#include <algorithm>
#include <array>
#include <filesystem>

#include "afield/level_making.h"
#include "afield/simulation.h"
#include "afield/text.h"
#include "city_parts.h"
#include "rules/city.h"
#include "rules/rules.h"

namespace afield {
namespace {

Room RoomOfScan(const std::vector<GeometryChunk>& chunks) {
  Room room;
  for (size_t i = 0; i < chunks.size(); ++i) room.Replace(static_cast<int>(i), chunks[i]);
  return room;
}

// The usual size, or a smaller one if the floor is so cramped or rough that much would stay bare.
double TileSizeFor(const Room& room) {
  constexpr std::array kSizesM{city::kDefaultTileM, 0.1, 0.07};
  constexpr double kEnoughShare = 0.7;
  // Smaller tiles over more floor than this might be more than a city holds.
  constexpr std::ptrdiff_t kMostSpots = 10'000;
  const RoomGrid grid{kUp * room.floor_m().value_or(0), room.wall_yaw_rad(), kSizesM.front()};
  const auto fits = [&](GridCell cell, double size_m) {
    const auto place =
        room.Fit({{grid.CentreOf(cell), Quat::FromYawPitchRoll(grid.yaw_rad)}, size_m});
    return place && place->surface == RoomSurface::kFloor;
  };
  std::vector<GridCell> spots = room.Cells(grid);
  std::erase_if(spots, [&](GridCell cell) { return !fits(cell, Room::kSmallestTileM); });
  if (std::ssize(spots) > kMostSpots) return kSizesM.front();
  const double most_bare = (1 - kEnoughShare) * static_cast<double>(spots.size());
  for (const double size_m : kSizesM) {
    std::erase_if(spots, [&](GridCell cell) { return fits(cell, size_m); });
    if (static_cast<double>(spots.size()) <= most_bare) return size_m;
  }
  return kSizesM.back();
}

// A headset's origin lies in the room that it scanned, and must stay there for the city to line up
// with the room. An origin anywhere else means nothing, so play begins in the middle of the floor.
Vec3 StartIn(const std::vector<GeometryChunk>& chunks, const Room& room) {
  constexpr double kMarginM = 0.15;
  std::vector<Vec3> points_m;
  for (const GeometryChunk& chunk : chunks) {
    points_m.insert(points_m.end(), chunk.vertices_m.begin(), chunk.vertices_m.end());
  }
  bool holds_origin = true;
  Vec3 middle_m;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    std::sort(points_m.begin(), points_m.end(),
              [axis](Vec3 a, Vec3 b) { return a.*axis < b.*axis; });
    holds_origin &= points_m.front().*axis < kMarginM && points_m.back().*axis > -kMarginM;
    middle_m.*axis = points_m[points_m.size() / 2].*axis;
  }
  return holds_origin ? Vec3{} : Vec3{middle_m.x, middle_m.y, room.floor_m().value_or(0)};
}

double ToMillionths(double number) { return std::round(number * 1e6) / 1e6 + 0.0; }
Vec3 ToMillionths(Vec3 v) { return {ToMillionths(v.x), ToMillionths(v.y), ToMillionths(v.z)}; }

Value TileValue(const CityTile& tile) {
  const Quat& turn = tile.world_from_tile.orientation;
  const Vec3 heading = turn * (tile.surface == RoomSurface::kWall ? kUp : kForward);
  Value value = Value::Object{{"kind", tile.building.empty() ? "road" : "building"},
                              {"surface", NameOf(tile.surface)},
                              {"centre_m", ToMillionths(tile.world_from_tile.position_m)},
                              {"yaw_deg", ToMillionths(Degrees(Atan2(heading.y, heading.x)))},
                              {"height_m", ToMillionths(tile.height_m)},
                              {"normal", ToMillionths(turn * kUp)}};
  if (!tile.building.empty()) value["building"] = tile.building;
  return value;
}

void SayWhatWasBuilt(const CityMap& map, Console& console) {
  for (const RoomSurface surface :
       {RoomSurface::kFloor, RoomSurface::kFurniture, RoomSurface::kWall, RoomSurface::kCeiling}) {
    int64_t roads = 0;
    int64_t buildings = 0;
    for (const CityTile& tile : map.tiles) {
      if (tile.surface == surface) ++(tile.building.empty() ? roads : buildings);
    }
    console.Say(Cat("  ", NameOf(surface), ": ", Counted(roads, "road tile"), ", ",
                    Counted(buildings, "building")));
  }
}

class CityCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Text("MESH", "MESH", path_, "The scan of a room: OBJ, PLY or glTF.").required = true;
    flags.Writes("LEVEL.json", output_, "The level to write.");
    flags.Choice("--up", {"y", "z"}, up_, "The mesh's up axis. Default: y, but z for STL and PLY.");
    flags.Number("--scale", "M", {1e-6, 1e6}, scale_m_,
                 "Metres to one of the file's units. Default: 1.");
    flags.Number("--tile", "M", city::kTileRangeM, tile_m_,
                 Cat("The side of a tile. Default: ", city::kDefaultTileM,
                     ", or less on a cramped or rough floor."));
    flags.Seed(seed_);
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    std::optional<UpAxis> up;
    if (!up_.empty()) up = up_ == "y" ? UpAxis::kY : UpAxis::kZ;
    absl::StatusOr<ScanFile> scan = ReadScanFile(path_, up, scale_m_);
    if (!scan.ok()) return scan.status();
    Console& console = call.console;
    for (const std::string& warning : scan->warnings) console.Warning(warning);
    const Value level = LevelOf(std::move(scan->chunks));
    const absl::StatusOr<CityMap> built = CityOf(level);
    if (!built.ok()) return built.status();
    const absl::Status written = WriteLevel(output_, level, scan->input_paths);
    if (!written.ok()) return written;

    const CityMap& map = *built;
    const double floor_m = map.floor_m.value_or(0);
    console.Say(Cat(path_, ": ", scan->format, ", with its floor at ",
                    std::round(floor_m * 1000) / 1000 + 0.0, " m and tiles of ", map.tile_m, " m"));
    SayWhatWasBuilt(map, console);
    console.Say(Cat("Wrote ", output_.path, ". Play it with: ", call.program, " live --level ",
                    output_.path));
    Value::Array tiles;
    tiles.reserve(map.tiles.size());
    for (const CityTile& tile : map.tiles) tiles.push_back(TileValue(tile));
    console.Result(Value::Object{{"ok", true},
                                 {"path", output_.path},
                                 {"floor_m", ToMillionths(floor_m)},
                                 {"tile_m", map.tile_m},
                                 {"tiles", std::move(tiles)}});
    return Verdict::kPassed;
  }

 private:
  Value LevelOf(std::vector<GeometryChunk> chunks) const {
    const Room room = RoomOfScan(chunks);
    LevelDraft draft{.name = std::filesystem::path(path_).stem().string(),
                     .start_m = StartIn(chunks, room)};
    draft.geometry = std::move(chunks);
    draft.game = "city";
    draft.settings =
        Value::Object{{"tile_m", tile_m_ ? *tile_m_ : TileSizeFor(room)}, {"seed", seed_}};
    return LevelValue(draft);
  }

  // The level holds no tiles. They are what its first seconds build, here as in any run of it.
  absl::StatusOr<CityMap> CityOf(const Value& level) const {
    CityWatch watch;
    const GameDefinition game = watch.Definition();
    const auto simulation = StartLevel(game, level, Cat("the level made of ", path_), seed_);
    if (!simulation.ok()) return simulation.status();
    do {
      (*simulation)->Step({});
    } while (watch.IsGrowing());
    CityMap map = watch.Map();
    if (map.full) {
      return BadInput(path_, ": it has too many places for tiles of ", map.tile_m,
                      " m. Give a larger --tile, or check --scale.");
    }
    if (map.tiles.empty()) {
      return BadInput(path_, ": it has no room for a street of ", map.tile_m,
                      " m tiles. Give a smaller --tile, or check --up and --scale.");
    }
    return map;
  }

  std::string path_;
  Output output_;
  std::string up_;
  std::optional<double> scale_m_;
  std::optional<double> tile_m_;
  uint64_t seed_ = 1;
};

}  // namespace

std::unique_ptr<Subcommand> MakeCityCommand() { return std::make_unique<CityCommand>(); }

}  // namespace afield
