#include "harness/calibrate/take.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/tracking/tracker.h"

namespace afield {
namespace {

constexpr Duration kSameMark = Milliseconds(200);
constexpr Duration kStalestReading = Milliseconds(500);
// By this long after a moment, the samples on both sides of it have come.
constexpr Duration kHindsight = Milliseconds(200);

bool IsMark(const Payload& payload) {
  const auto* edge = std::get_if<ButtonEdge>(&payload);
  const auto* command = std::get_if<Command>(&payload);
  return (edge != nullptr && edge->pressed) || (command != nullptr && command->name == "bookmark");
}

// Whether the tracker is to have a sample, when `chosen` alone is to turn its role.
bool IsHeeded(const Sample& sample, const TakenStream& chosen, std::span<const TakenStream> all) {
  const Payload& payload = sample.payload;
  if (std::holds_alternative<Command>(payload) || std::holds_alternative<MarkerSighting>(payload)) {
    return false;
  }
  const bool is_rival = sample.stream != chosen.id && sample.stream < all.size() &&
                        all[sample.stream].role == chosen.role;
  const auto* pose = std::get_if<PoseSample>(&payload);
  const bool turns = (pose != nullptr && pose->orientation) ||
                     std::holds_alternative<OrientationSample>(payload) ||
                     std::holds_alternative<ImuSample>(payload);
  return !(is_rival && turns && all[sample.stream].has_orientations);
}

}  // namespace

Vocabulary VocabularyFor(const Value& rig) {
  Vocabulary vocabulary;
  const ValueReader root(rig, "rig");
  for (const auto& [name, entry] : root["streams"].Members()) {
    const absl::StatusOr<Role> role = Role::Parse(entry["role"].TextOr("head"));
    if (role.ok()) vocabulary.role_parts.push_back(role->part);
  }
  return vocabulary;
}

Value SensorsOnly(const Value& rig) {
  if (rig.object() == nullptr) return rig;
  Value sensors = rig;
  sensors.Merge(Value::Object{{"play_space", {}}, {"markers", {}}});
  const Value* streams = rig.Find("streams");
  if (streams == nullptr || streams->object() == nullptr) return sensors;
  Value::Object entries = *streams->object();
  for (auto& [name, entry] : entries) {
    if (entry.object() == nullptr) continue;
    entry.Merge(Value::Object{{"button_bindings", {}}, {"axis_bindings", {}}});
  }
  sensors["streams"] = std::move(entries);
  return sensors;
}

absl::StatusOr<Rig> ReadSensors(const Value& sensors, const std::string& origin) {
  const ValueReader root(sensors, origin);
  Rig rig = ReadRig(root, VocabularyFor(sensors));
  AFIELD_RETURN_IF_ERROR(root.Finish());
  return rig;
}

Take::Take(TraceReader trace, Value rig) : trace_(std::move(trace)), rig_(std::move(rig)) {
  const Rig settings = ReadSensors(rig_, "rig").value_or(Rig{});
  for (const Sample& sample : trace_.Streams()) {
    const auto& declared = std::get<StreamDeclaration>(sample.payload);
    const StreamRig& entry = settings.ForStream(declared.name);
    Role role = entry.role.value_or(declared.role);
    if (!entry.role_names_player) role.player = declared.role.player;
    streams_.push_back({sample.stream, declared.name, role});
  }
  TraceCursor cursor = trace_.Read({.samples = true, .on_loss = OnLoss::kSkip});
  while (const TraceRecord* record = cursor.Next()) Note(std::get<Sample>(*record));
  end_ = trace_.header().rate.StartOf(cursor.ticks());

  // The rig does not reach bots and joiners, and may tell a stream to keep to one half.
  for (TakenStream& stream : streams_) {
    const auto& declared = std::get<StreamDeclaration>(trace_.Streams()[stream.id].payload);
    const bool rigged = !declared.in_world_frame && declared.rig.is_null();
    const PoseUse use = settings.ForStream(stream.name).use;
    stream.has_positions = stream.has_positions && rigged && use != PoseUse::kOrientation;
    stream.has_orientations = stream.has_orientations && rigged && use != PoseUse::kPosition;
  }
}

void Take::Note(const Sample& sample) {
  if (!sample.is_data() || sample.stream >= streams_.size()) return;
  TakenStream& stream = streams_[sample.stream];
  if (const auto* pose = std::get_if<PoseSample>(&sample.payload)) {
    stream.has_positions = true;
    if (pose->orientation) stream.has_orientations = stream.knows_heading = true;
  } else if (const auto* compass = std::get_if<OrientationSample>(&sample.payload)) {
    stream.has_orientations = stream.knows_heading = true;
    if (!compass->true_north) stream.is_magnetic = true;
  } else if (const auto* imu = std::get_if<ImuSample>(&sample.payload)) {
    stream.has_orientations = true;
    if (imu->mag_ut) stream.is_magnetic = stream.knows_heading = true;
  } else if (const auto* fix = std::get_if<GnssFix>(&sample.payload)) {
    if (fix->kind != FixKind::kNone) stream.has_fixes = true;
  } else if (IsMark(sample.payload)) {
    if (marks_.empty() || sample.arrival - marks_.back() > kSameMark)
      marks_.push_back(sample.arrival);
  }
}

absl::StatusOr<TakenStream> Take::StreamFor(Half half, const std::optional<Role>& role,
                                            std::string_view usual_part) const {
  const std::string_view what = half == Half::kPosition ? "positions" : "orientations";
  std::vector<const TakenStream*> able;
  std::set<std::string> roles;
  for (const TakenStream& stream : streams_) {
    if (!(half == Half::kPosition ? stream.has_positions : stream.has_orientations)) continue;
    able.push_back(&stream);
    roles.insert(stream.role.ToString());
  }
  if (able.empty()) {
    return BadInput(path(), ": no sensor in it gives ", what, " through this rig, which does not ",
                    "reach a bot or a player who joined. Record it on the sensor's own machine, ",
                    "with the sensor's URI.");
  }
  const Role wanted =
      role.value_or(roles.size() == 1 ? able[0]->role : Role{1, std::string(usual_part)});
  std::erase_if(able, [&wanted](const TakenStream* stream) { return stream->role != wanted; });
  if (able.empty()) {
    return BadInput(path(), ": no sensor gives ", what, " of ", wanted.ToString(),
                    ". Give --role with one of: ", absl::StrJoin(roles, ", "), ".");
  }
  if (able.size() > 1) {
    return BadInput(path(), ": both ", able[0]->name, " and ", able[1]->name, " give ", what,
                    " of ", wanted.ToString(), ". Record one of them alone.");
  }
  return *able[0];
}

absl::StatusOr<std::vector<Time>> Take::TimesOf(const PointTable& table) const {
  if (!table.points[0].time) {
    if (marks_.size() == table.points.size()) return marks_;
    std::vector<std::string> times;
    for (const Time mark : marks().first(std::min<size_t>(marks_.size(), 50)))
      times.push_back(Cat(std::round(mark.seconds() * 100) / 100));
    return BadInput(table.path, " has ", table.points.size(), " points, but ", path(), " has ",
                    marks_.size(), " presses and bookmarks",
                    times.empty() ? "" : Cat(", at ", absl::StrJoin(times, ", "), " s"),
                    ". Press once for each point, or give each its time in a column t_s.");
  }
  std::vector<Time> times;
  for (const MeasuredPoint& point : table.points) {
    times.push_back(point.time.value_or(Time{}));
    if (times.back() >= Time{} && times.back() <= end_) continue;
    return BadInput(table.path, ":", point.line, ": t_s is ", times.back().seconds(), ", but ",
                    path(), " runs from 0 to ", end_.seconds(), " s. Give a time within it.");
  }
  return times;
}

std::vector<std::optional<Vec3>> Take::RawPositionsAt(StreamId stream,
                                                      std::span<const Time> times) const {
  const TickRate rate = trace_.header().rate;
  std::vector<std::optional<Vec3>> positions;
  for (const Time time : times) {
    std::optional<Vec3>& position = positions.emplace_back();
    Duration nearest = kStalestReading;
    TraceCursor cursor = trace_.Read({.samples = true,
                                      .from_tick = rate.TickAt(time - kStalestReading),
                                      .on_loss = OnLoss::kSkip});
    while (const TraceRecord* record = cursor.Next()) {
      const auto& sample = std::get<Sample>(*record);
      if (sample.arrival - time > nearest) break;
      const auto* pose = std::get_if<PoseSample>(&sample.payload);
      const Duration apart = std::max(sample.arrival - time, time - sample.arrival);
      if (sample.stream != stream || pose == nullptr || apart > nearest) continue;
      if (!(Length(pose->position_m) < 1e10)) continue;
      nearest = apart;
      position = pose->position_m;
    }
  }
  return positions;
}

std::vector<TrackedPose> Take::PosesAt(const TakenStream& stream,
                                       std::span<const Time> times) const {
  const Level level{.rate = trace_.header().rate};
  const Vocabulary vocabulary = VocabularyFor(rig_);
  Tracker tracker(ValueReader(rig_, "rig"), level, vocabulary,
                  [](Vec3 /*point_m*/) { return std::optional(0.0); });
  std::vector<size_t> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [times](size_t a, size_t b) { return times[a] < times[b]; });

  std::vector<TrackedPose> poses(times.size());
  TraceCursor cursor = trace_.Read({.samples = true, .on_loss = OnLoss::kSkip});
  const TraceRecord* next = cursor.Next();
  std::vector<Sample> samples;
  Tick tick = 0;
  for (const size_t i : order) {
    for (; level.rate.StartOf(tick) < times[i] + kHindsight; ++tick) {
      const Time now = level.rate.EndOf(tick);
      samples.clear();
      for (; next != nullptr && std::get<Sample>(*next).arrival < now; next = cursor.Next()) {
        const auto& sample = std::get<Sample>(*next);
        if (IsHeeded(sample, stream, streams_)) samples.push_back(sample);
      }
      tracker.Update(samples, now);
    }
    poses[i] = tracker.PoseAt(stream.role, times[i]);
  }
  return poses;
}

}  // namespace afield
