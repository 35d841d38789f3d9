#include "sim/rooms/scanner.h"

#include <algorithm>
#include <utility>

#include "afield/room.h"
#include "afield/simulation.h"
#include "afield/text.h"
#include "sim/rooms/synthetic_room.h"

namespace afield {
namespace {

constexpr double kMostScannedTriangles = 2e6;

SyntheticRoomOptions ReadScannedRoom(const ValueReader& in, uint64_t seed) {
  SyntheticRoomOptions room{.seed = seed};
  room.size_m = in["size_m"].VectorOr(room.size_m, {2, 100});
  room.l_shaped = in["l_shaped"].FlagOr(false);
  room.world_from_room.orientation = Quat::FromYawPitchRoll(Radians(in["yaw_deg"].NumberOr(0)));
  room.furniture = static_cast<int>(in["furniture"].IntegerOr(room.furniture, {0, 1000}));
  room.edge_m = in["edge_m"].NumberOr(room.edge_m, {0.01, 1});
  room.noise_m = in["noise_m"].NumberOr(0, {0, 0.1});
  room.holes = static_cast<int>(in["holes"].IntegerOr(0, {0, 1000}));
  const auto [x, y, z] = room.size_m;
  if (4 * (x * y + y * z + z * x) > kMostScannedTriangles * room.edge_m * room.edge_m) {
    in["edge_m"].Fail("the room would have over 2,000,000 triangles. Make it larger.");
  }
  return room;
}

ScanPatch BoxPatch(std::string name, const Pose& middle, Vec3 size_m) {
  ScanPatch box{.patch = std::move(name),
                .triangles = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                              2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5}};
  for (const double z : {-0.5, 0.5}) {
    for (const double y : {-0.5, 0.5}) {
      for (const double x : {-0.5, 0.5}) {
        box.vertices_m.push_back(middle * Vec3{x * size_m.x, y * size_m.y, z * size_m.z});
      }
    }
  }
  return box;
}

// The room is found outwards from the middle of its floor.
std::vector<Sample> RoomPatches(const SyntheticRoomOptions& options, double takes_s) {
  std::vector<GeometryChunk> chunks = MakeSyntheticRoom(options).chunks;
  std::vector<std::pair<double, size_t>> order;
  for (size_t i = 0; i < chunks.size(); ++i) {
    Vec3 sum_m;
    for (const Vec3 vertex_m : chunks[i].vertices_m) sum_m += vertex_m;
    order.emplace_back(Length(sum_m) / static_cast<double>(chunks[i].vertices_m.size() + 1), i);
  }
  std::sort(order.begin(), order.end());
  std::vector<Sample> samples;
  for (const auto& entry : order) {
    GeometryChunk& chunk = chunks[entry.second];
    const double share = static_cast<double>(samples.size()) / static_cast<double>(order.size());
    samples.push_back({.arrival = Time{} + Seconds(takes_s * share),
                       .payload = ScanPatch{std::move(chunk.name), std::move(chunk.vertices_m),
                                            std::move(chunk.triangles)}});
  }
  return samples;
}

class Scanner final : public Source {
 public:
  explicit Scanner(std::vector<Sample> patches) : patches_(std::move(patches)) {}

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    if (!std::exchange(begun_, true)) {
      if (seen.world().room().floor_m()) {
        patches_.clear();
      } else {
        samples.push_back({.payload = StreamDeclaration{
                               .name = "scanner", .role = {1, "scan"}, .in_world_frame = true}});
      }
    }
    while (has_more() && patches_[next_].arrival < until) {
      samples.push_back(std::move(patches_[next_++]));
    }
    return absl::OkStatus();
  }

  bool has_more() const override { return next_ < patches_.size(); }

 private:
  std::vector<Sample> patches_;
  size_t next_ = 0;
  bool begun_ = false;
};

}  // namespace

std::unique_ptr<Source> MakeScanner(const ValueReader& in, uint64_t seed) {
  constexpr Range kScanSeconds{0, 1e7};
  const SyntheticRoomOptions room = ReadScannedRoom(in, seed);
  const double takes_s = in["takes_s"].NumberOr(10, kScanSeconds);
  std::vector<Sample> patches;
  for (const ValueReader& box : in["boxes"].Items()) {
    const Pose middle = box.Placement();
    const Vec3 size_m = box["box_m"].Vector({0.01, 100});
    patches.push_back({.arrival = Time{} + Seconds(box["t_s"].Number(kScanSeconds)),
                       .payload = BoxPatch(Cat("box", patches.size() + 1), middle, size_m)});
  }
  if (in.failed()) return nullptr;
  for (Sample& patch : RoomPatches(room, takes_s)) patches.push_back(std::move(patch));
  std::stable_sort(patches.begin(), patches.end(),
                   [](const Sample& a, const Sample& b) { return a.arrival < b.arrival; });
  return std::make_unique<Scanner>(std::move(patches));
}

}  // namespace afield
