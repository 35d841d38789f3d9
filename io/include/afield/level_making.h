// Making levels of maps and scans. The engine reads the geometry and finds where play begins, and a
// game's Stocking says what else stands there. docs/levels.md describes the result.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/level.h"
#include "afield/output.h"
#include "afield/value.h"

namespace afield {

class Simulation;
struct GameDefinition;
struct QuakeEntity;

// Gathers remarks about a file, so that a thousand alike take one line.
class Remarks {
 public:
  // `place` is where in the file, such as "line 12". A remark about the whole file has none.
  void Add(const std::string& remark, std::string_view place = "");
  // Sorted: "light (4: line 12, line 20, line 31, ...)".
  std::vector<std::string> Lines() const;

 private:
  struct Places {
    int64_t count = 0;
    std::string first_few;
  };
  std::map<std::string, Places> places_;
};

// To a hundredth of a millimetre, which keeps a level's numbers short.
double Tidied(double number);
Vec3 Tidied(Vec3 point_m);

// The upright space that something needs.
struct Stature {
  double radius_m = 0;
  double height_m = 0;
};

inline constexpr Stature kPersonStature{0.45, 1.8};

struct EntityDraft {
  std::string entity_class;
  Vec3 position_m{};
  double yaw_deg = 0;
  Value properties{};
  // If set, its position is a point inside it, and the importer stands it on a floor with room.
  std::optional<Stature> stature{};

  // The importer sets the rest.
  std::string source{};   // Its class in the map.
  std::string place{};    // In the map's file.
  bool is_spare = false;  // A start that is left out, unless Stocking::finish wants it.
};

struct LevelDraft {
  std::string format{};
  std::string name{};
  std::string description{};
  std::string game{};
  Value settings{};
  bool for_deathmatch = false;  // A Quake map with several starts and nothing to fight.
  std::optional<Geodetic> origin{};
  Vec3 start_m{};
  std::optional<double> start_yaw_deg{};
  std::optional<double> ground_m{};
  std::vector<GeometryChunk> geometry{};
  std::vector<EntityDraft> entities{};  // Places to start at have the class "start".
  int64_t buildings = 0;
  Remarks unsupported{};
  Remarks changed{};
  std::vector<std::string> input_paths{};  // The files that it named, none to be overwritten.
  // As in a Level.
  Rings boundary_m{};
  std::vector<KeepOutArea> keep_out{};
  std::vector<Rings> footways_m{};
  bool uncharted = false;
  // The borders of the ground that a map's stocks were put on, which is all safe to walk to.
  Rings open_ground_m{};
};

// One entity of a Quake map. It remembers which keys and spawn flags were read, so that the rest
// can be reported.
class QuakeKeys {
 public:
  struct Box {
    Vec3 centre_m;
    Vec3 size_m;
  };

  QuakeKeys(const QuakeEntity& entity, std::string_view path, double unit_m)
      : metres_per_unit(unit_m), entity_(entity), path_(path) {}

  const double metres_per_unit;
  std::optional<Box> box{};  // Around its brushes, if it has any.

  const QuakeEntity& entity() const { return entity_; }
  const std::string& classname() const;
  std::string place() const;

  // Empty if it is missing.
  std::string Text(std::string_view key);
  // In Quake, zero also selects the default.
  double Number(std::string_view key, double fallback = 0);
  Vec3 Vector(std::string_view key);
  Vec3 OriginM() { return Vector("origin") * metres_per_unit; }
  bool Flag(uint32_t bit);
  // From `angle` or `angles`, in (-180, 180].
  double YawDeg();
  // The same as a unit vector, where angles of -1 and -2 mean up and down.
  Vec3 Direction();

  void ListUnread(Remarks& unsupported);
  // The first value that was not the number or vector asked for.
  const absl::Status& status() const { return status_; }

 private:
  std::vector<double> Numbers(std::string_view key, size_t count);

  const QuakeEntity& entity_;
  std::string_view path_;
  std::set<std::string, std::less<>> read_keys_;
  uint32_t read_flags_ = 0;
  absl::Status status_;
};

// Things that are scattered over the open ground among real buildings.
struct Stock {
  std::string noun;               // "coin" gives `level` the flag --coins N.
  std::vector<std::string> deck;  // Classes, dealt in order so that even a few are varied.
  double density = 1;     // By default, this many to 3,000 square metres, times six at least.
  double nearest_m = 3;   // To the start.
  double welcome_m = 15;  // The first three are within this, so that they are in sight.
  std::vector<std::string> others{};  // Classes that count as such, but are not dealt.
};

// What `level` puts in a map for one game. A game that has none gets the geometry and a start.
struct Stocking {
  std::string game;
  std::vector<Stock> stocks{};
  // The class of the entities that mark starts. If empty, only the level's anchor does.
  std::string start_class{};
  // What a Quake entity becomes, if anything. It is not asked about starts or fixed brushes.
  std::function<std::optional<EntityDraft>(QuakeKeys& keys, Remarks& changed)> from_quake{};
  // Has the last word on every level that is made, as to give it settings.
  std::function<void(LevelDraft& level)> finish{};
};

// For a command that makes levels of its own.

enum class UpAxis : uint8_t { kY, kZ };

struct ScanFile {
  std::string format;  // What the file was taken to be.
  // Real, in metres with z up, and each a couple of metres across with a name of its own.
  std::vector<GeometryChunk> chunks;
  std::vector<std::string> warnings;
  std::vector<std::string> input_paths;  // Every file that was read.
};

// `up` and `scale_m` are --up and --scale, with the defaults of `afield level`. A scan that has no
// floor, or that they plainly do not suit, is refused with a message that names the option.
absl::StatusOr<ScanFile> ReadScanFile(const std::string& path, std::optional<UpAxis> up = {},
                                      std::optional<double> scale_m = {});

// As docs/levels.md describes. Chunks with no triangle are left out.
Value LevelValue(const LevelDraft& draft);
// A run of the level that has not been stepped, or the game's refusal, which begins with `origin`.
absl::StatusOr<std::unique_ptr<Simulation>> StartLevel(const GameDefinition& game, Value level,
                                                       std::string origin, uint64_t seed);
absl::Status WriteLevel(const Output& output, const Value& level,
                        std::span<const std::string> inputs);

}  // namespace afield
