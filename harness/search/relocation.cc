#include "harness/search/relocation.h"

#include <algorithm>
#include <bit>

#include "afield/random.h"
#include "afield/text.h"
#include "harness/search/rounding.h"
#include "harness/search/window.h"
#include "io/import/rig_entries.h"
#include "io/trace/bookmarks.h"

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

bool IsReal(const Value& chunk) {
  const Value* kind = chunk.Find("kind");
  return kind != nullptr && *kind == Value("real");
}

// Real geometry at a place on Earth is the buildings of a map, which anybody can look up.
bool HoldsAMap(const TraceHeader& header) {
  const ValueReader level(header.setup.level, "");
  const Value::Array* chunks = level["geometry"].Peek().array();
  return !header.synthetic && level["anchor"]["lat_deg"].present() && chunks != nullptr &&
         std::any_of(chunks->begin(), chunks->end(), IsReal);
}

}  // namespace

absl::StatusOr<Relocation> Relocation::Plan(const TraceReader& trace,
                                            const std::optional<Geodetic>& from,
                                            const Geodetic& to) {
  constexpr double kFarM = 1e5;
  Relocation plan(to);
  for (const Sample& stream : trace.Streams()) {
    const auto& declaration = std::get<StreamDeclaration>(stream.payload);
    plan.stream_names_.emplace(declaration.name, Cat("stream", plan.stream_names_.size() + 1));
    plan.streams_[stream.stream].free_clock = declaration.clock == DeviceClock::kFree;
  }
  plan.holds_a_map_ = HoldsAMap(trace.header());
  if (plan.holds_a_map_) plan.left_out_.insert("the level's real buildings");
  if (trace.header().setup.rig.Find("declination_deg") != nullptr)
    plan.left_out_.insert("the declination");

  std::map<StreamId, std::pair<std::vector<double>, std::vector<double>>> places_deg;
  std::optional<Geodetic> origin = from;
  StreamId origin_stream = 0;
  TraceCursor cursor = trace.Read({.samples = true, .on_loss = OnLoss::kSkip});
  while (const TraceRecord* record = cursor.Next()) {
    const auto& sample = std::get<Sample>(*record);
    if (const GnssFix* fix = SoundFixIn(sample)) {
      if (origin && origin->height_m == 0) origin->height_m = fix->height_m.value_or(0);
      if (origin && fix->lat_deg == origin->lat_deg && fix->lon_deg == origin->lon_deg)
        origin_stream = sample.stream;
      places_deg[sample.stream].first.push_back(fix->lat_deg);
      places_deg[sample.stream].second.push_back(fix->lon_deg);
      plan.secret_ = Random(plan.secret_ ^ std::bit_cast<uint64_t>(fix->lon_deg), "").Bits() ^
                     std::bit_cast<uint64_t>(fix->lat_deg);
    }
    const auto* imu = std::get_if<ImuSample>(&sample.payload);
    if (imu != nullptr && imu->mag_ut) plan.left_out_.insert("the magnetic field");
    const auto* pose = std::get_if<PoseSample>(&sample.payload);
    if (pose != nullptr && Length(pose->position_m) > kFarM) {
      return BadInput(trace.path(),
                      ": some of its poses lie over 100 km from their origin. They may be map ",
                      "coordinates, such as UTM's, which would show where it was. Subtract the "
                      "first position from the log's, and import that.");
    }
  }
  for (auto& [stream, values_deg] : places_deg) {
    plan.streams_[stream].lat_step_deg = RoundingStepDeg(std::move(values_deg.first));
    plan.streams_[stream].lon_step_deg = RoundingStepDeg(std::move(values_deg.second));
  }
  // Or an anchor that was taken from a fix would lie a whole number of cells from it.
  if (origin) plan.from_.emplace(plan.Unrounded(*origin, plan.streams_[origin_stream]));
  return plan;
}

void Relocation::Apply(RunSetup& setup) {
  setup.level = Moved(setup.level);
  RemoveProse(setup.level);
  if (const Value* geometry = setup.level.Find("geometry");
      geometry != nullptr && geometry->array() != nullptr) {
    Value::Array chunks = *geometry->array();
    if (holds_a_map_) std::erase_if(chunks, IsReal);
    for (Value& chunk : chunks) RemoveProse(chunk);
    setup.level["geometry"] = std::move(chunks);
  }
  setup.rig = MovedRig(setup.rig);
  setup.content = Moved(setup.content);
}

Geodetic Relocation::Unrounded(Geodetic place, const StreamFacts& facts) const {
  // A fix that repeats gets the same offset, so that standing still stays still.
  Random dice(secret_, Cat(std::bit_cast<uint64_t>(place.lat_deg), " ",
                           std::bit_cast<uint64_t>(place.lon_deg)));
  place.lat_deg += dice.Uniform(-0.5, 0.5) * facts.lat_step_deg;
  place.lon_deg += dice.Uniform(-0.5, 0.5) * facts.lon_step_deg;
  return place;
}

void Relocation::Move(GnssFix& fix, const StreamFacts& facts) {
  const Geodetic place =
      Moved(Unrounded({fix.lat_deg, fix.lon_deg, fix.height_m.value_or(0)}, facts));
  fix.lat_deg = place.lat_deg;
  fix.lon_deg = place.lon_deg;
  if (fix.height_m) fix.height_m = place.height_m;
  fix.utc_ns.reset();
}

void Relocation::Apply(Sample& sample) {
  StreamFacts& facts = streams_[sample.stream];
  if (sample.device_time && facts.free_clock) {
    // A device's own clock may well count from 1970.
    if (!facts.clock_shift) facts.clock_shift = *sample.device_time - sample.arrival;
    sample.device_time = *sample.device_time - *facts.clock_shift;
  }
  if (auto* fix = std::get_if<GnssFix>(&sample.payload)) {
    // A receiver that has lost its fix may go on giving the last one, or zeros. Zeros, moved, would
    // show how far everything else has moved.
    if (SoundFixIn(sample) == nullptr || (from_ && IsStrayZero(*fix, from_->origin()))) {
      *fix = {.kind = FixKind::kNone};
    } else {
      Move(*fix, facts);
    }
  } else if (auto* imu = std::get_if<ImuSample>(&sample.payload)) {
    imu->mag_ut.reset();  // Its dip and strength give the latitude.
  } else if (auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
    declaration->name = stream_names_.at(declaration->name);
    declaration->rig = MovedRig(declaration->rig);
  } else if (auto* command = std::get_if<Command>(&sample.payload)) {
    if (command->name == kBookmarkCommand) command->arguments = {};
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
  // Zero stands for a height that is not known. Shifted, it would tell the true one.
  moved.height_m = to_.origin().height_m + (place.height_m == 0 ? 0 : place.height_m - level_m);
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
  if (moved.object() != nullptr) moved.Merge(Value::Object{{"declination_deg", {}}});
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
