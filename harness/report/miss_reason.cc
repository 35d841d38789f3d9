#include "harness/report/miss_reason.h"

#include "absl/strings/str_format.h"
#include "core/base/text.h"
#include "harness/report/page_values.h"

namespace afield {
namespace {

// A hand that turns at 30 degrees a second is then half a metre off at 10 m.
constexpr double kStaleAimS = 0.1;
// Time enough for a person to step aside.
constexpr double kDodgeableFlightS = 0.5;
constexpr size_t kMostNameBytes = 48;

std::string InMetres(double metres) {
  if (metres < 0.995) return absl::StrFormat("%.*f cm", metres < 0.01 ? 1 : 0, metres * 100);
  return absl::StrFormat("%.1f m", metres);
}

std::optional<Vec3> AimOffset(const PlayerShot& shot, const Event& end) {
  const ShotLaunch& launch = shot.launch;
  const std::optional<Vec3> target_m = VectorField(end, "target_m");
  if (!target_m || !launch.placed() || launch.gravity_mps2 > 0) return std::nullopt;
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

}  // namespace

ShotStory ExplainShot(const PlayerShot& shot, const Event& end) {
  const std::string target = ClipText(shot.target.name, kMostNameBytes);
  const std::string range = shot.distance_m ? Cat(" at ", InMetres(*shot.distance_m)) : "";
  if (shot.landed) return {"hit", Cat("Hit ", target.empty() ? "something" : target, range, ".")};

  const std::optional<Vec3> offset_m = AimOffset(shot, end);
  const std::optional<double> miss_m = NumberField(end, "miss_m");
  const std::string passed =
      target.empty() ? "Nothing that could be hit was near its path."
      : miss_m ? Cat("Passed ", InMetres(*miss_m), " ", SideOf(offset_m), " ", target, range, ".")
               : Cat("Missed ", target, range, ".");
  const double age_s = NumberField(end, "aim_age_s").value_or(0);
  const std::string age = absl::StrFormat("%.0f ms", age_s * 1000);
  if (TextField(end, "aim_quality") == "lost") {
    return {"tracking lost", Cat("Aimed by a pose that was lost ", age, " before. ", passed)};
  }
  if (const std::string blocker = TextField(end, "blocked_by"); !blocker.empty()) {
    return {"blocked", Cat("Stopped by ", ClipText(blocker, kMostNameBytes),
                           target.empty() ? "" : Cat(" on its way to ", target, range), ".")};
  }
  if (target.empty()) return {"no target", passed};
  if (!shot.launch.velocity_mps && shot.distance_m.value_or(0) > shot.launch.range_m) {
    return {"out of range",
            Cat("Aimed at ", target, range, ", but reaches ", InMetres(shot.launch.range_m), ".")};
  }
  if (age_s > kStaleAimS) {
    return {"stale aim", Cat(passed, " The aim's last measurement was ", age, " old."), offset_m};
  }
  if (const double flight_s = (shot.ended - shot.launch.time).seconds();
      flight_s > kDodgeableFlightS) {
    return {"slow projectile", Cat(passed, absl::StrFormat(" It flew for %.1f s.", flight_s)),
            offset_m};
  }
  return {"aim off", passed, offset_m};
}

}  // namespace afield
