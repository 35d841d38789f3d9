#include "core/physics/stepper.h"

#include <algorithm>
#include <utility>

namespace afield {
namespace {

// Bodies that touch fall asleep together, once all have been this slow for this long. Bullet's own
// limit is 0.8 m/s, which would freeze most of what happens on a table.
constexpr double kStillSpeedMps = 0.02;
constexpr double kStillSpinRadps = 0.1;
constexpr double kSleepAfterS = 0.5;

// Contact points are no use across a larger turn.
constexpr double kMostTurnRad = kPi / 4;

// Long enough to average a tracker's jitter, and short enough to keep the flick of a throw.
constexpr double kCarrySmoothingS = 0.02;
// More than any arm gives, so a tracker's glitch cannot become a throw.
constexpr double kMostCarryMps2 = 400;

// A tied body heads for its target at the speed that would get it there in this time, up to a
// limit. Its joints and contacts then leave it what they allow of that.
constexpr double kDrawS = 0.04;
constexpr double kMostDrawMps = 5;
constexpr double kMostDrawRadps = 15;

// A body is falling freely while it gains at least this share of gravity's pull.
constexpr double kFreeFall = 0.8;

// Contact points say nothing of what lies beyond a larger push.
constexpr double kMostPushRad = 0.2;

void ApplyFlows(Body& actor, double step_s) {
  for (const Body::Touching& touching : actor.touches) {
    const Body& source = *touching.touch->object;
    if (source.category != Category::kFlow) continue;
    const Vec3 flow_mps = source.pose.orientation * source.def.flow.velocity_mps;
    const Vec3 along = Normalized(flow_mps);
    const double pull = source.def.flow.strength_per_s * step_s;
    const double lacking_mps = Dot(flow_mps - actor.twist.velocity_mps, along);
    actor.twist.velocity_mps += along * (lacking_mps * pull / (1 + pull));
  }
}

// Euler's equations for a body that tumbles, by one step of Newton's method, which gains no energy.
void Precess(Body& body, double step_s) {
  const btVector3 inertia = ToBullet(body.inertia_kgm2);
  if (inertia.x() == inertia.y() && inertia.y() == inertia.z()) return;
  const btMatrix3x3& turn = body.transform().getBasis();
  const btVector3 spin = ToBullet(body.twist.spin_radps) * turn;
  // Scaled, since Bullet takes a small determinant for zero.
  const btVector3 i = inertia / inertia[inertia.maxAxis()];
  const btVector3 unequal = btVector3(i.z() - i.y(), i.x() - i.z(), i.y() - i.x()) * step_s;
  const btMatrix3x3 slope(i.x(), unequal.x() * spin.z(), unequal.x() * spin.y(),  //
                          unequal.y() * spin.z(), i.y(), unequal.y() * spin.x(),  //
                          unequal.z() * spin.y(), unequal.z() * spin.x(), i.z());
  const btVector3 change = slope.solve33(spin.cross(i * spin) * step_s);
  if (change.length2() <= spin.length2()) body.twist.spin_radps -= FromBullet(turn * change);
}

bool IsDrowsy(const Body& body) { return body.dynamic() && body.still_s >= kSleepAfterS; }

}  // namespace

void Stepper::Wake(Body& body) {
  body.awake = true;
  if (!std::exchange(body.listed, true)) moving_.push_back(&body);
}

void Stepper::Reset(std::span<const std::unique_ptr<Body>> bodies) {
  moving_.clear();
  for (const std::unique_ptr<Body>& body : bodies) {
    body->listed = body->stirred = false;
    if (body->awake) Wake(*body);
  }
}

// Gives an awake body the twist that it would have if it met nothing.
void Stepper::Prepare(Body& body) const {
  body.stirred = true;
  body.pose_before = body.pose;
  body.path = {body.pose};
  // Slower than this, it would sleep before stale contact points had rolled it anywhere.
  body.rolls = body.collider->ball() ||
               (body.collider->curved() && Dot(body.before.spin_radps, body.before.spin_radps) >
                                               kStillSpinRadps * kStillSpinRadps / 4);
  if (body.dynamic() && body.target) {
    const Vec3 shift_m = body.target->position_m - body.pose.position_m;
    const Vec3 turn_rad = RotationVector(body.target->orientation * Inverse(body.pose.orientation));
    const double within_s = std::max(kDrawS, step_s_);
    body.twist = body.before = {NoLongerThan(shift_m / within_s, kMostDrawMps),
                                NoLongerThan(turn_rad / within_s, kMostDrawRadps)};
    return body.target.reset();
  }
  if (body.dynamic()) {
    if (world_.has_sensors()) ApplyFlows(body, step_s_);
    const auto slow = [this](Vec3& rate, double drag_per_s) {
      if (drag_per_s > 0) rate = rate * (1 / (1 + drag_per_s * step_s_));
    };
    slow(body.twist.velocity_mps, body.def.drag_per_s);
    slow(body.twist.spin_radps, body.def.spin_drag_per_s);
    body.before = body.twist;
    body.twist.velocity_mps.z -= body.def.gravity_scale * gravity_mps2_ * step_s_;
    return Precess(body, step_s_);
  }
  if (body.target) {
    body.path.shift_m = body.target->position_m - body.pose.position_m;
    if (body.target->orientation != body.pose.orientation) {
      body.path.turn_rad =
          RotationVector(body.target->orientation * Inverse(body.pose.orientation));
    }
  }
  body.twist = body.target && body.measured ? *body.measured : Twist::Along(body.path, step_s_);
  body.measured.reset();
  body.before = body.twist;
}

// Brings into the step a dynamic body that an awake one touches or is joined to. It sleeps again as
// soon as that one does, unless it is pushed.
void Stepper::Rouse(const Body& by, Body* body) {
  if (body == nullptr || !by.stirred || !body->dynamic()) return;
  if (by.motion() == Motion::kKinematic) body->still_s = 0;
  if (body->stirred) return;
  Wake(*body);
  Prepare(*body);
}

void Stepper::FindContacts() {
  world_.BeginStep();
  size_t followed = 0;
  // Each wave rouses the next.
  for (size_t begin = 0, end = moving_.size(); begin < end;
       begin = std::exchange(end, moving_.size())) {
    world_.FindContacts(std::span(moving_).subspan(begin));
    for (const btPersistentManifold* manifold : world_.manifolds().subspan(followed)) {
      PrefetchAhead(world_.manifolds(), followed);
      Body& first = Body::Of(manifold->getBody0());
      Body& second = Body::Of(manifold->getBody1());
      Rouse(first, &second);
      Rouse(second, &first);
      ++followed;
    }
    for (size_t i = begin; i < end && !joints_.empty(); ++i) {
      const Body& body = *moving_[i];
      for (const Joint* joint : body.joints) Rouse(body, joint->Across(body));
    }
  }
  manifolds_ = touches_.WithoutPassing(world_.manifolds());
}

// An island is the dynamic bodies that touch or are joined to each other.
void Stepper::SleepStillIslands() {
  awake_manifolds_.assign(manifolds_.begin(), manifolds_.end());
  if (std::none_of(moving_.begin(), moving_.end(), [](const Body* it) { return IsDrowsy(*it); })) {
    return;
  }
  islands_.resize(moving_.size());
  for (uint32_t i = 0; i < moving_.size(); ++i) moving_[i]->island = islands_[i] = i;
  const auto root = [this](const Body& body) {
    uint32_t at = body.island;
    while (islands_[at] != at) at = islands_[at] = islands_[islands_[at]];
    return at;
  };
  const auto unite = [&](const Body& first, const Body* second) {
    if (!second || !first.dynamic() || !second->dynamic()) return;
    const uint32_t other = root(*second);
    islands_[root(first)] = other;
  };
  for (const btPersistentManifold* manifold : manifolds_) {
    unite(Body::Of(manifold->getBody0()), &Body::Of(manifold->getBody1()));
  }
  for (const Body* body : moving_) {
    for (const Joint* joint : body->joints) unite(*body, joint->Across(*body));
  }
  restless_islands_.assign(moving_.size(), false);
  for (const Body* body : moving_) {
    if (!IsDrowsy(*body)) restless_islands_[root(*body)] = true;
  }
  bool any = false;
  for (Body* body : moving_) {
    if (restless_islands_[root(*body)]) continue;
    any = true;
    body->awake = false;
    body->twist = {};
  }
  if (!any) return;
  std::erase_if(awake_manifolds_, [](const btPersistentManifold* manifold) {
    const Body& first = Body::Of(manifold->getBody0());
    return !(first.dynamic() ? first : Body::Of(manifold->getBody1())).awake;
  });
}

void Stepper::Solve(StepReport& report) {
  const std::span<Joint* const> joints = joints_.Gather(moving_);
  solver_.Solve(awake_manifolds_, joints, step_s_);
  for (Joint* joint : joints) {
    // A motor keeps its bodies awake however slowly it turns, unless it has stalled.
    const std::optional<JointMotor>& motor = joint->def.motor;
    if (joint->broken ||
        (motor && motor->speed != 0 && joint->State().speed / motor->speed > 0.1)) {
      joint->body->still_s = 0;
      if (joint->other) joint->other->still_s = 0;
    }
    if (!joint->broken) continue;
    report.breaks.push_back({joint->def.body, joint->def.other, joint->def.name,
                             joint->BodyAnchor().position_m, joint->force_n, joint->torque_nm});
    joints_.Remove(*joint);
  }
}

// Takes the solver's verdict on a dynamic body.
void Stepper::PlanPath(Body& body) const {
  body.twist = body.twist.Limited();
  body.path.shift_m = body.twist.velocity_mps * step_s_;
  body.path.turn_rad = NoLongerThan(body.twist.spin_radps * step_s_, kMostTurnRad);
  if (body.push_m == Vec3{} && body.push_rad == Vec3{}) return;
  // A push is not swept, so it must not take a loose body through a wall.
  const double most_m =
      body.joints.empty() ? std::max(body.collider->core_radius_m() / 4, 0.001) : 1;
  const Path push{body.pose, NoLongerThan(body.push_m, most_m),
                  NoLongerThan(body.push_rad, std::min(kMostPushRad, 2 * most_m / body.size_m))};
  body.path.start = push.At(1);
  body.odometer_m += push.TravelOf(*body.collider);
  if (Length(body.push_m) > kStillSpeedMps * step_s_) body.still_s = 0;
  body.push_m = body.push_rad = {};
}

void Stepper::Arrive(Body& body) const {
  if (body.dynamic()) {
    body.pose = body.path.At(1);
    const auto& [velocity_mps, spin_radps] = body.twist;
    const bool still = Dot(velocity_mps, velocity_mps) < kStillSpeedMps * kStillSpeedMps &&
                       Dot(spin_radps, spin_radps) < kStillSpinRadps * kStillSpinRadps;
    body.still_s = still ? body.still_s + step_s_ : 0;
  } else {
    body.awake = body.target.has_value();
    body.pose = body.target.value_or(body.pose);
    body.target.reset();
    const double blend = step_s_ / (step_s_ + kCarrySmoothingS);
    const Vec3 change_mps = (body.twist.velocity_mps - body.carried.velocity_mps) * blend;
    body.carried.velocity_mps += NoLongerThan(change_mps, kMostCarryMps2 * step_s_);
    body.carried.spin_radps = Lerp(body.carried.spin_radps, body.twist.spin_radps, blend);
  }
  if (!body.awake) body.carried = body.before = {};
}

bool Stepper::StartsToFall(Body& body, double fall_m) const {
  const double pull_mps = body.def.gravity_scale * gravity_mps2_ * step_s_;
  const double gained_mps = body.before.velocity_mps.z - body.twist.velocity_mps.z;
  const double height_m = body.pose.position_m.z;
  const bool hung = body.hung && !body.joints.empty();
  if (!body.dynamic() || hung || pull_mps <= 0 || gained_mps < kFreeFall * pull_mps) {
    body.fall_from_m = height_m;
    body.falling = false;
    return false;
  }
  if (body.falling || body.fall_from_m - height_m < fall_m) return false;
  return body.falling = true;
}

bool Stepper::Step(const Tolerances& tolerances, StepReport& report) {
  std::erase_if(moving_, [](Body* body) {
    body->listed = body->stirred = body->awake;
    return !body->awake;
  });
  for (Body* body : moving_) Prepare(*body);
  FindContacts();
  SleepStillIslands();
  Solve(report);
  for (Body* body : moving_) {
    if (body->dynamic() && body->awake) PlanPath(*body);
  }
  // Moving a body can end its pairs, whose manifolds go with them.
  touches_.SightContacts(manifolds_, tolerances);
  fast_bodies_.Sweep(world_, touches_, step_s_, moving_);

  bool restless = false;
  for (Body* body : moving_) {
    Arrive(*body);
    restless = restless || body->awake;
    if (body->category == Category::kActor && StartsToFall(*body, tolerances.fall_m)) {
      report.falls.push_back(body->id);
    }
  }
  for (Body* body : moving_) {
    if (body->leaf) world_.UpdatePose(*body);
  }
  if (world_.has_sensors()) touches_.SightSensors(moving_);
  touches_.Update(moving_, tolerances, step_s_, report);
  return restless || touches_.any_ending();
}

}  // namespace afield
