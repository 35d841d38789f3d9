// The melee cast: a blade that moves and turns, against things that move too.
#include <algorithm>
#include <tuple>

#include "core/physics/casts.h"
#include "core/physics/contact_points.h"
#include "core/physics/gap.h"

namespace afield {
namespace {

// A blade that comes this near has met its target.
constexpr double kMeetingM = 1e-5;
// One that skims a surface advances by its gap at a time, so a long swing must accept a wider one.
constexpr double kMostSwingSteps = 20'000;

Path PathBetween(const Pose& from, const Pose& to) {
  const Quat start = Normalized(from.orientation);
  return {{from.position_m, start},
          to.position_m - from.position_m,
          RotationVector(Normalized(to.orientation) * Inverse(start))};
}

// Conservative advancement that never steps past a contact, however brief.
std::optional<Meeting> Approach(const Piece& blade, const Piece& target, double until) {
  const double travel_m =
      Distance(blade.path().shift_m, target.path().shift_m) + blade.swing_m() + target.swing_m();
  const double near_m = std::max(kMeetingM, travel_m / kMostSwingSteps);
  btTransform of_blade;
  btTransform of_target;
  for (double fraction = 0; fraction <= until;) {
    const Solid a = blade.At(fraction, of_blade);
    const Solid b = target.At(fraction, of_target);
    const Separation gap = Separate(a, b, travel_m + near_m);
    if (gap.distance_m <= near_m) return Meeting{fraction, MiddleOfContact(a, b, gap)};
    const double closing_m = blade.AdvanceAlong(-gap.normal) + target.AdvanceAlong(gap.normal);
    if (!(closing_m > 0)) break;
    fraction += gap.distance_m / closing_m;
  }
  return std::nullopt;
}

class Swinger {
 public:
  Swinger(const Swing& swing, const Shape& blade)
      : lasts_(swing.lasts.value_or(Duration{})),
        end_(swing.when.value_or(Time{})),
        collider_(blade),
        path_(PathBetween(swing.from, swing.to)),
        blade_(collider_.parts()[0], path_),
        bounds_(BoundsOfPath(collider_, path_).Grown(kLeastContactReachM)) {}

  const Aabb& bounds() const { return bounds_; }

  void Meet(const Body& body) {
    const Vec3 shift_m = body.twist.velocity_mps * lasts_.seconds();
    const Vec3 turn_rad = NoLongerThan(body.twist.spin_radps * lasts_.seconds(), kPi);
    const Path path{Path{body.pose, -shift_m, -turn_rad}.At(1), shift_m, turn_rad};
    if (bounds_.GapTo(body.bounds) > path.TravelOf(*body.collider)) return;
    first_.reset();
    for (const ColliderPart& part : body.collider->parts()) {
      blade_.ForPiecesNear(kMeetingM, part, path,
                           [&](const Piece& piece) { Try(piece, body.id, body.chunk); });
    }
    if (first_) hits_.push_back(*first_);
  }

  void Meet(const SwingTarget& target) {
    first_.reset();
    int part = -1;
    for (const HitCapsule& capsule : target.shapes) {
      ++part;
      const double reach_m = std::max(Length(capsule.from_m), Length(capsule.to_m));
      const Aabb passed{Least(target.from.position_m, target.to.position_m),
                        Most(target.from.position_m, target.to.position_m)};
      if (capsule.radius_m <= 0 || !(bounds_.GapTo(passed) <= reach_m + capsule.radius_m) ||
          !IsPlaceable({kUp * (reach_m + capsule.radius_m)})) {
        continue;
      }
      const Path path = PathBetween(target.from, target.to);
      const Vec3 axis_m = capsule.to_m - capsule.from_m;
      const btCapsuleShapeZ shape(capsule.radius_m, Length(axis_m));
      const Pose placed{Lerp(capsule.from_m, capsule.to_m, 0.5), Quat::Between(kUp, axis_m)};
      Try(Piece(shape, ToBullet(placed), path, reach_m), target.entity, part);
    }
    if (first_) hits_.push_back(*first_);
  }

  std::vector<SwingHit> TakeHits() {
    std::sort(hits_.begin(), hits_.end(), [](const SwingHit& a, const SwingHit& b) {
      return std::tie(a.fraction, a.entity, a.part) < std::tie(b.fraction, b.entity, b.part);
    });
    return std::move(hits_);
  }

 private:
  void Try(const Piece& piece, EntityId entity, int part) {
    if (first_ && first_->fraction == 0) return;
    const std::optional<Meeting> met = Approach(blade_, piece, first_ ? first_->fraction : 1);
    if (!met) return;
    const auto velocity_on = [&](const Path& path) {
      const Vec3 arm_m = met->gap.point_m - path.start.position_m - path.shift_m * met->fraction;
      return (path.shift_m + Cross(path.turn_rad, arm_m)) / lasts_.seconds();
    };
    first_ = {.entity = entity,
              .part = part,
              .fraction = met->fraction,
              .time = end_ - Seconds(lasts_.seconds() * (1 - met->fraction)),
              .point_m = met->gap.point_m,
              .normal = met->gap.normal,
              .velocity_mps = velocity_on(path_) - velocity_on(piece.path())};
  }

  Duration lasts_;
  Time end_;
  Collider collider_;
  Path path_;
  Piece blade_;
  Aabb bounds_;
  std::optional<SwingHit> first_;  // Of the target being tried.
  std::vector<SwingHit> hits_;
};

}  // namespace

std::vector<SwingHit> SwingThrough(const DynamicsWorld& world, std::span<Body* const> moving,
                                   const Swing& swing, std::span<const SwingTarget> targets) {
  const BodyDef blade{
      .shape = {{std::visit([](const auto& it) { return Primitive(it); }, swing.blade),
                 swing.grip_from_blade}}};
  if (FindMistake(blade) || !IsPlaceable(swing.from) || !IsPlaceable(swing.to) ||
      swing.lasts.value_or(Duration{}) <= Duration{}) {
    return {};
  }
  Swinger swinger(swing, blade.shape);
  // A body that is awake may have come from outside its bounds in the tree.
  world.ForBodiesIn(swinger.bounds(), [&](const Body& body) {
    if (!body.listed && CanMeet(swing.filter, swing.ignore, body)) swinger.Meet(body);
  });
  for (const Body* body : moving) {
    if (body->leaf && CanMeet(swing.filter, swing.ignore, *body)) swinger.Meet(*body);
  }
  for (const SwingTarget& target : targets) swinger.Meet(target);
  return swinger.TakeHits();
}

}  // namespace afield
