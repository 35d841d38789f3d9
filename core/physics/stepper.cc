#include "core/physics/stepper.h"

#include <algorithm>
#include <functional>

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

// A body is falling freely while it gains at least this share of gravity's pull.
constexpr double kFreeFall = 0.8;

}  // namespace

void Stepper::ApplyFlows() const {
  for (const Touches::Touch& touch : touches_.all()) {
    Body& actor = *touch.subject;
    const Body& source = *touch.object;
    if (source.def.category != Category::kFlow || !actor.dynamic() || !actor.awake) continue;
    const Vec3 flow_mps = source.pose.orientation * source.def.flow.velocity_mps;
    const Vec3 along = Normalized(flow_mps);
    const double pull = source.def.flow.strength_per_s * step_s_;
    const double lacking_mps = Dot(flow_mps - actor.twist.velocity_mps, along);
    actor.twist.velocity_mps += along * (lacking_mps * pull / (1 + pull));
  }
}

// Hands an awake body's velocity and weight to Bullet.
void Stepper::Prepare(Body& body) const {
  body.path = {body.pose};
  if (body.dynamic()) {
    body.twist.velocity_mps = body.twist.velocity_mps / (1 + body.def.drag_per_s * step_s_);
    body.twist.spin_radps = body.twist.spin_radps / (1 + body.def.spin_drag_per_s * step_s_);
  } else {
    if (body.target) {
      body.path.shift_m = body.target->position_m - body.pose.position_m;
      if (body.target->orientation != body.pose.orientation) {
        body.path.turn_rad =
            RotationVector(body.target->orientation * Inverse(body.pose.orientation));
      }
    }
    body.twist = body.target && body.measured ? *body.measured : Twist::Along(body.path, step_s_);
  }
  body.measured.reset();
  body.before = body.twist;
  if (!body.rigid) return;
  body.rigid->setLinearVelocity(ToBullet(body.twist.velocity_mps));
  body.rigid->setAngularVelocity(ToBullet(body.twist.spin_radps));
  const bool drowsy = body.dynamic() && body.still_s >= kSleepAfterS;
  body.rigid->forceActivationState(drowsy ? WANTS_DEACTIVATION : ACTIVE_TAG);
  if (!body.dynamic()) return;
  const double weight_n = body.def.mass_kg * body.def.gravity_scale * gravity_mps2_;
  body.rigid->applyCentralForce(ToBullet(kUp * -weight_n));
}

// Bullet does this too, but only after it has decided which groups of bodies sleep.
void Stepper::WakeWhatIsPushed() const {
  const auto wake = [](const Body& pusher, Body& pushed) {
    if (!pusher.awake || pusher.motion() != Motion::kKinematic || !pushed.dynamic()) return;
    pushed.still_s = 0;
    pushed.rigid->forceActivationState(ACTIVE_TAG);
  };
  for (const btPersistentManifold* manifold : world_.manifolds()) {
    if (!manifold->getBody0()->isKinematicObject() && !manifold->getBody1()->isKinematicObject()) {
      continue;
    }
    wake(Body::Of(manifold->getBody0()), Body::Of(manifold->getBody1()));
    wake(Body::Of(manifold->getBody1()), Body::Of(manifold->getBody0()));
  }
}

// Takes the solver's verdict on a dynamic body.
void Stepper::PlanPath(Body& body) const {
  btRigidBody& rigid = *body.rigid;
  rigid.clearForces();
  body.awake = rigid.isActive();
  if (!body.awake) {
    body.twist = {};
    return;
  }
  body.twist = Twist{FromBullet(rigid.getLinearVelocity()), FromBullet(rigid.getAngularVelocity())}
                   .Limited();
  const double turn_rad = Length(body.twist.spin_radps) * step_s_;
  const double turning_s = turn_rad > kMostTurnRad ? step_s_ * kMostTurnRad / turn_rad : step_s_;
  // The solver has moved the body itself, to undo overlaps.
  body.path = {FromBullet(rigid.getWorldTransform()), body.twist.velocity_mps * step_s_,
               body.twist.spin_radps * turning_s};
}

