#include "tests/core/tracking/walk_scores.h"

#include <algorithm>
#include <numeric>

#include "afield/random.h"
#include "io/base/json.h"
#include "tests/core/tracking/inertial/recordings.h"
#include "tests/core/tracking/tracked_run.h"
#include "tests/support/files.h"

namespace afield {
namespace {

double MeanOf(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

int ReentriesOf(const std::vector<PlayedWalk::Fix>& points, Vec3 centre_m) {
  int count = 0;
  bool inside = false;
  double left_s = -1e9;
  for (const PlayedWalk::Fix& point : points) {
    const Vec3 apart_m = point.position_m - centre_m;
    if (inside == (Dot(apart_m, apart_m) < 10 * 10)) continue;
    inside = !inside;
    if (inside && point.t_s - left_s < 10) ++count;
    left_s = point.t_s;
  }
  return count;
}

// Each waypoint is seconds, east and north.
Vec3 BetweenWaypoints(const std::vector<Vec3>& waypoints, double t_s) {
  size_t i = 1;
  while (i + 1 < waypoints.size() && waypoints[i].x < t_s) ++i;
  const Vec3 from = waypoints[i - 1];
  const Vec3 point = Lerp(from, waypoints[i], (t_s - from.x) / (waypoints[i].x - from.x));
  return {point.y, point.z, 0};
}

Outage PlayOutage(const std::vector<std::vector<double>>& imu_rows,
                  const std::vector<Vec3>& waypoints, double from_s, double to_s) {
  const LocalFrame frame({30, 120, 0});
  TrackedRun run(Json(R"({"afield_rig": 1, "streams": {"imu": {"body_axes": "rfu"}}})"),
                 {.origin = frame.origin()});
  run.SendEach(run.Declare({"gps"}), 1, 0, from_s, [&](double t) {
    const Geodetic place = frame.ToGeodetic(BetweenWaypoints(waypoints, t));
    return GnssFix{.lat_deg = place.lat_deg, .lon_deg = place.lon_deg, .horizontal_sigma_m = 1};
  });
  const StreamId imu = run.Declare({"imu"});
  for (const std::vector<double>& row : imu_rows) {
    const auto three = [&](size_t i) { return Vec3{row.at(i), row.at(i + 1), row.at(i + 2)}; };
    run.Send(imu, row[0], ImuSample{three(1), three(4), three(7)});
  }
  run.RunTo(from_s);
  const Vec3 start_m = run.Position();
  run.RunTo(to_s);
  const Vec3 walked_m = BetweenWaypoints(waypoints, to_s) - BetweenWaypoints(waypoints, from_s);
  return {.error_m = Distance(Horizontal(run.Position() - start_m), walked_m), .at_end = run.Now()};
}

}  // namespace

RecordedSamples RtkWalk() {
  return LoadRecording("gps_imu/rtk_walk/gnss_1730.ubx",
                       {.files = {RealData("gps_imu/rtk_walk/imu_1730_sf.csv")},
                        .timescale = "gps",
                        .columns = "t,ax[g],ay[g],az[g],gx,gy,gz"});
}

RecordedSamples SensorLoggerWalk() {
  return LoadRecording("gps_imu/sensorlogger_galaxy_a5", {.body_axes = "rfu"});
}

const PlayedWalk::Point& PlayedWalk::At(double t_s) const {
  return *std::partition_point(path.begin(), path.end() - 1,
                               [t_s](const Point& point) { return point.t_s < t_s - 1e-6; });
}

std::pair<double, double> PlayedWalk::Range(double Point::*figure, double from_s,
                                            double to_s) const {
  const auto [least, most] = std::minmax_element(
      &At(from_s), &At(to_s) + 1,
      [figure](const Point& a, const Point& b) { return a.*figure < b.*figure; });
  return {least->*figure, most->*figure};
}

PlayedWalk PlayWalk(const RecordedSamples& walk, const WalkOptions& options) {
  PlayedWalk played;
  std::optional<LocalFrame> frame;
  std::vector<Sample> given;
  for (Sample sample : walk.samples) {
    auto* fix = std::get_if<GnssFix>(&sample.payload);
    if (fix != nullptr && fix->kind != FixKind::kNone) {
      const Geodetic place{fix->lat_deg, fix->lon_deg};
      if (!frame) frame.emplace(place);
      const double t_s = sample.device_time.value_or(sample.arrival).seconds();
      const bool withheld = played.fixes.size() % static_cast<size_t>(options.every) != 0 ||
                            (t_s > options.cut_from_s && t_s < options.cut_to_s);
      played.fixes.push_back({t_s, Horizontal(frame->ToLocal(place)), withheld});
      if (withheld) continue;
      if (!options.doppler) fix->speed_mps = fix->course_rad = std::nullopt;
    }
    if (options.imu || fix != nullptr || !sample.is_data()) given.push_back(sample);
  }
  TrackedRun run(walk.rig, {.origin = frame.value().origin()});
  for (const Sample& sample : given) run.Send(sample);
  run.RunTo(played.fixes.back().t_s, [&](double t_s) {
    PlayedWalk::Point point{t_s, run.Now()};
    if (!played.path.empty() && played.path.back().pose.has_position) {
      const PlayedWalk::Point& last = played.path.back();
      point.speed_mps = Distance(point.ground_m(), last.ground_m()) / (t_s - last.t_s);
      point.turn_deg = Degrees(
          std::abs(WrapAngle(Yaw(run.Orientation()) - Yaw(last.pose.world_from_body.orientation))));
    }
    played.path.push_back(point);
  });
  return played;
}

WalkScore ScoreWithheld(const PlayedWalk& walk) {
  std::vector<double> ours;
  std::vector<double> held;
  Vec3 held_m;
  for (const PlayedWalk::Fix& fix : walk.fixes) {
    if (!walk.At(fix.t_s).pose.has_position && fix.withheld) continue;
    if (fix.withheld) {
      ours.push_back(Distance(walk.At(fix.t_s).ground_m(), fix.position_m));
      held.push_back(Distance(held_m, fix.position_m));
    } else {
      held_m = fix.position_m;
    }
  }
  std::sort(ours.begin(), ours.end());
  std::sort(held.begin(), held.end());
  const size_t p95 = ours.size() * 95 / 100;
  return {{MeanOf(ours), MeanOf(held)}, {ours.at(p95), held.at(p95)}};
}

Reentries CountReentries(const PlayedWalk& walk) {
  constexpr size_t kFences = 420;
  std::vector<PlayedWalk::Fix> path;
  for (size_t i = 0; i < walk.path.size(); i += 12) {
    if (walk.path[i].pose.has_position) path.push_back({walk.path[i].t_s, walk.path[i].ground_m()});
  }
  Random random(1, "fences");
  Reentries count;
  for (size_t i = 0; i < kFences; ++i) {
    const Vec3 centre_m = walk.fixes[walk.fixes.size() * i / kFences].position_m +
                          Vec3{random.Uniform(-10, 10), random.Uniform(-10, 10), 0};
    count.ours += ReentriesOf(path, centre_m);
    count.raw += ReentriesOf(walk.fixes, centre_m);
  }
  return count;
}

std::vector<Outage> PlayOutages() {
  std::vector<Outage> outages;
  const std::vector<std::string> paths = FilesIn(RealData("steps"), ".json");
  for (size_t i = 0; i < paths.size(); ++i) {
    const Value document = ReadJsonFile(paths[i]).value();
    const ValueReader labels(document, paths[i]);
    std::vector<Vec3> waypoints;
    for (const ValueReader& waypoint : labels["waypoints_t_east_north"].Items()) {
      waypoints.push_back(waypoint.Vector());
    }
    const auto imu_rows = NumericRows(paths[i].substr(0, paths[i].rfind('.')) + ".imu.csv");
    const auto time_of = [&](const ValueReader& index) {
      return waypoints.at(static_cast<size_t>(index.Number())).x;
    };
    for (const ValueReader& label : labels["outages"].Items()) {
      Outage& outage = outages.emplace_back(PlayOutage(
          imu_rows, waypoints, time_of(label["from_waypoint"]), time_of(label["to_waypoint"])));
      outage.held_out = i % 3 == 2;
      outage.reference_error_m = label["reference_error_m"].Number();
    }
  }
  return outages;
}

}  // namespace afield
