#include "harness/report/miss_reason.h"

#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "harness/report/page_values.h"

namespace afield {
namespace {

// A hand that turns at 30 degrees a second is then half a metre off at 10 m.
constexpr double kOldAimS = 0.1;
constexpr double kStaleAges = 2.5;
// A target this far off the line, for its distance, was not what was aimed at.
constexpr double kWidestMiss = 0.7;
constexpr double kNearMissM = 1;
// After a longer flight, the target is no longer where the projectile passed it.
constexpr double kBriefFlightS = 0.25;
constexpr size_t kMostNameBytes = 48;

std::string InMetres(double metres) {
  if (metres < 0.01) return "under 1 cm";
  if (metres < 0.995) return absl::StrFormat("%.0f cm", metres * 100);
  return absl::StrFormat("%.1f m", metres);
}

// Where the aim passed the target's centre, in metres to the right (x) and up (y).
std::optional<Vec3> AimOffset(const PlayerShot& shot, const Event& end) {
  const ShotLaunch& launch = shot.launch;
  const std::optional<Vec3> target_m = VectorField(end, "target_m");
  const bool brief = (shot.ended - launch.time).seconds() <= kBriefFlightS;
  if (!target_m || !launch.placed() || launch.gravity_mps2 > 0 || !brief) return std::nullopt;
  const Vec3 seen_m = Inverse(Quat::Facing(launch.direction)) * (*target_m - launch.from_m);
  return seen_m.x > 0 ? std::optional(Vec3{seen_m.y, -seen_m.z, 0}) : std::nullopt;
}

// "to the left of", "high and to the right of"
std::string SideOf(const std::optional<Vec3>& offset_m) {
  if (!offset_m) return "from";
  const auto [right_m, up_m, unused] = *offset_m;
  const char* across = right_m > 0 ? "to the right of" : "to the left of";
  if (std::abs(up_m) < std::abs(right_m) / 2) return across;
  if (std::abs(right_m) < std::abs(up_m) / 2) return up_m > 0 ? "above" : "below";
  return Cat(up_m > 0 ? "high" : "low", " and ", across);
}

// What the shot struck instead, as a sentence to append.
std::string StoppedBy(const Event& end) {
  const std::string name = ClipText(TextField(end, "stopped_by"), kMostNameBytes);
  return name.empty() ? "" : Cat(" It struck ", name == "ground" ? "the " : "", name, ".");
}

}  // namespace

ShotStory ExplainShot(const PlayerShot& shot, const Event& end, double usual_age_s) {
  const std::string name = ClipText(shot.target.name, kMostNameBytes);
  const std::string target = Cat(name.empty() ? "something" : name,
                                 shot.distance_m ? Cat(" at ", InMetres(*shot.distance_m)) : "");
  if (shot.landed) return {"hit", Cat("Hit ", target, ".")};

  const double age_s = NumberField(end, "aim_age_s").value_or(0);
  const std::string age = absl::StrFormat(" The aim was %.0f ms old.", age_s * 1000);
  if (TextField(end, "aim_quality") == "lost") {
    return {"tracking lost", Cat("Fired while the aim was not tracked.", age)};
  }
  if (const std::string blocker = TextField(end, "blocked_by"); !blocker.empty()) {
    return {"blocked", Cat("Stopped by ", ClipText(blocker, kMostNameBytes),
                           name.empty() ? "" : Cat(" on its way to ", target), ".")};
  }
  const std::optional<double> miss_m = NumberField(end, "miss_m");
  const double distance_m = shot.distance_m.value_or(0);
  const bool wide = shot.distance_m && miss_m > std::max(kWidestMiss * distance_m, kNearMissM);
  if (name.empty() || wide) {
    return {"no target", Cat("No target was near its path.", StoppedBy(end))};
  }
  if (!shot.launch.velocity_mps && distance_m > shot.launch.range_m) {
    return {"out of range",
            Cat("Aimed at ", target, ", but reaches only ", InMetres(shot.launch.range_m), ".")};
  }
  const std::optional<Vec3> offset_m = AimOffset(shot, end);
  const std::string passed =
      miss_m ? Cat("Passed ", InMetres(*miss_m), " ", SideOf(offset_m), " ", target, ".")
             : Cat("Missed ", target, ".");
  return {age_s > std::max(kOldAimS, kStaleAges * usual_age_s) ? "stale aim" : "aim off",
          Cat(passed, age_s > kOldAimS ? age : StoppedBy(end)), miss_m,
          offset_m ? std::optional(Atan2(offset_m->y, offset_m->x)) : std::nullopt};
}

}  // namespace afield
