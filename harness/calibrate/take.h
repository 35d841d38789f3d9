// The input of `afield calibrate`: a short recording, as poses that the calibrations can fit.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "afield/tracking.h"
#include "core/tracking/rig.h"
#include "harness/calibrate/point_table.h"
#include "io/trace/trace_reader.h"

namespace afield {

// A stream of a take, and what it was found to hold.
struct TakenStream {
  StreamId id = 0;
  std::string name{};
  Role role{};  // After the rig.
  bool has_positions = false;
  bool has_orientations = false;
  bool has_fixes = false;
  bool is_magnetic = false;    // Its north is the magnetic one.
  bool knows_heading = false;  // As all do but an IMU with no magnetometer.
};

// A trace that was recorded for calibration, of any game. Its poses are in the player's room: no
// level, play space, re-centring or marker has moved them.
class Take {
 public:
  enum class Half : uint8_t { kPosition, kOrientation };

  // `rig` is as SensorsOnly gives it, and has no mistake.
  Take(TraceReader trace, Value rig);

  const std::string& path() const { return trace_.path(); }
  Time end() const { return end_; }
  std::span<const TakenStream> streams() const { return streams_; }
  // The presses of buttons and the bookmarks. Two within a moment count once.
  std::span<const Time> marks() const { return marks_; }

  // The one that gives this half of the pose of `role`. With no role, that of the only one which
  // has such a stream, or else of player 1's `usual_part`.
  absl::StatusOr<TakenStream> StreamFor(Half half, const std::optional<Role>& role,
                                        std::string_view usual_part) const;
  // When each point was touched or aimed at: its own time, or else the marks in order.
  absl::StatusOr<std::vector<Time>> TimesOf(const PointTable& table) const;

  // As the device gave them, nearest to each time. Missing where it was silent.
  std::vector<std::optional<Vec3>> RawPositionsAt(StreamId stream,
                                                  std::span<const Time> times) const;
  // With orientations from `stream` alone.
  std::vector<TrackedPose> PosesAt(const TakenStream& stream, std::span<const Time> times) const;

 private:
  void Note(const Sample& sample);

  TraceReader trace_;
  Value rig_;
  Time end_;
  std::vector<TakenStream> streams_;
  std::vector<Time> marks_;
};

// What a rig says of its sensors, without its play space, its markers and its bindings.
Value SensorsOnly(const Value& rig);
// Has every role that the rig names.
Vocabulary VocabularyFor(const Value& rig);
// Reads that for no game in particular.
absl::StatusOr<Rig> ReadSensors(const Value& sensors, const std::string& origin);

}  // namespace afield
