// Geofences along real walks, against the plain test of each raw fix. Nothing of the engine's goes
// into that baseline, or into what counts as a visit.
#include <gtest/gtest.h>

#include <cmath>
#include <iostream>
#include <map>

#include "afield/text.h"
#include "io/base/json.h"
#include "tests/support/program.h"

namespace afield {
namespace {

constexpr double kRadiusM = 10;
constexpr double kForeverS = 1e9;

struct Fix {
  double t_s = 0;
  double lat_deg = 0;
  double lon_deg = 0;
};

// On a sphere, which is within 0.3% here.
constexpr double kMetresPerDegree = 111'195;
double EastScale(const Fix& fix) { return kMetresPerDegree * std::cos(Radians(fix.lat_deg)); }

// A fence every 30 s of the walk: on the path, 7 m east of it, and 10 m south of it.
std::vector<Fix> CentresAlong(const std::vector<Fix>& fixes) {
  std::vector<Fix> centres;
  for (const Fix& fix : fixes) {
    if (!centres.empty() && fix.t_s < centres.back().t_s + 30) continue;
    centres.push_back(fix);
    centres.push_back({fix.t_s, fix.lat_deg, fix.lon_deg + 7 / EastScale(fix)});
    centres.push_back({fix.t_s, fix.lat_deg - 10 / kMetresPerDegree, fix.lon_deg});
  }
  return centres;
}

struct Stay {
  double from_s = 0;
  double to_s = kForeverS;
  // Of raw fixes: they stayed inside for 5 s or more, and one was within half of the radius.
  bool is_real_visit = false;
};

std::vector<Stay> RawStays(const std::vector<Fix>& fixes, const Fix& centre) {
  std::vector<Stay> stays;
  const double east_scale = EastScale(centre);
  double nearest_m = 0;
  for (const Fix& fix : fixes) {
    const double apart_m = std::hypot((fix.lat_deg - centre.lat_deg) * kMetresPerDegree,
                                      (fix.lon_deg - centre.lon_deg) * east_scale);
    const bool was_inside = !stays.empty() && stays.back().to_s == kForeverS;
    if (apart_m > kRadiusM) {
      if (was_inside) stays.back().to_s = fix.t_s;
      continue;
    }
    if (!was_inside) stays.push_back({fix.t_s});
    nearest_m = was_inside ? std::min(nearest_m, apart_m) : apart_m;
    stays.back().is_real_visit = fix.t_s - stays.back().from_s >= 5 && nearest_m <= kRadiusM / 2;
  }
  return stays;
}

int ReentriesIn(const std::vector<Stay>& stays) {
  int count = 0;
  for (size_t i = 1; i < stays.size(); ++i) count += stays[i].from_s - stays[i - 1].to_s <= 10;
  return count;
}

std::vector<Value> Exported(const Shell& shell, std::string_view walk, std::string_view level,
                            std::string_view what) {
  const Outcome outcome = shell(Cat("afield import \"$DATA\"/", walk, " --level ", level,
                                    " -o walk.mcap --force >&2 && afield export walk.mcap ", what));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.Lines();
}

std::string LevelOf(const std::vector<Fix>& centres) {
  Value level = Value::Object{{"afield_level", 1}, {"game", "stage"}};
  level["anchor"] = Value::Object{{"lat_deg", centres[0].lat_deg}, {"lon_deg", centres[0].lon_deg}};
  for (size_t i = 0; i < centres.size(); ++i) {
    level["entities"].Append(
        Value::Object{{"class", "volume"},
                      {"name", Cat("fence", i)},
                      {"lat_deg", centres[i].lat_deg},
                      {"lon_deg", centres[i].lon_deg},
                      {"properties", Value::Object{{"geofence_m", kRadiusM}}}});
  }
  return ToJson(level);
}

TEST(RealWalks, FencesSeldomFlickerAndMissNoVisit) {
  AFIELD_NEEDS_REAL_DATA();
  int fences = 0;
  int raw_reentries = 0;
  int reentries = 0;
  int visits = 0;
  for (const std::string_view walk :
       {"walks/belval_crosscall_phone.nmea", "walks/belval_logger_may.nmea",
        "gps_imu/sensorlogger_galaxy_a5/Location.csv"}) {
    const Shell shell;
    shell.folder.Write("bare.json", R"({"afield_level": 1, "game": "stage", "rate_hz": 10})");
    std::vector<Fix> fixes;
    for (const Value& line : Exported(shell, walk, "bare.json", "samples")) {
      if (At(line, "kind") != Value("fix") || At(line, "fix") == Value("none")) continue;
      fixes.push_back({*At(line, "t_s").number(), *At(line, "lat_deg").number(),
                       *At(line, "lon_deg").number()});
    }
    ASSERT_GT(fixes.size(), 400U);
    const std::vector<Fix> centres = CentresAlong(fixes);
    shell.folder.Write("fences.json", LevelOf(centres));

    std::map<std::string, std::vector<Stay>> stays;
    for (const Value& line : Exported(shell, walk, "fences.json", "events")) {
      const bool entered = At(line, "event") == Value("fence_entered");
      if (!entered && At(line, "event") != Value("fence_left")) continue;
      std::vector<Stay>& of_fence = stays[*At(line, "object").text()];
      if (entered) of_fence.emplace_back();
      (entered ? of_fence.back().from_s : of_fence.back().to_s) = *At(line, "t_s").number();
    }

    for (size_t i = 0; i < centres.size(); ++i) {
      const std::vector<Stay> raw = RawStays(fixes, centres[i]);
      const std::vector<Stay>& ours = stays[Cat("fence", i)];
      ++fences;
      raw_reentries += ReentriesIn(raw);
      reentries += ReentriesIn(ours);
      for (const Stay& visit : raw) {
        if (!visit.is_real_visit) continue;
        ++visits;
        EXPECT_TRUE(std::ranges::any_of(
            ours, [&](const Stay& it) { return it.from_s < visit.to_s && it.to_s > visit.from_s; }))
            << walk << ": fence " << i << " missed the visit at " << visit.from_s << " s";
      }
    }
  }
  std::cout << fences << " fences, " << visits << " visits, " << reentries
            << " re-entries, and the raw fixes have " << raw_reentries << "\n";
  EXPECT_GT(visits, 200);
  EXPECT_GT(raw_reentries, 10);
  EXPECT_LE(3 * reentries, raw_reentries);
}

}  // namespace
}  // namespace afield
