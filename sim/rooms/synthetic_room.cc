#include "sim/rooms/synthetic_room.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_format.h"
#include "afield/random.h"
#include "io/levels/patches.h"

namespace afield {
namespace {

class RoomMaker {
 public:
  explicit RoomMaker(const SyntheticRoomOptions& options)
      : options_(options), half_m_(Horizontal(options.size_m) / 2), random_(options.seed, "room") {}

  SyntheticRoom Make() && {
    // The furniture comes first, so that flaws do not move it.
    for (int i = 0; i < options_.furniture; ++i) PlaceFurniture(i % 2 == 1);
    for (int i = 0; i < options_.holes; ++i) PlaceHole(i % 2 == 0);
    AddShell();
    for (const SyntheticFurniture& piece : room_.furniture) AddFurniture(piece);
    for (int i = 0; i < options_.fragments; ++i) AddFragment(i);
    room_.chunks = SplitIntoPatches({&soup_, 1}, options_.patch_m, "synthetic");
    return std::move(room_);
  }

 private:
  struct Hole {
    Vec3 centre_m;
    double radius_m;
  };

  Vec3 Between(Vec3 low, Vec3 high) {
    const double x = random_.Uniform(low.x, high.x);
    const double y = random_.Uniform(low.y, high.y);
    return {x, y, random_.Uniform(low.z, high.z)};
  }

  // Anticlockwise from above.
  std::vector<Vec3> Outline() const {
    const double x = half_m_.x;
    const double y = half_m_.y;
    if (options_.l_shaped) return {{-x, -y}, {x, -y}, {x, 0}, {0, 0}, {0, y}, {-x, y}};
    return {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
  }

  void PlaceFurniture(bool closed) {
    constexpr int kTries = 50;
    constexpr double kApartM = 0.6;
    for (int i = 0; i < kTries; ++i) {
      const Vec3 size_m = Between({0.6, 0.5, closed ? 0.45 : 0.7}, {1.4, 0.9, closed ? 1.3 : 0.8});
      if (size_m.x + 0.1 > options_.size_m.x || size_m.y + 0.1 > options_.size_m.y) continue;
      const Vec3 margin_m{0.05, 0.05};
      const Vec3 low_m = Between(margin_m - half_m_, half_m_ - margin_m - Horizontal(size_m));
      const Vec3 high_m = low_m + size_m;
      const auto is_near = [&](const SyntheticFurniture& other) {
        return std::max({other.low_m.x - high_m.x, low_m.x - other.high_m.x,
                         other.low_m.y - high_m.y, low_m.y - other.high_m.y}) < kApartM;
      };
      if (options_.l_shaped && high_m.x > -margin_m.x && high_m.y > -margin_m.y) continue;
      if (std::any_of(room_.furniture.begin(), room_.furniture.end(), is_near)) continue;
      return room_.furniture.push_back({low_m, high_m, closed});
    }
  }

  void PlaceHole(bool in_floor) {
    Vec3 centre_m = Between(-half_m_, half_m_);
    if (options_.l_shaped && centre_m.x > 0 && centre_m.y > 0) centre_m = -centre_m;
    if (!in_floor) centre_m = {-half_m_.x, centre_m.y, random_.Uniform(0.5, options_.size_m.z)};
    holes_.push_back({centre_m, random_.Uniform(0.05, 0.25)});
  }

  void AddShell() {
    const Vec3 rise_m = kUp * options_.size_m.z;
    const Vec3 along_m{half_m_.x, 0};
    const Vec3 across_m{0, half_m_.y};
    for (const Vec3 corner_m : {-half_m_, -along_m, -across_m, Vec3{}}) {
      if (options_.l_shaped && corner_m == Vec3{}) continue;
      AddSheet(corner_m, along_m, across_m);
      if (options_.ceiling) AddSheet(corner_m + rise_m, across_m, along_m);
    }
    const std::vector<Vec3> outline = Outline();
    for (auto i = static_cast<size_t>(std::max(options_.open_walls, 0)); i < outline.size(); ++i) {
      AddSheet(outline[i], rise_m, outline[(i + 1) % outline.size()] - outline[i]);
    }
  }

  void AddBox(Vec3 low_m, Vec3 high_m, bool underside) {
    const Vec3 x{high_m.x - low_m.x, 0, 0};
    const Vec3 y{0, high_m.y - low_m.y, 0};
    const Vec3 z{0, 0, high_m.z - low_m.z};
    if (underside) AddSheet(low_m, y, x);
    AddSheet(low_m + z, x, y);
    AddSheet(low_m, x, z);
    AddSheet(low_m + y, z, x);
    AddSheet(low_m, z, y);
    AddSheet(low_m + x, y, z);
  }

  void AddFurniture(const SyntheticFurniture& piece) {
    constexpr double kThickM = 0.05;
    const auto& [low_m, high_m, closed] = piece;
    if (closed) return AddBox(low_m, high_m, false);
    AddBox({low_m.x, low_m.y, high_m.z - kThickM}, high_m, true);
    for (const double x_m : {low_m.x, high_m.x - kThickM}) {
      for (const double y_m : {low_m.y, high_m.y - kThickM}) {
        AddBox({x_m, y_m, 0}, {x_m + kThickM, y_m + kThickM, high_m.z - kThickM}, false);
      }
    }
  }

  void AddFragment(int number) {
    Vec3 corner_m = Between(kUp * 0.3 - half_m_, half_m_ + kUp * (options_.size_m.z - 0.4));
    Vec3 side_m = Between({-0.15, -0.15, -0.15}, {0.15, 0.15, 0.15});
    Vec3 other_m = Between({-0.15, -0.15, -0.15}, {0.15, 0.15, 0.15});
    if (number % 3 == 0) {
      // As a polished floor mirrors a table.
      corner_m.z = -corner_m.z;
      side_m = {0.4, 0};
      other_m = {0, 0.3};
    } else if (number % 3 == 1) {
      corner_m.x = half_m_.x + random_.Uniform(0.5, 5);
    }
    AddSheet(corner_m, side_m, other_m);
  }

  // It faces along the cross product of its sides.
  void AddSheet(Vec3 corner_m, Vec3 side_m, Vec3 other_m) {
    const auto steps = [this](Vec3 way_m) {
      return std::max(1, static_cast<int>(std::round(Length(way_m) / options_.edge_m)));
    };
    const int columns = steps(side_m);
    const int rows = steps(other_m);
    const auto at = [&](int column, int row) {
      return corner_m + side_m * column / columns + other_m * row / rows;
    };
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        AddTriangle({at(column, row), at(column + 1, row), at(column + 1, row + 1)});
        AddTriangle({at(column, row), at(column + 1, row + 1), at(column, row + 1)});
      }
    }
  }

