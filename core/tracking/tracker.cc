#include "core/tracking/tracker.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/text.h"
#include "core/tracking/stored_value.h"
#include "core/tracking/stream.h"

namespace afield {
namespace {

// Beyond this many roles, a camera's sightings add no more of their own.
constexpr size_t kMostRolesForMarkers = 256;

struct TrackedRole {
  RoleTrack track;
  TrackedPose present;
  std::optional<bool> was_tracked;  // Missing until it first is.

  void Visit(StateVisitor& state) {
    state.Field("track", track);
    state.Field("was_tracked", was_tracked);
  }
};

bool IsSameSpace(const PlaySpace& a, const PlaySpace& b) {
  return a.world_from_space == b.world_from_space && a.scale == b.scale;
}

}  // namespace

std::string_view NameOf(PoseQuality quality) {
  switch (quality) {
    case PoseQuality::kLost:
      break;
    case PoseQuality::kPredicted:
      return "predicted";
    case PoseQuality::kInterpolated:
      return "interpolated";
    case PoseQuality::kMeasured:
      return "measured";
  }
  return "lost";
}

struct Tracker::Parts {
  struct Player {
    PlayerSpace space;
    PlaySpace from_rig;  // What the rig last asked for. Only a change there overrules the game.
    const Rig* rig = nullptr;

    void Visit(StateVisitor& state) {
      state.Field("space", space);
      state.Field("from_rig", from_rig);
    }
  };

  Parts(const ValueReader& rig_reader, const Level& the_level, const Vocabulary& the_vocabulary,
        FloorQuery floor_query)
      : level(the_level),
        vocabulary(the_vocabulary),
        floor_below(std::move(floor_query)),
        tick{level.rate.EndOf(0).ns + 1},
        rig_document(rig_reader.Peek()),
        rig(ReadRig(rig_reader, vocabulary)),
        site(level.anchor) {
    PlayerAt(1);
  }

  PlaySpace StartingSpace(const Rig& of) const;
  Player& PlayerAt(int number);
  const TrackedRole* Find(const Role& role) const;
  RoleTrack& TrackOf(const Role& role);
  void Configure();
  void Take(const Sample& sample);
  void TakeMeasurement(const Sample& sample, Stream& stream);
  void TakeSighting(const Receipt& from, const MarkerSighting& sighting, const Stream& stream);
  void TakeCommand(const Command& command, const Stream& stream);
  void Recentre(int number, const Value& arguments);
  void Advance();
  void FindPresentPoses();
  TrackedPose Evaluate(const RoleTrack& track, Time when) const;
  TrackedPose PoseAt(const Role& role, Time when) const;

  const Level& level;
  const Vocabulary& vocabulary;
  const FloorQuery floor_below;
  const Duration tick;  // The longest that one is.

  Time since;  // The start of the tick that ends now.
  Time now;
  Value rig_document;
  Rig rig;
  Site site;
  std::map<StreamId, Stream> streams;
  std::map<int, Player> players;
  std::vector<TrackedRole> tracks;
  std::vector<Role> roles;  // Of the tracks.

