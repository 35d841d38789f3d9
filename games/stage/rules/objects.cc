#include "objects.h"

#include <algorithm>

namespace afield::stage {

void StageObject::Visit(StateVisitor& visitor) {
  visitor.Field("class", object_class);
  visitor.Field("state", state);
  visitor.Field("red", colour.red);
  visitor.Field("green", colour.green);
  visitor.Field("blue", colour.blue);
  visitor.Field("alpha", colour.alpha);
  visitor.Field("visible", visible);
  visitor.Field("grabbable", grabbable);
  visitor.Field("fragment", fragment);
}

void Objects::Bury(const World& world, EntityId id) {
  const StageObject* object = living_.Find(id);
  if (object == nullptr) return;
  if (graves_tick_ != world.tick()) graves_.clear();
  graves_tick_ = world.tick();
  graves_.push_back(
      {id, std::string(world.NameOf(id)), *object, Measure(world, id).value_or(Measures{})});
  living_.Remove(id);
}

const Objects::Grave* Objects::FindGrave(const World& world, EntityId id) const {
  if (graves_tick_ != world.tick()) return nullptr;
  const auto found =
      std::find_if(graves_.begin(), graves_.end(), [id](const Grave& it) { return it.id == id; });
  return found != graves_.end() ? &*found : nullptr;
}

const StageObject* Objects::Find(const World& world, EntityId id) const {
  if (!id) return nullptr;
  if (const StageObject* object = living_.Find(id)) return object;
  const Grave* grave = FindGrave(world, id);
  return grave ? &grave->object : nullptr;
}

const ObjectClass* Objects::ClassOf(const World& world, EntityId id) const {
  const StageObject* object = Find(world, id);
  if (!object || object->fragment || object->object_class >= script_.classes.size()) return nullptr;
  return &script_.classes[object->object_class];
}

Pose Objects::PoseOf(const World& world, EntityId id) const {
  const Grave* grave = world.Exists(id) ? nullptr : FindGrave(world, id);
  return grave ? grave->measures.body.world_from_body : world.PoseOf(id);
}

Participant Objects::AsParticipant(const World& world, EntityId id) const {
  const Grave* grave = FindGrave(world, id);
  const ObjectClass* object_class = ClassOf(world, id);
  return grave && object_class ? Participant{id, grave->name, object_class->name} : Participant{id};
}

std::optional<Objects::Measures> Objects::Measure(const World& world, EntityId id) const {
  const Bodies& bodies = world.bodies();
  if (const std::optional<BodyState> body = bodies.StateOf(id)) {
    return Measures{bodies.GripOf(id)->mode, *body, bodies.DefOf(id)->mass_kg};
  }
  const Grave* grave = FindGrave(world, id);
  return grave ? std::optional(grave->measures) : std::nullopt;
}

bool Objects::MatchesBody(const World& world, EntityId id, const Filter& filter) const {
  const auto is_set = [](const Limit& limit) { return limit.index() != 0; };
  if (!filter.mode && !is_set(filter.speed_mps) && !is_set(filter.momentum_ns) &&
      !is_set(filter.tilt_deg) && !is_set(filter.mass_kg)) {
    return true;
  }
  const std::optional<Measures> measures = Measure(world, id);
  if (!measures || (filter.mode && measures->mode != *filter.mode)) return false;
  const Bands& bands = script_.bands;
  const double speed_mps = Length(measures->body.velocity_mps);
  const double tilt_deg = Degrees(Acos((measures->body.world_from_body.orientation * kUp).z));
  return bands.speed_mps.Allow(filter.speed_mps, speed_mps) &&
         bands.momentum_ns.Allow(filter.momentum_ns, speed_mps * measures->mass_kg) &&
         bands.tilt_deg.Allow(filter.tilt_deg, tilt_deg) &&
         bands.mass_kg.Allow(filter.mass_kg, measures->mass_kg);
}

bool Objects::Matches(const World& world, const Participant& participant,
                      const Filter& filter) const {
  const EntityId id = participant.id;
  if (!filter.name.empty()) {
    const Grave* grave = FindGrave(world, id);
    std::string_view name = id ? world.NameOf(id) : std::string_view(participant.name);
    if (grave != nullptr) name = grave->name;
    if (name != filter.name) return false;
  }
  const bool geometry = !id && !participant.name.empty();
  const ObjectClass* object_class =
      geometry ? &script_.classes[script_.FindClass("surface").value_or(0)] : ClassOf(world, id);
  if (filter.category &&
      (!object_class || object_class->properties.body.category != *filter.category)) {
    return false;
  }
  if (!filter.object_class.empty()) {
    const auto is_it = [&](size_t it) { return script_.classes[it].name == filter.object_class; };
    if (object_class == nullptr) return false;
    if (std::none_of(object_class->lineage.begin(), object_class->lineage.end(), is_it))
      return false;
  }
  if (!filter.state.empty()) {
    const StageObject* object = Find(world, id);
    if (object == nullptr || object->state != filter.state) return false;
  }
  return MatchesBody(world, id, filter);
}

void Objects::Visit(StateVisitor& state) {
  state.Field("living", living_);
  if (state.restoring()) graves_tick_ = -1;
}

}  // namespace afield::stage
