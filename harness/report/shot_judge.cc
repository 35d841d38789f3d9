#include "harness/report/shot_judge.h"

#include <algorithm>
#include <array>

#include "core/physics/physics.h"

namespace afield {
namespace {

constexpr int kPatternTries = 64;
// Under the Earth's gravity, a chord this long is within 3 mm of the arc.
constexpr double kArcStepS = 0.05;
constexpr double kLongestFlightS = 60;
constexpr double kBouncedM = 1;
// An explosion on a wall looks for its target from this share of the way there.
constexpr double kClearOfWall = 0.01;

Vec3 MiddleOf(const HitCapsule& shape) { return Lerp(shape.from_m, shape.to_m, 0.5); }

}  // namespace

std::optional<ShotJudge> ShotJudge::For(const World& world, const PlayerShot& shot) {
  if (!shot.launch.placed() || !world.Exists(shot.target.id)) return std::nullopt;
  // A target that the shot killed has lost its shapes by the tick's end, and a projectile met its
  // target at some time within the tick.
  const Time met = shot.launch.velocity_mps ? shot.ended : shot.launch.time - shot.launch.rewind;
  const double tick_s = world.level().rate.period_s();
  const std::array earlier{Duration{}, Duration{1}, Seconds(tick_s / 2), Seconds(tick_s)};
  for (const Duration by : earlier) {
    ShotJudge judge(world, shot, met - by);
    const bool hittable = !judge.shapes_.empty() || world.bodies().DefOf(shot.target.id) != nullptr;
    if (hittable && judge.FitToRecord()) return judge;
  }
  return std::nullopt;
}

ShotJudge::ShotJudge(const World& world, const PlayerShot& shot, Time when)
    : world_(&world), shot_(&shot), when_(when), known_direction_(shot.launch.direction) {
  const Pose pose = world.PoseOf(shot.target.id, when);
  for (const HitCapsule& shape : world.HitShapesOf(shot.target.id, when)) {
    shapes_.push_back({pose * shape.from_m, pose * shape.to_m, shape.radius_m});
  }
}

bool ShotJudge::FitToRecord() {
  const ShotLaunch& launch = shot_->launch;
  const std::optional<Vec3>& point_m = shot_->point_m;
  if (launch.velocity_mps) {
    const std::optional<Impact> impact = Fly({});
    bounced_ = launch.blast_m > 0 && launch.gravity_mps2 > 0 && point_m &&
               (!impact || Distance(impact->point_m, *point_m) > kBouncedM);
    return ProjectileLands({}) == shot_->landed;
  }
  if (PelletLands(known_direction_, {}) == shot_->landed) return true;
  if (!point_m) return false;
  known_direction_ = Normalized(*point_m - launch.from_m);
  return PelletLands(known_direction_, {}) == shot_->landed;
}

bool ShotJudge::Lands(const ShotError& error, Random& scatter) {
  if (shot_->launch.velocity_mps) return ProjectileLands(error);
  Scatter(scatter);
  return AnyPelletLands(error);
}

// The game's own pattern is not recorded, so this draws among those that end as it did.
void ShotJudge::Scatter(Random& scatter) {
  const ShotLaunch& launch = shot_->launch;
  const Quat aim = Quat::Facing(launch.direction);
  pellets_.assign(static_cast<size_t>(launch.pellets), launch.direction);
  for (int i = 0; i < kPatternTries && launch.pellets > 1; ++i) {
    for (Vec3& pellet : std::span(pellets_).subspan(1)) {
      const double across = scatter.Uniform(-launch.spread_across, launch.spread_across);
      const double up = scatter.Uniform(-launch.spread_up, launch.spread_up);
      pellet = aim * Normalized(Vec3{1, across, up});
    }
    if (AnyPelletLands({}) == shot_->landed) return;
  }
  if (!shot_->landed) pellets_.resize(1);
  pellets_.back() = known_direction_;
}

bool ShotJudge::AnyPelletLands(const ShotError& error) const {
  return std::any_of(pellets_.begin(), pellets_.end(),
                     [&](Vec3 direction) { return PelletLands(direction, error); });
}

bool ShotJudge::PelletLands(Vec3 direction, const ShotError& error) const {
  const ShotLaunch& launch = shot_->launch;
  const Vec3 from_m = launch.from_m + error.muzzle_m;
  const Cast cast{.from_m = from_m,
                  .to_m = from_m + error.turn * direction * launch.range_m,
                  .radius_m = launch.radius_m};
  // Most pellets that miss are settled here, without asking the world.
  if (launch.blast_m == 0 && !shapes_.empty() && !MeetShapes(cast, error.target_m)) return false;
  const std::optional<Impact> impact = Follow(cast, error.target_m);
  return impact && (impact->on_target || BlastReaches(impact->point_m, error.target_m));
}

bool ShotJudge::ProjectileLands(const ShotError& error) const {
  if (bounced_) {
    const Vec3 from_m = shot_->launch.from_m;
    const Vec3 way_m = *shot_->point_m - from_m;
    const Vec3 moved_m = Horizontal(error.muzzle_m + error.turn * way_m - way_m);
    return BlastReaches(*shot_->point_m + moved_m, error.target_m);
  }
  const std::optional<Impact> impact = Fly(error);
  return impact && (impact->on_target || BlastReaches(impact->point_m, error.target_m));
}

std::optional<ShotJudge::Impact> ShotJudge::Fly(const ShotError& error) const {
  const ShotLaunch& launch = shot_->launch;
  const Vec3 from_m = launch.from_m + error.muzzle_m;
  const Vec3 velocity_mps = error.turn * *launch.velocity_mps;
  // Bystanders have moved since the projectile passed them, so they are left out.
  Cast cast{.from_m = from_m, .radius_m = launch.radius_m, .filter = {.hit_shapes = false}};
  if (launch.gravity_mps2 == 0) {
    cast.to_m = from_m + Normalized(velocity_mps) * launch.range_m;
    return Follow(cast, error.target_m);
  }
  const double limit_s = std::min(2 * (shot_->ended - launch.time).seconds() + 1, kLongestFlightS);
  for (int step = 1; step * kArcStepS <= limit_s; ++step) {
    const double t_s = step * kArcStepS;
    cast.to_m = from_m + velocity_mps * t_s - kUp * (launch.gravity_mps2 * t_s * t_s / 2);
    if (const std::optional<Impact> impact = Follow(cast, error.target_m)) return impact;
    cast.from_m = cast.to_m;
  }
  return std::nullopt;
}

std::optional<ShotJudge::Impact> ShotJudge::Follow(Cast cast, Vec3 target_error_m) const {
  cast.ignore = shot_->shooter.id;
  cast.when = when_;
  const std::optional<CastHit> met = MeetShapes(cast, target_error_m);
  // A projectile's size helps it to hit, and does not stop it at the edge of a wall.
  if (shot_->launch.velocity_mps) cast.radius_m = 0;
  std::optional<CastHit> first = world_->FirstHit(cast);
  if (first && first->entity == shot_->target.id) {
    if (shapes_.empty()) return Impact{true, first->point_m};
    // The world has the target where it was without the error.
    cast.filter.hit_shapes = false;
    first = world_->FirstHit(cast);
  }
  if (met && (!first || met->distance_m <= first->distance_m)) return Impact{true, met->point_m};
  return first ? std::optional(Impact{false, first->point_m}) : std::nullopt;
}

std::optional<CastHit> ShotJudge::MeetShapes(const Cast& cast, Vec3 target_error_m) const {
  std::optional<CastHit> first;
  for (const HitCapsule& shape : shapes_) {
    const std::optional<CastHit> hit = CastAtCapsule(
        cast, {shape.from_m + target_error_m, shape.to_m + target_error_m, shape.radius_m});
    if (hit && (!first || hit->distance_m < first->distance_m)) first = hit;
  }
  return first;
}

bool ShotJudge::BlastReaches(Vec3 centre_m, Vec3 target_error_m) const {
  const double blast_m = shot_->launch.blast_m;
  if (blast_m == 0) return false;
  const auto sees = [&](Vec3 point_m) {
    return !world_->FirstHit({.from_m = Lerp(centre_m, point_m, kClearOfWall),
                              .to_m = point_m,
                              .filter = kBlocksSight,
                              .ignore = shot_->target.id});
  };
  Vec3 middle_m = shapes_.empty() ? world_->PoseOf(shot_->target.id).position_m : Vec3{};
  for (const HitCapsule& shape : shapes_) {
    middle_m += (MiddleOf(shape) + target_error_m) / static_cast<double>(shapes_.size());
  }
  if (Distance(centre_m, middle_m) > blast_m) return false;
  return sees(middle_m) ||
         std::any_of(shapes_.begin(), shapes_.end(), [&](const HitCapsule& shape) {
           return sees(MiddleOf(shape) + target_error_m);
         });
}

}  // namespace afield
