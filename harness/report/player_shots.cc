#include "harness/report/player_shots.h"

#include <algorithm>

#include "core/base/number_text.h"

namespace afield {
namespace {

constexpr double kDefaultRangeM = 1000;
constexpr int kMostPellets = 256;
// A game need not end every shot. Beyond this many, the oldest are forgotten.
constexpr size_t kMostInFlight = 1024;

ShotLaunch LaunchOf(Time time, int player, const Event& fired) {
  const auto size = [&fired](std::string_view field, double fallback = 0) {
    return std::max(0.0, NumberField(fired, field).value_or(fallback));
  };
  const std::optional<Vec3> from_m = VectorField(fired, "from_m");
  const Vec3 direction = from_m ? VectorField(fired, "direction").value_or(Vec3{}) : Vec3{};
  return {.time = time,
          .role = {player, Role::Parse(TextField(fired, "role")).value_or(Role{1, "gun"}).part},
          .weapon = TextField(fired, "weapon"),
          .from_m = from_m.value_or(Vec3{}),
          .direction = Normalized(direction),
          .range_m = size("range_m", kDefaultRangeM),
          .radius_m = size("radius_m"),
          .rewind = Seconds(size("rewind_s")),
          .pellets = static_cast<int>(std::clamp<double>(size("pellets"), 1, kMostPellets)),
          .spread_across = size("spread_across"),
          .spread_up = size("spread_up"),
          .velocity_mps = VectorField(fired, "velocity_mps"),
          .gravity_mps2 = size("gravity_mps2"),
          .blast_m = size("blast_m")};
}

}  // namespace

std::optional<int> PlayerNumberOf(const Participant& participant) {
  constexpr std::string_view kPrefix = "player";
  const std::string& name = participant.name;
  if (!name.starts_with(kPrefix)) return std::nullopt;
  const int number = ParseAs<int>(name.substr(kPrefix.size())).value_or(0);
  return number >= 1 && number <= kMaxPlayers ? std::optional(number) : std::nullopt;
}

std::optional<double> NumberField(const Event& event, std::string_view field) {
  if (const auto* whole = event.Get<int64_t>(field)) return static_cast<double>(*whole);
  const auto* real = event.Get<double>(field);
  return real != nullptr && std::isfinite(*real) ? std::optional(*real) : std::nullopt;
}

std::optional<Vec3> VectorField(const Event& event, std::string_view field) {
  const auto* vector = event.Get<Vec3>(field);
  return vector != nullptr && IsFinite(*vector) ? std::optional(*vector) : std::nullopt;
}

std::string TextField(const Event& event, std::string_view field) {
  const auto* text = event.Get<std::string>(field);
  return text != nullptr ? *text : "";
}

std::optional<PlayerShot> ShotPairer::Take(Time time, const Event& event) {
  const bool fired = event.name == "fired";
  if (!fired && event.name != "shot_hit" && event.name != "shot_missed") return std::nullopt;
  const std::optional<int> player = PlayerNumberOf(event.subject);
  if (!player) return std::nullopt;
  const std::pair key(*player, SaturatingCast(NumberField(event, "shot").value_or(0)));
  if (fired) {
    if (in_flight_.size() >= kMostInFlight) {
      in_flight_.erase(std::min_element(
          in_flight_.begin(), in_flight_.end(),
          [](const auto& a, const auto& b) { return a.second.time < b.second.time; }));
    }
    in_flight_[key] = LaunchOf(time, *player, event);
    return std::nullopt;
  }
  const auto launch = in_flight_.find(key);
  PlayerShot shot{
      .launch = launch != in_flight_.end() ? launch->second : LaunchOf(time, *player, event),
      .ended = time,
      .landed = event.name == "shot_hit",
      .shooter = event.subject,
      .target = event.object,
      .point_m = VectorField(event, "point_m"),
      .distance_m = NumberField(event, "distance_m")};
  if (launch != in_flight_.end()) in_flight_.erase(launch);
  if (shot.target.name.empty()) {
    shot.distance_m.reset();
  } else if (!shot.distance_m && shot.landed && shot.point_m && shot.launch.placed()) {
    shot.distance_m = Distance(*shot.point_m, shot.launch.from_m);
  }
  return shot;
}

}  // namespace afield
