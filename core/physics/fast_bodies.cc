#include "core/physics/fast_bodies.h"

#include <algorithm>
#include <tuple>

namespace afield {
namespace {

// Each round follows up the paths that the last one changed. Whatever still collides after these
// waits where it is for a step.
constexpr int kSweepRounds = 4;

bool ByRank(const Body* first, const Body* second) { return first->rank() < second->rank(); }

bool CouldSkipPast(const Body& first, const Body& second) {
  const double travel_m = Distance(first.path.shift_m, second.path.shift_m) +
                          Length(first.path.turn_rad) * first.collider->reach_m() +
                          Length(second.path.turn_rad) * second.collider->reach_m();
  return travel_m > (first.collider->core_radius_m() + second.collider->core_radius_m()) / 2;
}

std::optional<Meeting> FindCollision(const Body& first, const Body& second) {
  const std::optional<Meeting> meeting = FirstMeeting(first, second, SweptShape::kWhole);
  // The solver has dealt with bodies that start out in contact, or all but.
  constexpr double kAtOnceM = 0.002;
  const double travel_m =
      first.path.TravelOf(*first.collider) + second.path.TravelOf(*second.collider);
  const bool at_once = meeting && meeting->fraction * travel_m < kAtOnceM;
  if (!meeting || !first.dynamic()) return meeting;
  if (meeting->fraction > 0 && !at_once) return meeting;
  return FirstMeeting(first, second, SweptShape::kCore);
}

void CutShort(Body& body, double fraction) {
  body.path.shift_m = body.path.shift_m * fraction;
  body.path.turn_rad = body.path.turn_rad * fraction;
}

Vec3 VelocityAt(const Body& body, const Meeting& meeting) {
  return body.twist.At(meeting.gap.point_m - body.path.At(meeting.fraction).position_m);
}

// How fast a kinematic body's path gains on a dynamic body. One that catches up with its tracker
// gains faster than its velocity says.
double GainOn(const Body& body, const Body& striker, const Meeting& meeting, double step_s) {
  const Vec3 arm_m = meeting.gap.point_m - striker.path.At(meeting.fraction).position_m;
  return Dot(Twist::Along(striker.path, step_s).At(arm_m) - body.twist.velocity_mps,
             meeting.gap.normal);
}

// Gives the dynamic body the impulse of one frictionless contact, and returns it.
double Strike(Body& body, const Body& striker, const Meeting& meeting, double closing_mps,
              double step_s) {
  const Vec3 normal = meeting.gap.normal;
  const Vec3 arm_m = meeting.gap.point_m - body.path.At(meeting.fraction).position_m;
  const Vec3 turn = body.SpinFrom(Cross(arm_m, normal));
  const double yield_per_kg = 1 / body.def.mass_kg + Dot(Cross(turn, arm_m), normal);
  const double bounce = 1 + body.def.restitution * striker.def.restitution;
  const double impulse_ns = bounce * closing_mps / yield_per_kg;
  body.twist = Twist{body.twist.velocity_mps + normal * (impulse_ns / body.def.mass_kg),
                     body.twist.spin_radps + turn * impulse_ns}
                   .Limited();
  CutShort(body, meeting.fraction);
  // It is kept ahead of the striker for the rest of the step, even if it mostly spins.
  const double behind_mps = GainOn(body, striker, meeting, step_s);
  const Vec3 onward_mps = body.twist.velocity_mps + normal * std::max(behind_mps, 0.0);
  body.path.shift_m += onward_mps * ((1 - meeting.fraction) * step_s);
  body.still_s = 0;
  return impulse_ns;
}

}  // namespace

void FastBodies::FindCollisions(const Touches& touches) {
  collisions_.clear();
  std::sort(resolved_.begin(), resolved_.end());
  for (Body* body : unswept_) {
    const Aabb swept = BoundsOfPath(*body->collider, body->path);
    for (const auto& [other, pair, apart_until_m] : body->pairs) {
      const double clear_m = apart_until_m - body->odometer_m - other->odometer_m;
      const double travel_m = other->path.TravelOf(*other->collider);
      if (clear_m > body->path.TravelOf(*body->collider) + travel_m ||
          swept.GapTo(other->bounds) > travel_m + kMostContactReachM ||
          !CouldSkipPast(*body, *other) || !CanTouch(*body, *other)) {
        continue;
      }
      const bool swept_already =
          ByRank(other, body) &&
          std::binary_search(unswept_.begin(), unswept_.end(), other, ByRank);
      if (swept_already || touches.IsPassing(*body, *other)) continue;
      const bool leads =
          body->dynamic() == other->dynamic() ? ByRank(body, other) : body->dynamic();
      Body* first = leads ? body : other;
      Body* second = leads ? other : body;
      if (std::binary_search(resolved_.begin(), resolved_.end(),
                             Pair(first->rank(), second->rank()))) {
        continue;
      }
      if (const auto meeting = FindCollision(*first, *second)) {
        collisions_.push_back({first, second, *meeting});
      }
    }
  }
  std::sort(collisions_.begin(), collisions_.end(), [](const Collision& a, const Collision& b) {
    return std::tuple(a.meeting.fraction, a.first->rank(), a.second->rank()) <
           std::tuple(b.meeting.fraction, b.first->rank(), b.second->rank());
  });
}

void FastBodies::Resolve(const Collision& collision, Touches& touches, double step_s) {
  const auto& [first, second, meeting] = collision;
  const Vec3 velocity_mps = VelocityAt(*first, meeting) - VelocityAt(*second, meeting);
  const double closing_mps = -Dot(velocity_mps, meeting.gap.normal);
  const bool struck = !second->dynamic() && second->path.TravelOf(*second->collider) > 0;
  if (!first->dynamic()) {
    touches.NoteMeeting(*first, *second, meeting.gap.point_m, meeting.gap.normal, velocity_mps, 0);
  } else if (!struck) {
    for (Body* body : {first, second}) {
      if (!body->dynamic() || !body->stirred) continue;
      CutShort(*body, meeting.fraction);
      redirected_.push_back(body);
    }
  } else if (closing_mps > 0 || GainOn(*first, *second, meeting, step_s) > 0) {
    const double impulse_ns = Strike(*first, *second, meeting, std::max(closing_mps, 0.0), step_s);
    touches.NoteMeeting(*first, *second, meeting.gap.point_m, meeting.gap.normal, velocity_mps,
                        impulse_ns);
    redirected_.push_back(first);
    // On its new course it may meet again what it had stopped at.
    const uint64_t body = first->rank();
    std::erase_if(resolved_, [&](Pair pair) { return pair.first == body || pair.second == body; });
  }
  resolved_.emplace_back(first->rank(), second->rank());
}

void FastBodies::Sweep(DynamicsWorld& world, Touches& touches, double step_s,
                       std::vector<Body*>& moving) {
  unswept_.clear();
  resolved_.clear();
  for (Body* body : moving) {
    if (body->IsFast(body->path.TravelOf(*body->collider)) && body->leaf && !body->sensor())
      unswept_.push_back(body);
  }
  std::sort(unswept_.begin(), unswept_.end(), ByRank);
  for (int round = 0; round <= kSweepRounds && !unswept_.empty(); ++round) {
    for (Body* body : unswept_) world.CoverPath(*body);
    FindCollisions(touches);
    redirected_.clear();
    for (const Collision& collision : collisions_) {
      const auto stale = [&](const Body* body) {
        return body == collision.first || body == collision.second;
      };
      if (round == kSweepRounds) {
        if (collision.first->dynamic()) CutShort(*collision.first, 0);
        if (collision.second->dynamic()) CutShort(*collision.second, 0);
      } else if (std::none_of(redirected_.begin(), redirected_.end(), stale)) {
        Resolve(collision, touches, step_s);
      }
    }
    for (Body* body : redirected_) {
      if (!body->stirred) {
        moving.push_back(body);
        body->pose_before = body->pose;
      }
      body->listed = body->stirred = body->awake = true;
    }
    // A body whose collision was put off, since the other's path had changed, is swept again too.
    unswept_ = redirected_;
    for (const Collision& collision : collisions_) {
      if (collision.first->dynamic()) unswept_.push_back(collision.first);
      if (collision.second->dynamic()) unswept_.push_back(collision.second);
    }
    std::sort(unswept_.begin(), unswept_.end(), ByRank);
    unswept_.erase(std::unique(unswept_.begin(), unswept_.end()), unswept_.end());
  }
}

}  // namespace afield
