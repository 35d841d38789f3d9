#include "io/export/foxglove_export.h"

#include <limits>

#include "afield/simulation.h"
#include "afield/text.h"
#include "io/base/json.h"
#include "io/export/foxglove_schemas.h"

namespace afield {
namespace {

constexpr int64_t kPoseHz = 30;
constexpr int64_t kSceneHz = 15;
constexpr int64_t kLocationHz = 5;
constexpr size_t kFoxgloveChunkBytes = 1 << 20;

// Foxglove's numbers for these.
constexpr int kCovarianceUnknown = 0;
constexpr int kCovarianceApproximated = 1;
constexpr int kLogInfo = 2;
constexpr int kLogWarning = 3;

bool IsDue(const World& world, int64_t hz) {
  return world.tick() % std::max<int64_t>(1, world.level().rate.hz / hz) == 0;
}

std::string LocationMessage(Time time, const Role& role, const Geodetic& place,
                            double horizontal_sigma_m, double vertical_sigma_m) {
  const std::string across = FoxgloveNumber(horizontal_sigma_m * horizontal_sigma_m, 8);
  return Cat(R"({"timestamp":)", FoxgloveTime(time), R"(,"frame_id":)",
             FoxgloveText(role.ToString()), R"(,"latitude":)", FoxgloveNumber(place.lat_deg, 9),
             R"(,"longitude":)", FoxgloveNumber(place.lon_deg, 9), R"(,"altitude":)",
             FoxgloveNumber(place.height_m), R"(,"position_covariance":[)", across, ",0,0,0,",
             across, ",0,0,0,", FoxgloveNumber(vertical_sigma_m * vertical_sigma_m, 8),
             R"(],"position_covariance_type":)",
             horizontal_sigma_m > 0 ? kCovarianceApproximated : kCovarianceUnknown, "}");
}

std::string LogLineOf(const Event& event) {
  std::string text = event.name;
  for (const Participant* participant : {&event.subject, &event.object}) {
    if (!participant->name.empty()) text += Cat(" ", participant->name);
  }
  for (const EventField& field : event.fields) {
    const auto as_json = [](const auto& value) { return ToJson(Value(value)); };
    text += Cat(" ", field.name, "=", std::visit(as_json, field.value));
  }
  return text;
}

}  // namespace

absl::Status FoxgloveExport::OnInputs(Tick /*tick*/, std::span<const Sample> samples) {
  fixes_.clear();
  for (const Sample& sample : samples) {
    const auto* fix = std::get_if<GnssFix>(&sample.payload);
    if (fix != nullptr && fix->kind != FixKind::kNone && std::abs(fix->lat_deg) <= 90 &&
        std::abs(fix->lon_deg) <= 180) {
      fixes_.push_back(sample);
    }
  }
  return absl::OkStatus();
}

absl::Status FoxgloveExport::OnTick(const Simulation& simulation) {
  const World& world = simulation.world();
  if (world.tick() == 0) {
    Send("/level", FoxgloveType::kSceneUpdate, {},
         FoxgloveScene::Of(world.level()).Message("level", {}));
  }
  SendFixes(world);
  if (IsDue(world, kPoseHz)) SendPoses(world);
  if (IsDue(world, kLocationHz)) SendLocations(world);
  // A shot's line may come and go between two regular pictures.
  if (IsDue(world, kSceneHz) || !simulation.events().empty()) SendScene(simulation);
  for (const Event& event : simulation.events()) SendEvent(event, world.now());
  if (out_of_channels_) {
    return BadInput(writer_.path(), ": the run has more roles than an MCAP file has channels for.");
  }
  return writer_.chunk_bytes() < kFoxgloveChunkBytes ? absl::OkStatus() : writer_.EndChunk();
}

void FoxgloveExport::SendFixes(const World& world) {
  for (const Sample& sample : fixes_) {
    const Role* role = world.RoleOf(sample.stream);
    if (role == nullptr) continue;
    const auto& fix = std::get<GnssFix>(sample.payload);
    Send(
        Cat("/", role->ToString(), "/fix"), FoxgloveType::kLocationFix, sample.arrival,
        LocationMessage(sample.arrival, *role, {fix.lat_deg, fix.lon_deg, fix.height_m.value_or(0)},
                        fix.horizontal_sigma_m.value_or(0), fix.vertical_sigma_m.value_or(0)));
  }
}

void FoxgloveExport::SendPoses(const World& world) {
  const Time now = world.now();
  const std::string stamp = Cat(R"({"timestamp":)", FoxgloveTime(now));
  const std::string frame = FoxgloveText(kFoxgloveWorld);
  std::string transforms;
  for (const Role& role : world.roles()) {
    const TrackedPose tracked = world.PoseAt(role, now);
    if (!tracked.tracked()) continue;
    const Pose& pose = tracked.world_from_body;
    AppendListItem(
        Cat(stamp, R"(,"parent_frame_id":)", frame, R"(,"child_frame_id":)",
            FoxgloveText(role.ToString()), R"(,"translation":)", FoxgloveVector(pose.position_m),
            R"(,"rotation":)", FoxgloveRotation(pose.orientation), "}"),
        transforms);
    Send(Cat("/", role.ToString(), "/pose"), FoxgloveType::kPoseInFrame, now,
         Cat(stamp, R"(,"frame_id":)", frame, R"(,"pose":)", FoxglovePose(pose), "}"));
  }
  if (transforms.empty()) return;
  Send("/tf", FoxgloveType::kFrameTransforms, now, Cat(R"({"transforms":[)", transforms, "]}"));
}

void FoxgloveExport::SendLocations(const World& world) {
  for (const Player& player : world.players()) {
    const Role head{player.number, "head"};
    const TrackedPose tracked = world.PoseAt(head, world.now());
    if (!tracked.tracked() || !tracked.has_position) continue;
    if (const std::optional<Geodetic> place =
            world.ToGeodetic(tracked.world_from_body.position_m)) {
      Send(Cat("/", head.ToString(), "/location"), FoxgloveType::kLocationFix, world.now(),
           LocationMessage(world.now(), head, *place, tracked.position_sigma_m, 0));
    }
  }
}

void FoxgloveExport::SendScene(const Simulation& simulation) {
  simulation.Present({.player = 0}, scene_);
  FoxgloveScene picture = FoxgloveScene::Of(simulation.world(), scene_);
  if (picture == sent_scene_) return;
  const Time now = simulation.world().now();
  Send("/scene", FoxgloveType::kSceneUpdate, now, picture.Message("scene", now));
  sent_scene_ = std::move(picture);
}

void FoxgloveExport::SendEvent(const Event& event, Time time) {
  Send("/events", FoxgloveType::kLog, time,
       Cat(R"({"timestamp":)", FoxgloveTime(time), R"(,"level":)",
           event.name == "tracking_lost" ? kLogWarning : kLogInfo, R"(,"message":)",
           FoxgloveText(LogLineOf(event)), R"(,"name":)", FoxgloveText(event.name),
           R"(,"file":"","line":0})"));
}

void FoxgloveExport::Send(const std::string& topic, FoxgloveType type, Time time,
                          const std::string& json) {
  Topic& state = topics_[topic];
  if (state.channel_id == 0) {
    out_of_channels_ = topics_.size() > std::numeric_limits<uint16_t>::max();
    if (out_of_channels_) return;
    uint16_t& schema_id = schema_ids_[type];
    if (schema_id == 0) schema_id = writer_.AddSchema(FoxgloveSchema(type));
    state.channel_id =
        writer_.AddChannel({.schema_id = schema_id, .topic = topic, .message_encoding = "json"});
  }
  const auto time_ns = static_cast<uint64_t>(time.ns);
  writer_.AddMessage({state.channel_id, state.sequence++, time_ns, time_ns, json});
}

}  // namespace afield