void Stepper::Arrive(Body& body) const {
  if (body.dynamic()) {
    body.pose = body.path.At(1);
    const bool still = Length(body.twist.velocity_mps) < kStillSpeedMps &&
                       Length(body.twist.spin_radps) < kStillSpinRadps;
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
  if (!body.rigid) return;
  world_.UpdatePose(body);
  if (body.awake) return;
  body.rigid->forceActivationState(ISLAND_SLEEPING);
  body.rigid->setLinearVelocity({0, 0, 0});
  body.rigid->setAngularVelocity({0, 0, 0});
}

bool Stepper::StartsToFall(Body& body, double fall_m) const {
  const double pull_mps = body.def.gravity_scale * gravity_mps2_ * step_s_;
  const double gained_mps = body.before.velocity_mps.z - body.twist.velocity_mps.z;
  const double height_m = body.pose.position_m.z;
  if (!body.dynamic() || pull_mps <= 0 || gained_mps < kFreeFall * pull_mps) {
    body.fall_from_m = height_m;
    body.falling = false;
    return false;
  }
  if (body.falling || body.fall_from_m - height_m < fall_m) return false;
  return body.falling = true;
}

// As when tracked hands and markers move about a scene that is at rest.
bool Stepper::OnlyHandsMove() const {
  constexpr size_t kFew = 16;
  return !disturbed_ && moving_.size() <= kFew &&
         std::none_of(moving_.begin(), moving_.end(), std::mem_fn(&Body::dynamic));
}

void Stepper::PrepareAll(std::span<const std::unique_ptr<Body>> bodies) {
  sensors_.clear();
  moving_.clear();
  ApplyFlows();
  for (const std::unique_ptr<Body>& body : bodies) {
    if (body->sensor()) sensors_.push_back(body.get());
    if (!body->awake) continue;
    Prepare(*body);
    moving_.push_back(body.get());
  }
}

void Stepper::SolveAll(std::span<const std::unique_ptr<Body>> bodies) {
  world_.FindContacts();
  touches_.DropPassingContacts(world_);
  const auto kinematic = [](const Body* body) { return body->motion() == Motion::kKinematic; };
  if (std::any_of(moving_.begin(), moving_.end(), kinematic)) WakeWhatIsPushed();
  world_.Solve(step_s_);

  moving_.clear();
  for (const std::unique_ptr<Body>& body : bodies) {
    const bool solved = body->dynamic() && body->rigid;
    body->stirred = body->awake || (solved && body->rigid->isActive());
    if (!body->stirred) continue;
    body->pose_before = body->pose;
    if (solved) PlanPath(*body);
    moving_.push_back(body.get());
  }
}

bool Stepper::Step(std::span<const std::unique_ptr<Body>> bodies, const Tolerances& tolerances,
                   StepReport& report) {
  const bool only_hands = OnlyHandsMove();
  disturbed_ = false;
  if (only_hands) {
    for (Body* body : moving_) {
      body->stirred = body->awake;
      if (!body->stirred) continue;
      Prepare(*body);
      body->pose_before = body->pose;
    }
    std::erase_if(moving_, [](const Body* body) { return !body->stirred; });
  } else {
    PrepareAll(bodies);
  }
  world_.FindPairs();
  const bool alone = only_hands && !world_.AnyIsPaired(moving_);
  if (!alone) SolveAll(bodies);
  fast_bodies_.Sweep(world_, touches_, step_s_, moving_);

  bool restless = false;
  for (Body* body : moving_) {
    Arrive(*body);
    restless = restless || body->awake;
    if (body->def.category == Category::kActor && StartsToFall(*body, tolerances.fall_m)) {
      report.falls.push_back(body->id);
    }
  }
  touches_.SightSensors(world_, sensors_);
  if (!alone || touches_.MayChange(moving_)) touches_.Update(world_, tolerances, step_s_, report);
  return restless || touches_.any_ending();
}

}  // namespace afield