  void AddTriangle(std::array<Vec3, 3> corners_m) {
    const Vec3 middle_m = (corners_m[0] + corners_m[1] + corners_m[2]) / 3;
    const auto takes_it = [&](const Hole& it) {
      return Distance(it.centre_m, middle_m) < it.radius_m;
    };
    if (std::any_of(holes_.begin(), holes_.end(), takes_it)) return;
    if (options_.mixed_winding && winding_.Chance(0.5)) std::swap(corners_m[1], corners_m[2]);
    for (const Vec3& corner_m : corners_m) {
      soup_.triangles.push_back(static_cast<uint32_t>(soup_.vertices_m.size()));
      soup_.vertices_m.push_back(options_.world_from_room * Measured(corner_m));
    }
  }

  // The error goes by the place, so that triangles which meet stay together.
  Vec3 Measured(Vec3 true_m) const {
    if (options_.noise_m == 0) return true_m;
    uint64_t key = options_.seed;
    for (const double at_m : {true_m.x, true_m.y, true_m.z}) {
      key = key * 1'000'003 + static_cast<uint64_t>(SaturatingCast(std::floor(at_m * 1e4 + 0.31)));
    }
    Random error(key, "noise");
    for (double* at_m : {&true_m.x, &true_m.y, &true_m.z})
      *at_m += error.Normal(0, options_.noise_m);
    return true_m;
  }

  const SyntheticRoomOptions& options_;
  Vec3 half_m_;
  Random random_;
  Random winding_{options_.seed, "winding"};
  std::vector<Hole> holes_;
  GeometryChunk soup_;
  SyntheticRoom room_;
};

}  // namespace

SyntheticRoom MakeSyntheticRoom(const SyntheticRoomOptions& options) {
  return RoomMaker(options).Make();
}

SyntheticRoomOptions RoughRoomOptions(uint64_t seed) {
  Random random(seed, "rough room");
  SyntheticRoomOptions options{.seed = seed};
  options.size_m.x = random.Uniform(3.5, 7);
  options.size_m.y = random.Uniform(3, 6);
  options.size_m.z = random.Uniform(2.3, 3.3);
  options.l_shaped = random.Chance(0.5);
  Vec3& place_m = options.world_from_room.position_m;
  for (double* at_m : {&place_m.x, &place_m.y, &place_m.z}) *at_m = random.Uniform(-1.8, 1);
  options.world_from_room.orientation = Quat::FromYawPitchRoll(random.Uniform(-kPi, kPi));
  options.furniture = static_cast<int>(random.Integer(2, 6));
  options.edge_m = random.Uniform(0.08, 0.2);
  options.noise_m = random.Uniform(0.002, 0.009);
  options.holes = static_cast<int>(random.Integer(2, 8));
  options.fragments = static_cast<int>(random.Integer(2, 9));
  options.open_walls = static_cast<int>(random.Integer(0, 2));
  options.ceiling = random.Chance(0.75);
  options.mixed_winding = random.Chance(0.5);
  return options;
}

std::string ObjText(const std::vector<GeometryChunk>& chunks, bool y_up, double units_per_m) {
  std::string text = "# A synthetic room.\n";
  size_t first = 1;
  for (const GeometryChunk& chunk : chunks) {
    text += "o " + chunk.name + "\n";
    for (const Vec3& vertex_m : chunk.vertices_m) {
      const Vec3 v = (y_up ? Vec3{vertex_m.x, vertex_m.z, -vertex_m.y} : vertex_m) * units_per_m;
      absl::StrAppendFormat(&text, "v %.5f %.5f %.5f\n", v.x, v.y, v.z);
    }
    for (size_t i = 0; i + 2 < chunk.triangles.size(); i += 3) {
      absl::StrAppendFormat(&text, "f %d %d %d\n", first + chunk.triangles[i],
                            first + chunk.triangles[i + 1], first + chunk.triangles[i + 2]);
    }
    first += chunk.vertices_m.size();
  }
  return text;
}

}  // namespace afield
