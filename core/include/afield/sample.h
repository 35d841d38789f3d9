// Samples are the only thing that reaches the core. Values are SI, in the device's own frame; the
// rig is applied inside the core. A sample may hold anything, NaN included.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "afield/math.h"
#include "afield/role.h"
#include "afield/time.h"
#include "afield/value.h"

namespace afield {

enum class DeviceClock : uint8_t {
  kFree,          // Any epoch and a little drift; the core estimates both.
  kSynchronised,  // Device times are already times of the run.
};

// The first sample of every stream.
struct StreamDeclaration {
  std::string name;  // The rig's key for this stream: a file's name, a URI, a bot.
  Role role{};       // The rig may override it.
  DeviceClock clock = DeviceClock::kSynchronised;
  // Poses are already in the world frame, so neither rig nor play space applies. Bots use this.
  bool in_world_frame = false;
  Value rig{};  // A joiner's own rig, used instead of the run's. Otherwise null.

  bool operator==(const StreamDeclaration&) const = default;
};

enum class FixKind : uint8_t {
  kNone,  // The receiver is alive but has no position; ignore the coordinates.
  kAutonomous,
  kDifferential,
  kRtkFloat,
  kRtkFixed,
  kDeadReckoning,
  kSimulated,  // The receiver says that it makes its positions up.
};

struct GnssFix {
  FixKind kind = FixKind::kAutonomous;
  double lat_deg = 0;
  double lon_deg = 0;
  std::optional<double> height_m{};            // Above the WGS 84 ellipsoid.
  std::optional<double> horizontal_sigma_m{};  // One sigma, per axis.
  std::optional<double> vertical_sigma_m{};
  std::optional<double> hdop{};
  std::optional<int> satellites{};
  std::optional<double> speed_mps{};
  std::optional<double> course_rad{};  // Clockwise from true north.
  std::optional<int64_t> utc_ns{};     // Since 1970, without leap seconds; only with a known date.

  bool operator==(const GnssFix&) const = default;
};

struct PoseSample {
  Vec3 position_m{};
  std::optional<Quat> orientation{};  // Missing if the tracker gives only a position.
  std::optional<double> position_sigma_m{};

  bool operator==(const PoseSample&) const = default;
};

struct OrientationSample {
  Quat orientation{};
  bool true_north = false;  // The rig's declination is not to be added.

  bool operator==(const OrientationSample&) const = default;
};

// Any of the three may be missing, since some loggers sample each at its own rate.
struct ImuSample {
  std::optional<Vec3> gyro_radps{};
  std::optional<Vec3> accel_mps2{};  // Specific force: about +9.8 upward at rest.
  std::optional<Vec3> mag_ut{};

  bool operator==(const ImuSample&) const = default;
};

// One press or release. Every edge is kept, however short the press.
struct ButtonEdge {
  uint32_t button = 0;
  bool pressed = false;
  std::optional<Time> seen{};  // The time of the world that the player was looking at.

  bool operator==(const ButtonEdge&) const = default;
};

struct AxesSample {
  std::vector<double> values;  // Each from -1 to 1.

  bool operator==(const AxesSample&) const = default;
};

// A fiducial marker, seen by a camera that the stream's role carries.
struct MarkerSighting {
  std::string marker;
  Pose camera_from_marker{};
  std::optional<double> position_sigma_m{};

  bool operator==(const MarkerSighting&) const = default;
};

// On a stream of the role "scan", it becomes a real chunk of the level's geometry, and replaces
// that player's earlier patch of the same name. With no triangles, it removes it.
struct ScanPatch {
  std::string patch;
  std::vector<Vec3> vertices_m{};
  std::vector<uint32_t> triangles{};  // Three vertex indices each.

  bool operator==(const ScanPatch&) const = default;
};

// From an operator or a player: recalibration, a bookmark, a spoken phrase.
struct Command {
  std::string name;
  Value arguments{};

  bool operator==(const Command&) const = default;
};

struct LinkStatus {
  bool connected = false;
  std::string detail{};

  bool operator==(const LinkStatus&) const = default;
};

// Bytes that only the game understands.
struct GameData {
  std::vector<uint8_t> bytes;

  bool operator==(const GameData&) const = default;
};

// The last sample of a run, which ends with the tick that holds it. It belongs to no stream.
struct EndOfRun {
  bool operator==(const EndOfRun&) const = default;
};

using Payload =
    std::variant<StreamDeclaration, GnssFix, PoseSample, OrientationSample, ImuSample, ButtonEdge,
                 AxesSample, MarkerSighting, ScanPatch, Command, LinkStatus, GameData, EndOfRun>;

// Within a run, streams are numbered from zero in the order of their declarations.
using StreamId = uint32_t;

struct Sample {
  StreamId stream = 0;
  Time arrival{};
  // When it was measured, on the stream's clock. If missing, the arrival stands in for it.
  std::optional<Time> device_time{};
  Payload payload{};
  uint64_t sequence = 0;  // Its place in the run, from zero. The Sequencer sets it.

  // False for declarations and the end of the run, which "samples" never counts or exports.
  bool is_data() const {
    return !std::holds_alternative<StreamDeclaration>(payload) &&
           !std::holds_alternative<EndOfRun>(payload);
  }
  bool operator==(const Sample&) const = default;
};

}  // namespace afield
