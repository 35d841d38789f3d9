#include "harness/search/relocation.h"

#include "afield/text.h"
#include "harness/search/window.h"
#include "io/import/rig_entries.h"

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

Relocation::Relocation(const std::optional<Geodetic>& from, const Geodetic& to,
                       std::span<const Sample> streams)
    : to_(to) {
  if (from) from_.emplace(*from);
  for (const Sample& stream : streams) {
    stream_names_.emplace(std::get<StreamDeclaration>(stream.payload).name,
                          Cat("stream", stream_names_.size() + 1));
  }
}

void Relocation::Apply(RunSetup& setup) {
  setup.level = Moved(setup.level);
  RemoveProse(setup.level);
  if (const Value* geometry = setup.level.Find("geometry");
      geometry != nullptr && geometry->array() != nullptr) {
    Value::Array chunks = *geometry->array();
    for (Value& chunk : chunks) RemoveProse(chunk);
    setup.level["geometry"] = std::move(chunks);
  }
  setup.rig = MovedRig(setup.rig);
  setup.content = Moved(setup.content);
}

void Relocation::Apply(Sample& sample) {
  if (auto* fix = std::get_if<GnssFix>(&sample.payload)) {
    // A receiver that has lost its fix may go on giving the last one, or zeros. Zeros, moved, would
    // show how far everything else has moved.
    if (SoundFixIn(sample) == nullptr || (from_ && IsStrayZero(*fix, from_->origin()))) {
      *fix = {.kind = FixKind::kNone, .satellites = fix->satellites, .utc_ns = fix->utc_ns};
      return;
    }
    const Geodetic place = Moved({fix->lat_deg, fix->lon_deg, fix->height_m.value_or(0)});
    fix->lat_deg = place.lat_deg;
    fix->lon_deg = place.lon_deg;
    if (fix->height_m) fix->height_m = place.height_m;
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

Geodetic Relocation::Moved(const Geodetic& place) {
  if (!from_) from_.emplace(place);
  const double level_m = from_->origin().height_m;
  Geodetic moved = to_.ToGeodetic(from_->ToLocal({place.lat_deg, place.lon_deg, level_m}));
  moved.height_m = place.height_m + to_.origin().height_m - level_m;
  return moved;
}

Value Relocation::Moved(const Value& value) {
  if (const Value::Array* items = value.array()) {
    Value::Array moved;
    for (const Value& item : *items) moved.push_back(Moved(item));
    return moved;
  }
  if (value.object() == nullptr) return value;
  Value::Object members;
  for (const Value::Member& member : *value.object())
    members.push_back({member.key, Moved(member.value)});
  Value moved = std::move(members);
  const double* lat_deg = NumberAt(value, "lat_deg");
  const double* lon_deg = NumberAt(value, "lon_deg");
  if (lat_deg == nullptr || lon_deg == nullptr) return moved;
  const double* height_m = NumberAt(value, "height_m");
  const Geodetic place = Moved({*lat_deg, *lon_deg, height_m != nullptr ? *height_m : 0});
  moved["lat_deg"] = place.lat_deg;
  moved["lon_deg"] = place.lon_deg;
  if (height_m != nullptr) moved["height_m"] = place.height_m;
  return moved;
}

Value Relocation::MovedRig(const Value& rig) {
  Value moved = Moved(rig);
  RemoveProse(moved);
  // No key but "*" would match a stream's new name, so each stream gets what the others gave it.
  Value particular = moved;
  particular.Merge(Value::Object{{"streams", Value::Object{{"*", {}}}}});
  for (const auto& [name, new_name] : stream_names_) {
    Value entry = PatternEntries(particular, name);
    if (entry.is_null()) continue;
    OverrideEntry(RigEntry(particular, name), entry);
    moved["streams"][name] = std::move(entry);
  }
  const Value* streams = moved.Find("streams");
  if (streams == nullptr || streams->object() == nullptr) return moved;
  Value::Object renamed;
  for (const Value::Member& stream : *streams->object()) {
    const auto name = stream_names_.find(stream.key);
    if (stream.key != "*" && name == stream_names_.end()) continue;
    renamed.push_back({stream.key == "*" ? stream.key : name->second, stream.value});
    // The core does not read it, and it may name topics and columns.
    if (stream.value.object() != nullptr) renamed.back().value.Merge(Value::Object{{"import", {}}});
  }
  moved["streams"] = std::move(renamed);
  return moved;
}

}  // namespace afield
