#include "harness/search/relocation.h"

#include "core/base/text.h"

namespace afield {
namespace {

const double* NumberAt(const Value& object, std::string_view key) {
  const Value* value = object.Find(key);
  return value != nullptr ? value->number() : nullptr;
}

void RemoveProse(Value& document) {
  if (document.object() == nullptr) return;
  document.Merge(Value::Object{{"name", {}}, {"description", {}}, {"$schema", {}}});
}

}  // namespace

Relocation::Relocation(const Geodetic& from, const Geodetic& to, std::span<const Sample> streams)
    : from_(from), to_(to) {
  for (const Sample& stream : streams) {
    stream_names_.emplace(std::get<StreamDeclaration>(stream.payload).name,
                          Cat("stream", stream_names_.size() + 1));
  }
}

void Relocation::Apply(RunSetup& setup) const {
  setup.level = Moved(setup.level);
  RemoveProse(setup.level);
  if (const Value* geometry = setup.level.Find("geometry"); geometry != nullptr && geometry->array() != nullptr) {
    Value::Array chunks = *geometry->array();
    for (Value& chunk : chunks) RemoveProse(chunk);
    setup.level["geometry"] = std::move(chunks);
  }
  setup.rig = MovedRig(setup.rig);
}

void Relocation::Apply(Sample& sample) const {
  if (auto* fix = std::get_if<GnssFix>(&sample.payload)) {
    // A receiver that has lost its fix may go on giving the last one.
    const Geodetic place = fix->kind == FixKind::kNone
                               ? Geodetic{}
                               : Moved({fix->lat_deg, fix->lon_deg, from_.origin().height_m});
    fix->lat_deg = place.lat_deg;
    fix->lon_deg = place.lon_deg;
    if (fix->height_m) *fix->height_m += to_.origin().height_m - from_.origin().height_m;
  } else if (auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
    declaration->name = stream_names_.at(declaration->name);
    declaration->rig = MovedRig(declaration->rig);
  } else if (auto* command = std::get_if<Command>(&sample.payload)) {
    command->arguments =
        command->name == "recalibrate" ? MovedRig(command->arguments) : Moved(command->arguments);
  } else if (auto* link = std::get_if<LinkStatus>(&sample.payload)) {
    link->detail.clear();
  }
}

Geodetic Relocation::Moved(const Geodetic& place) const {
  return to_.ToGeodetic(from_.ToLocal(place));
}

Value Relocation::Moved(const Value& value) const {
  if (const Value::Array* items = value.array()) {
    Value::Array moved;
    for (const Value& item : *items) moved.push_back(Moved(item));
    return moved;
  }
  if (value.object() == nullptr) return value;
  Value::Object members;
  for (const Value::Member& member : *value.object()) members.push_back({member.key, Moved(member.value)});
  Value moved = std::move(members);
  const double* lat_deg = NumberAt(value, "lat_deg");
  const double* lon_deg = NumberAt(value, "lon_deg");
  if (lat_deg == nullptr || lon_deg == nullptr) return moved;
  const Geodetic place = Moved({*lat_deg, *lon_deg, from_.origin().height_m});
  moved["lat_deg"] = place.lat_deg;
  moved["lon_deg"] = place.lon_deg;
  if (const double* height_m = NumberAt(value, "height_m")) {
    moved["height_m"] = *height_m + to_.origin().height_m - from_.origin().height_m;
  }
  return moved;
}

Value Relocation::MovedRig(const Value& rig) const {
  Value moved = Moved(rig);
  RemoveProse(moved);
  const Value* streams = moved.Find("streams");
  if (streams == nullptr || streams->object() == nullptr) return moved;
  Value::Object renamed;
  for (const Value::Member& stream : *streams->object()) {
    const auto name = stream_names_.find(stream.key);
    if (stream.key == "*") renamed.push_back(stream);
    if (name != stream_names_.end() && stream.key != "*") renamed.push_back({name->second, stream.value});
  }
  moved["streams"] = std::move(renamed);
  return moved;
}

}  // namespace afield