  std::vector<TrackingChange> changes;
  std::vector<Action> actions;
  std::vector<Jump> jumps;
};

PlaySpace Tracker::Parts::StartingSpace(const Rig& of) const {
  PlaySpace space = of.play_space;
  space.world_from_space.position_m += level.anchor.start_m;
  return space;
}

Tracker::Parts::Player& Tracker::Parts::PlayerAt(int number) {
  const auto [entry, added] = players.try_emplace(number);
  Player& player = entry->second;
  if (added) {
    player.rig = &rig;
    player.from_rig = StartingSpace(rig);
    player.space = PlayerSpace(player.from_rig);
  }
  return player;
}

const TrackedRole* Tracker::Parts::Find(const Role& role) const {
  const auto found = std::find(roles.begin(), roles.end(), role);
  return found == roles.end() ? nullptr : &tracks[static_cast<size_t>(found - roles.begin())];
}

RoleTrack& Tracker::Parts::TrackOf(const Role& role) {
  const auto index =
      static_cast<size_t>(std::find(roles.begin(), roles.end(), role) - roles.begin());
  if (index == roles.size()) {
    roles.push_back(role);
    tracks.push_back({RoleTrack(role), {}, {}});
    PlayerAt(role.player);
  }
  return tracks[index].track;
}

// A joiner's eye height and play space are those of the rig that they declared last.
void Tracker::Parts::Configure() {
  for (auto& [number, player] : players) player.rig = &rig;
  for (auto& [id, stream] : streams) {
    TrackOf(stream.role());
    if (stream.own_rig() != nullptr) PlayerAt(stream.role().player).rig = stream.own_rig();
  }
  for (auto& [number, player] : players) {
    const PlaySpace wanted = StartingSpace(*player.rig);
    if (!IsSameSpace(wanted, player.from_rig)) player.space.Set(wanted);
    player.from_rig = wanted;
  }
}

void Tracker::Parts::Take(const Sample& sample) {
  if (const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
    (streams[sample.stream] = Stream(*declaration)).Configure(rig, vocabulary);
    return Configure();
  }
  const auto found = streams.find(sample.stream);
  if (found == streams.end()) return;
  Stream& stream = found->second;
  if (const auto* command = std::get_if<Command>(&sample.payload)) {
    TakeCommand(*command, stream);
  } else if (const auto* link = std::get_if<LinkStatus>(&sample.payload)) {
    if (link->connected) return;
    for (std::string& name : stream.controls().LetGo()) {
      actions.push_back({stream.role(), std::move(name), false, std::min(sample.arrival, now)});
    }
  } else if (sample.is_data()) {
    TakeMeasurement(sample, stream);
  }
}

void Tracker::Parts::TakeMeasurement(const Sample& sample, Stream& stream) {
  const Receipt from = stream.Stamp(sample, now);
  const Role& role = stream.role();
  if (const auto* pose = std::get_if<PoseSample>(&sample.payload)) {
    if (const auto speed_mps = stream.Feed(from, *pose, TrackOf(role))) {
      jumps.push_back({role.player, *speed_mps});
    }
  } else if (const auto* orientation = std::get_if<OrientationSample>(&sample.payload)) {
    stream.Feed(from, *orientation, TrackOf(role));
  } else if (const auto* imu = std::get_if<ImuSample>(&sample.payload)) {
    stream.Feed(from, *imu, TrackOf(role));
  } else if (const auto* fix = std::get_if<GnssFix>(&sample.payload)) {
    stream.Feed(from, *fix, site, TrackOf(role));
  } else if (const auto* sighting = std::get_if<MarkerSighting>(&sample.payload)) {
    TakeSighting(from, *sighting, stream);
  } else if (const auto* axes = std::get_if<AxesSample>(&sample.payload)) {
    stream.controls().Take(*axes, from.measured, stream.settings(), vocabulary);
  } else if (const auto* edge = std::get_if<ButtonEdge>(&sample.payload)) {
    if (auto name =
            stream.controls().Take(*edge, sample.device_time, stream.settings(), vocabulary)) {
      const Time time = std::max({from.measured, now - World::kHistory, Time{}});
      actions.push_back({role, *std::move(name), edge->pressed, time, edge->seen});
    }
  }
}

// A surveyed marker shows where the camera is, and the camera shows where any other marker is.
void Tracker::Parts::TakeSighting(const Receipt& from, const MarkerSighting& sighting,
                                  const Stream& stream) {
  const std::optional<Pose> body_from_marker = stream.BodyFromMarker(sighting);
  if (!body_from_marker) return;
  const Role& role = stream.role();
  const double sigma_m = stream.SigmaOf(sighting);
  const auto& surveyed = (stream.own_rig() != nullptr ? *stream.own_rig() : rig).markers;
  if (const auto known = surveyed.find(sighting.marker); known != surveyed.end()) {
    if (from.in_world_frame) return;
    if (const std::optional<Pose> real_from_marker = site.RealFromMarker(known->second)) {
      TrackOf(role).AddSighting(from, *real_from_marker, *body_from_marker, sigma_m,
                                PlayerAt(role.player).space);
    }
    return;
  }
  const auto marker = Role::Parse(Cat("player", role.player, "/marker/", sighting.marker));
  if (!marker.ok() || *marker == role) return;
  if (Find(*marker) == nullptr && roles.size() >= kMostRolesForMarkers) return;
  const Pose camera = Evaluate(TrackOf(role), from.measured).world_from_body;
  const double scale = PlayerAt(role.player).space.space().scale;
  const Pose seen =
      camera * Pose{body_from_marker->position_m * scale, body_from_marker->orientation};
  if (!(Length(seen.position_m) < 1e8)) return;
  Receipt in_world = from;
  in_world.in_world_frame = true;
  RoleTrack& track = TrackOf(*marker);
  track.AddOrientation(in_world, {Normalized(seen.orientation), OrientationSource::kMarker});
  track.AddPosition(in_world, seen.position_m, sigma_m * scale);
}

// A joiner's commands reach only their own rig.
void Tracker::Parts::TakeCommand(const Command& command, const Stream& stream) {
  const int number = stream.role().player;
  if (command.name == "recentre") return Recentre(number, command.arguments);
  if (command.name != "recalibrate") return;
  if (stream.own_rig() != nullptr) {
    for (auto& [id, other] : streams) {
      if (other.own_rig() != nullptr && other.role().player == number) {
        other.PatchOwnRig(command.arguments, vocabulary);
      }
    }
  } else if (std::optional<Rig> patched = PatchRig(rig_document, command.arguments, vocabulary)) {
    rig = *std::move(patched);
  }
  for (auto& [id, each] : streams) each.Configure(rig, vocabulary);
  Configure();
}

void Tracker::Parts::Recentre(int number, const Value& arguments) {
  const ValueReader reader(arguments, "recentre");
  const double usual_deg = Degrees(level.anchor.start_yaw_rad.value_or(0));
  const double wanted_rad = Radians(reader["yaw_deg"].NumberOr(usual_deg, {-720, 720}));
  const TrackedRole* head = Find({number, "head"});
  if (!reader.Finish().ok() || head == nullptr || !head->track.is_measured()) return;

  // Commands take effect one at a time, so that a repeated one changes nothing more.
  PlayerSpace& space = PlayerAt(number).space;
  space.Place(since, site.start_from_real());
  const TrackedPose pose = Evaluate(head->track, now);
  const Quat space_from_world = Inverse(space.space().world_from_space.orientation);
  const double turn_rad =
      pose.has_orientation ? wanted_rad - Yaw(space_from_world * pose.world_from_body.orientation)
                           : 0;
  if (!head->track.Located(now)) return space.Recentre(pose.world_from_body.position_m, turn_rad);
  // Someone who is located on Earth stays where they are. Only their compasses can be wrong.
  for (TrackedRole& each : tracks) {
    if (each.track.role().player == number) each.track.TurnCompasses(turn_rad);
  }
}

void Tracker::Parts::Advance() {
  for (auto& [number, player] : players) {
    player.space.Ease(now, tick.seconds());
    player.space.Place(since, site.start_from_real());
  }
  for (TrackedRole& each : tracks) {
    RoleTrack& track = each.track;
    const Player& player = PlayerAt(track.role().player);
    track.Advance({now, tick, *player.rig, player.space.At(now)}, floor_below);
    if (!site.awaits_heading() || !track.is_head()) continue;
    if (const std::optional<double> heading_rad = track.KnownHeading(now)) {
      site.TurnTo(*heading_rad, track.Located(now));
      for (auto& [number, other] : players) other.space.Place(since, site.start_from_real());
    }
  }
  FindPresentPoses();
  for (TrackedRole& each : tracks) {
    const bool tracked = each.present.tracked();
    if (!each.track.is_measured() || each.was_tracked.value_or(false) == tracked) continue;
    if (each.was_tracked) changes.push_back({each.track.role(), tracked});
    each.was_tracked = tracked;
  }
}

void Tracker::Parts::FindPresentPoses() {
  for (TrackedRole& each : tracks) each.present = Evaluate(each.track, now);
}

TrackedPose Tracker::Parts::Evaluate(const RoleTrack& track, Time when) const {
  const int number = track.role().player;
  TrackedPose head;
  if (track.NeedsHead()) {
    const Role head_role{number, "head"};
    const TrackedRole* found = Find(head_role);
    head = found != nullptr ? Evaluate(found->track, when) : Evaluate(RoleTrack(head_role), when);
  }
  const auto player = players.find(number);
  if (player == players.end()) {
    return track.PoseAt(when, {now, tick, rig, {{}, StartingSpace(rig), {}}}, head);
  }
  return track.PoseAt(when, {now, tick, *player->second.rig, player->second.space.At(when)}, head);
}

TrackedPose Tracker::Parts::PoseAt(const Role& role, Time when) const {
  const TrackedRole* found = Find(role);
  if (found != nullptr && when == now) return found->present;
  when = std::max(when, now - World::kHistory);
  return found != nullptr ? Evaluate(found->track, when) : Evaluate(RoleTrack(role), when);
}

Tracker::Tracker(const ValueReader& rig, const Level& level, const Vocabulary& vocabulary,
                 FloorQuery floor_below)
    : parts_(std::make_unique<Parts>(rig, level, vocabulary, std::move(floor_below))) {}

Tracker::~Tracker() = default;

void Tracker::Update(std::span<const Sample> samples, Time now) {
  Parts& parts = *parts_;
  parts.since = std::exchange(parts.now, now);
  parts.changes.clear();
  parts.actions.clear();
  parts.jumps.clear();
  for (const Sample& sample : samples) parts.Take(sample);
  parts.Advance();
}

std::span<const TrackingChange> Tracker::changes() const { return parts_->changes; }
std::span<const Action> Tracker::actions() const { return parts_->actions; }
std::span<const Jump> Tracker::jumps() const { return parts_->jumps; }
std::span<const Role> Tracker::roles() const { return parts_->roles; }

const Role* Tracker::RoleOf(StreamId stream) const {
  const auto found = parts_->streams.find(stream);
  return found == parts_->streams.end() ? nullptr : &found->second.role();
}

TrackedPose Tracker::PoseAt(const Role& role, Time when) const {
  return parts_->PoseAt(role, when);
}

bool Tracker::IsHeld(const Role& role, std::string_view action) const {
  return std::any_of(parts_->streams.begin(), parts_->streams.end(), [&](const auto& entry) {
    return entry.second.controls().IsHeld(action) && entry.second.role() == role;
  });
}

double Tracker::Axis(const Role& role, std::string_view axis) const {
  const std::vector<std::string>& names = parts_->vocabulary.axes;
  const auto index =
      static_cast<size_t>(std::find(names.begin(), names.end(), axis) - names.begin());
  double sum = 0;
  for (const auto& [id, stream] : parts_->streams) {
    const double value = stream.controls().Axis(index);
    if (value != 0 && stream.role() == role) sum += value;
  }
  return std::clamp(sum, -1.0, 1.0);
}

PlaySpace Tracker::PlaySpaceOf(int player) const {
  const auto found = parts_->players.find(player);
  return found == parts_->players.end() ? parts_->StartingSpace(parts_->rig)
                                        : found->second.space.space();
}

void Tracker::SetPlaySpace(int player, const PlaySpace& space) {
  if (player >= 1 && player <= kMaxPlayers) parts_->PlayerAt(player).space.Set(space);
}

std::optional<Geodetic> Tracker::ToGeodetic(Vec3 position_m) const {
  return parts_->site.ToGeodetic(position_m);
}

void Tracker::Visit(StateVisitor& state) {
  Parts& parts = *parts_;
  if (state.written_only()) {
    for (TrackedRole& each : parts.tracks) {
      state.Field("pose", each.present.world_from_body);
      state.Field("quality", each.present.quality);
    }
    return;
  }
  state.Field("now", parts.now);
  VisitValue(state, "rig", parts.rig_document);
  state.Field("site", parts.site);
  state.Field("streams", parts.streams);
  state.Field("players", parts.players);
  state.Field("tracks", parts.tracks);
  if (!state.restoring()) return;
  parts.rig = ReadRigIfSound(parts.rig_document, parts.vocabulary).value_or(Rig{});
  parts.roles.clear();
  for (const TrackedRole& each : parts.tracks) parts.roles.push_back(each.track.role());
  for (auto& [id, stream] : parts.streams) stream.Configure(parts.rig, parts.vocabulary);
  parts.Configure();
  parts.FindPresentPoses();
  parts.changes.clear();
  parts.actions.clear();
  parts.jumps.clear();
}

}  // namespace afield
