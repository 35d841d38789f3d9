// What a blow can do to an object.
#include <algorithm>
#include <utility>

#include "live_stage.h"
#include "shapes.h"

namespace afield::stage {
namespace {

constexpr double kShardSpinRadps = 8;

Vec3 AnyDirection(Random& random) {
  return Normalized(Vec3{random.Normal(), random.Normal(), random.Normal()});
}

void AddVelocity(Bodies& bodies, EntityId id, Vec3 velocity_mps) {
  const BodyState state = bodies.StateOf(id).value_or(BodyState{});
  bodies.SetVelocity(id, state.velocity_mps + velocity_mps, state.spin_radps);
}

}  // namespace

void LiveStage::BreakUp(EntityId id, const Shattering& how, Event event) {
  const BodyDef whole = *BodyOf(id);
  const BodyState state = world_->bodies().StateOf(id).value_or(BodyState{});
  std::optional<size_t> object_class = script_.FindClass(how.fragment_class);
  if (object_class && script_.classes[*object_class].properties.body.category != Category::kActor) {
    object_class.reset();
  }
  Properties piece{.body = {.friction = whole.friction,
                            .gravity_scale = whole.gravity_scale,
                            .drag_per_s = whole.drag_per_s},
                   .colour = objects_.living().Find(id)->colour};
  if (object_class) piece = script_.classes[*object_class].properties;

  const auto wanted = static_cast<size_t>(std::clamp(how.fragments, 0, 256));
  const size_t count = MakeRoom(wanted, object_class ? how.fragment_class : "fragment");
  world_->Raise(std::move(event).With("fragments", count));
  Remove(id);
  for (Shard& shard : ShardsOf(whole.shape, static_cast<int>(count), random_)) {
    const Pose pose = state.world_from_body * shard.body_from_shard;
    const Vec3 outward_m = pose.position_m - state.world_from_body.position_m;
    const Vec3 direction = Normalized(Normalized(outward_m) + AnyDirection(random_) / 2);
    const double speed_mps = how.speed_mps * random_.Uniform(0.5, 1.5);
    piece.body.shape = std::move(shard.shape);
    piece.body.mass_kg = std::max(whole.mass_kg / static_cast<double>(wanted), 1e-6);
    piece.body.velocity_mps = state.velocity_mps + Cross(state.spin_radps, outward_m) +
                              how.velocity_mps + direction * speed_mps;
    piece.body.spin_radps = AnyDirection(random_) * kShardSpinRadps;
    const EntityId fragment = Create(object_class.value_or(0), "", piece, pose);
    if (!fragment) continue;
    if (object_class) world_->Raise(Event("spawned", fragment));
    if (how.lasts > Duration{}) timers_.Start(fragment, kExpiry, world_->now() + how.lasts);
  }
}

void LiveStage::Shatter(EntityId id, const Shattering& how) {
  if (BodyOf(id) != nullptr) BreakUp(id, how, Event("shattered", id));
}

void LiveStage::PassImpact(EntityId container, Vec3 velocity_mps) {
  const double speed_mps = Length(velocity_mps);
  if (!(speed_mps > 0) || !std::isfinite(speed_mps)) return;
  for (const EntityId content : ContentsOf(container)) {
    AddVelocity(world_->bodies(), content, velocity_mps);
    world_->Raise(Event("jolted", container, content)
                      .With("normal", velocity_mps / -speed_mps)
                      .With("speed_mps", speed_mps)
                      .With("impulse_ns", speed_mps * BodyOf(content)->mass_kg));
  }
}

EntityId LiveStage::Merge(EntityId first, EntityId second, std::string_view object_class) {
  const BodyDef* a = BodyOf(first);
  const BodyDef* b = BodyOf(second);
  if (!a || !b || a == b || a->category != Category::kActor || b->category != Category::kActor) {
    return {};
  }
  const StageObject& model = *objects_.living().Find(first);
  const std::optional<size_t> result_class =
      object_class.empty() ? model.object_class : script_.FindClass(object_class);
  if (!result_class || *result_class >= script_.classes.size()) return {};
  Properties result =
      object_class.empty()
          ? Properties{*a,          model.colour,           model.visible, model.grabbable,
                       model.state, fences_.RadiusOf(first)}
          : script_.classes[*result_class].properties;

  const BodyState a_state = world_->bodies().StateOf(first).value_or(BodyState{});
  const BodyState b_state = world_->bodies().StateOf(second).value_or(BodyState{});
  const double growth = 1 + ExtentOf(b->shape).volume_m3() / ExtentOf(a->shape).volume_m3();
  result.body.shape = Scaled(a->shape, Pow(growth, 1.0 / 3));
  result.body.mass_kg = a->mass_kg + b->mass_kg;
  const double share = b->mass_kg / result.body.mass_kg;
  result.body.velocity_mps = Lerp(a_state.velocity_mps, b_state.velocity_mps, share);
  result.body.spin_radps = Lerp(a_state.spin_radps, b_state.spin_radps, share);
  if (result.body.category != Category::kActor || FindMistake(result.body)) return {};

  Pose pose = a_state.world_from_body;
  pose.position_m = Lerp(pose.position_m, b_state.world_from_body.position_m, share);
  const EntityId merged = Create(*result_class, "", result, pose);
  if (!merged) return {};
  world_->Raise(Event("merged", first, second).With("into", world_->NameOf(merged)));
  Remove(first);
  Remove(second);
  world_->Raise(Event("spawned", merged));
  return merged;
}

void LiveStage::Explode(EntityId id, const Explosion& how) {
  if (BodyOf(id) == nullptr || !std::isfinite(how.speed_mps)) return;
  const Vec3 centre_m = PoseOf(id).position_m;
  const Participant source{id, std::string(world_->NameOf(id))};
  // Listed first, so that the object's own fragments are left out.
  std::vector<EntityId> others;
  for (const auto& row : objects_.living()) others.push_back(row.id);
  BreakUp(id, {.fragments = how.fragments, .speed_mps = how.speed_mps},
          Event("exploded", id).With("point_m", centre_m));

  for (const EntityId other : others) {
    const BodyDef* body = BodyOf(other);
    if (!body || body->category == Category::kVolume || body->category == Category::kFlow) continue;
    const BodyState state = world_->bodies().StateOf(other).value_or(BodyState{});
    const Pose& pose = state.world_from_body;
    const double distance_m = ExtentOf(body->shape).DistanceTo(Inverse(pose) * centre_m);
    if (!state.present || !(distance_m < how.radius_m)) continue;
    const double speed_mps = how.speed_mps * (1 - distance_m / how.radius_m);
    const Vec3 outward = pose.position_m == centre_m ? kUp : Normalized(pose.position_m - centre_m);
    AddVelocity(world_->bodies(), other, outward * speed_mps);
    if (body->category == Category::kNone) continue;
    Event blasted("blasted", id, other);
    blasted.subject = source;
    world_->Raise(std::move(blasted)
                      .With("normal", -outward)
                      .With("speed_mps", speed_mps)
                      .With("distance_m", distance_m));
  }
}

}  // namespace afield::stage
