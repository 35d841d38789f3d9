#include "harness/report/recorded_paths.h"

#include <algorithm>

#include "afield/text.h"

namespace afield {
namespace {

constexpr double kMostReports = 6000;
constexpr int64_t kMostSilences = 1000;
// Tracking counts as lost after this many of the usual intervals, and at least this long.
constexpr double kLostIntervals = 2.5;
constexpr double kSoonestLostS = 0.5;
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

void RecordedPaths::Count(const Sample& sample, int player) {
  const auto place = PlaceIn(sample);
  if (!place) return;
  const auto* fix = std::get_if<Geodetic>(&*place);
  Series& series = fix != nullptr ? fixes_ : poses_;
  if (fix != nullptr && !series.first_fix) series.first_fix = *fix;
  ++series.count;
  Course& course = series.courses[player];
  if (course.counted && sample.arrival > *course.counted)
    course.intervals_s.Add((sample.arrival - *course.counted).seconds());
  course.counted = sample.arrival;
}

void RecordedPaths::Add(const Sample& sample, int player) {
  const auto place = PlaceIn(sample);
  if (!place) return;
  Series& series = std::holds_alternative<Geodetic>(*place) ? fixes_ : poses_;
  Course& course = series.courses[player];
  if (!course.picker) {
    course.picker.emplace(kMostReports, static_cast<double>(series.count));
    course.longest_wait = Seconds(
        std::max(kLostIntervals * course.intervals_s.Quantile(0.5).value_or(0), kSoonestLostS));
  }
  // Both ends of a silence are kept, however the rest is thinned.
  const bool resumed = course.last && sample.arrival - course.last->time > course.longest_wait &&
                       ++series.silences <= kMostSilences;
  if (resumed) {
    if (course.kept.back().time != course.last->time) course.kept.push_back(*course.last);
    course.kept.back().lost = true;
  }
  course.last = {sample.arrival, *place};
  if (course.picker->Picks() || resumed || sample.arrival == course.counted) {
    if (!course.kept.empty() && course.kept.back().time == sample.arrival) course.kept.pop_back();
    course.kept.push_back(*course.last);
  }
}

std::optional<EarthPlacement> RecordedPaths::GuessPlacement(const Anchor& anchor) const {
  if (anchor.origin) return EarthPlacement{*anchor.origin};
  if (!fixes_.first_fix) return std::nullopt;
  return EarthPlacement{*fixes_.first_fix, anchor.start_m};
}

Value RecordedPaths::Finish(const std::optional<EarthPlacement>& earth, bool with_poses, Time end,
                            std::vector<std::string>& thinned) const {
  const bool from_fixes = earth && fixes_.count > 0;
  if (!from_fixes && !with_poses) return Value::Array{};
  const Series& series = from_fixes ? fixes_ : poses_;
  const EarthPlacement placement = earth.value_or(EarthPlacement{});
  const LocalFrame frame(placement.place);
  const Quat turn = Quat::FromYawPitchRoll(-placement.turn_rad);
  Value::Array paths;
  int64_t kept = 0;
  for (const auto& [player, course] : series.courses) {
    Value::Array points;
    for (const Report& report : course.kept) {
      const auto* fix = std::get_if<Geodetic>(&report.place);
      const Vec3 at_m =
          fix == nullptr
              ? std::get<Vec3>(report.place)
              : placement.position_m +
                    turn * frame.ToLocal({fix->lat_deg, fix->lon_deg, placement.place.height_m});
      const bool died = &report == &course.kept.back() && end - report.time > course.longest_wait;
      AppendRounded({report.time.seconds(), at_m.x, at_m.y, fix == nullptr ? at_m.z : 0,
                     report.lost || died ? 0.0 : 1.0},
                    2, points);
    }
    kept += std::ssize(course.kept);
    paths.emplace_back(Value::Object{{"player", player},
                                     {"kind", from_fixes ? "fixes" : "poses"},
                                     {"points", std::move(points)}});
  }
  if (static_cast<double>(series.count) > kMostReports) {
    thinned.push_back(Cat(kept, " of the ", series.count, " recorded ",
                          from_fixes ? "fixes" : "poses", " are on the map, evenly chosen."));
  }
  return paths;
}

}  // namespace afield
