#include "harness/report/shot_digest.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "afield/text.h"
#include "harness/report/miss_reason.h"

namespace afield {
namespace {

constexpr double kMostShots = 3500;
constexpr double kMostMisfires = 500;
constexpr std::string_view kMisfired = "misfired";
// A shot into the sky is drawn no longer than this.
constexpr double kLongestShotLineM = 30;

// From the muzzle to the end.
Value ShotLine(const PlayerShot& shot) {
  const ShotLaunch& launch = shot.launch;
  if (!launch.placed()) return {};
  Vec3 way_m = shot.point_m ? *shot.point_m - launch.from_m : launch.direction * launch.range_m;
  const double longest_m = std::max(kLongestShotLineM, 1.2 * shot.distance_m.value_or(0));
  if (!shot.landed && Length(way_m) > longest_m) way_m = Normalized(way_m) * longest_m;
  const Vec3 to_m = launch.from_m + way_m;
  Value::Array line;
  AppendRounded({launch.from_m.x, launch.from_m.y, launch.from_m.z, to_m.x, to_m.y, to_m.z}, 2,
                line);
  return line;
}

}  // namespace

void ShotDigest::Count(const Event& event) {
  const std::optional<int> player = PlayerNumberOf(event.subject);
  if (player && event.name == kMisfired)
    misfires_.picker = {kMostMisfires, static_cast<double>(++misfires_.count)};
  if (!player || (event.name != "shot_hit" && event.name != "shot_missed")) return;
  ++(event.name == "shot_hit" ? hits_ : misses_).count;
  aim_ages_s_[*player].Add(NumberField(event, "aim_age_s").value_or(0));
  // Misses are what one looks for, so they get most of the room.
  const auto hits = static_cast<double>(hits_.count);
  const auto misses = static_cast<double>(misses_.count);
  hits_.picker = {std::max(kMostShots / 4, kMostShots - misses), hits};
  misses_.picker = {std::max(kMostShots * 3 / 4, kMostShots - hits), misses};
}

void ShotDigest::AddMisfire(Time time, const Event& event) {
  ++verdicts_[kMisfired];
  if (!misfires_.picker.Picks()) return;
  ++misfires_.kept;
  const std::string reason =
      absl::StrReplaceAll(ClipText(TextField(event, "reason"), 48), {{"_", " "}});
  rows_.emplace_back(Value::Array{
      ToDecimals(time.seconds(), 3), event.subject.name, "", kMisfired,
      Cat("The trigger was pulled, and nothing fired", reason.empty() ? "" : ": ", reason, "."),
      Value(), Value(), Value(), Value()});
}

void ShotDigest::Add(Time time, const Event& event) {
  if (event.name == kMisfired && PlayerNumberOf(event.subject)) return AddMisfire(time, event);
  const std::optional<PlayerShot> shot = pairer_.Take(time, event);
  if (!shot) return;
  const double usual_age_s = aim_ages_s_[shot->launch.role.player].Quantile(0.5).value_or(0);
  ShotStory story = ExplainShot(*shot, event, usual_age_s);
  ++verdicts_[story.verdict];
  Series& series = shot->landed ? hits_ : misses_;
  if (!series.picker.Picks()) return;
  ++series.kept;
  rows_.emplace_back(Value::Array{
      ToDecimals(time.seconds(), 3), shot->shooter.name, ClipText(shot->launch.weapon, 32),
      story.verdict, std::move(story.text), ToDecimals(shot->distance_m, 1), ShotLine(*shot),
      ToDecimals(story.miss_m, 3), ToDecimals(story.side_rad, 2)});
}

Value ShotDigest::Finish(std::vector<std::string>& thinned) && {
  for (const auto& [series, noun] :
       {std::pair(hits_, "hits"), std::pair(misses_, "misses"), std::pair(misfires_, "misfires")}) {
    if (series.kept == series.count) continue;
    thinned.push_back(Cat(series.kept, " of the ", series.count, " ", noun,
                          " are drawn and explained, evenly chosen. The totals count them all."));
  }
  Value::Array verdicts;
  for (const auto& [name, count] : verdicts_) {
    verdicts.emplace_back(Value::Object{{"name", name}, {"count", count}});
  }
  return Value::Object{{"verdicts", std::move(verdicts)}, {"rows", std::move(rows_)}};
}

}  // namespace afield
