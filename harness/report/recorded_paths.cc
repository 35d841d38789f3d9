#include "harness/report/recorded_paths.h"

#include "afield/text.h"

namespace afield {
namespace {

constexpr double kMostReports = 6000;
// Beyond this a pose is nonsense, and would shrink the rest of the map to a dot.
constexpr double kFarthestPoseM = 1e6;

std::optional<std::variant<Geodetic, Vec3>> PlaceIn(const Sample& sample) {
  if (const auto* fix = std::get_if<GnssFix>(&sample.payload)) {
    const bool valid = fix->kind != FixKind::kNone && std::abs(fix->lat_deg) <= 90 &&
                       std::abs(fix->lon_deg) <= 180;
    if (valid) return Geodetic{fix->lat_deg, fix->lon_deg};
  } else if (const auto* pose = std::get_if<PoseSample>(&sample.payload)) {
    if (Length(pose->position_m) < kFarthestPoseM) return pose->position_m;
  }
  return std::nullopt;
}

}  // namespace

std::optional<EarthPlacement> EarthPlacement::Of(const World& world) {
  const Vec3 start_m = world.level().anchor.start_m;
  const std::optional<Geodetic> place = world.ToGeodetic(start_m);
  const std::optional<Geodetic> ahead = world.ToGeodetic(start_m + kForward * 100);
  if (!place || !ahead) return std::nullopt;
  const Vec3 x_axis = LocalFrame(*place).ToLocal(*ahead);
  return EarthPlacement{*place, start_m, Atan2(x_axis.y, x_axis.x)};
}

void RecordedPaths::Count(const Sample& sample) {
  if (const auto place = PlaceIn(sample)) {
    ++(std::holds_alternative<Geodetic>(*place) ? fixes_ : poses_).count;
  }
}

void RecordedPaths::Add(const Sample& sample, int player) {
  const auto place = PlaceIn(sample);
  if (!place) return;
  Series& series = std::holds_alternative<Geodetic>(*place) ? fixes_ : poses_;
  const auto count = static_cast<double>(series.count);
  if (series.pickers.try_emplace(player, kMostReports, count).first->second.Picks()) {
    series.kept.push_back({sample.arrival, player, *place});
  }
}

std::optional<EarthPlacement> RecordedPaths::GuessPlacement(const Anchor& anchor) const {
  if (anchor.origin) return EarthPlacement{*anchor.origin};
  if (fixes_.kept.empty()) return std::nullopt;
  return EarthPlacement{std::get<Geodetic>(fixes_.kept.front().place), anchor.start_m};
}

Value RecordedPaths::Finish(const std::optional<EarthPlacement>& earth, bool with_poses,
                            std::vector<std::string>& thinned) const {
  const bool from_fixes = earth && !fixes_.kept.empty();
  if (!from_fixes && !with_poses) return Value::Array{};
  const Series& series = from_fixes ? fixes_ : poses_;
  if (static_cast<int64_t>(series.kept.size()) < series.count) {
    thinned.push_back(Cat(series.kept.size(), " of the ", series.count, " recorded ",
                          from_fixes ? "fixes" : "poses", " are on the map, evenly chosen."));
  }
  const EarthPlacement placement = earth.value_or(EarthPlacement{});
  const LocalFrame frame(placement.place);
  const Quat turn = Quat::FromYawPitchRoll(-placement.turn_rad);
  std::map<int, Value::Array> points;
  for (const Report& report : series.kept) {
    const auto* fix = std::get_if<Geodetic>(&report.place);
    const Vec3 at_m = fix == nullptr
                          ? std::get<Vec3>(report.place)
                          : placement.position_m + turn * frame.ToLocal({fix->lat_deg, fix->lon_deg,
                                                                         placement.place.height_m});
    AppendRounded({report.time.seconds(), at_m.x, at_m.y}, 2, points[report.player]);
  }
  Value::Array paths;
  for (auto& [player, list] : points) {
    paths.emplace_back(Value::Object{
        {"player", player}, {"kind", from_fixes ? "fixes" : "poses"}, {"points", std::move(list)}});
  }
  return paths;
}

}  // namespace afield
