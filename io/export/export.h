// Writes samples, poses, events and bodies as text that other programs read.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "afield/bodies.h"
#include "afield/event.h"
#include "afield/geodesy.h"
#include "afield/role.h"
#include "afield/sample.h"
#include "afield/time.h"
#include "afield/tracking.h"

namespace afield {

struct ExportOptions {
  std::string format = "jsonl";  // jsonl, csv, tum or gpx.
  std::optional<Role> role{};    // Leaves out the other roles; for events, the other players.
};

// Every exporter appends to `out`, which the caller may write and clear between calls.
class Exporter {
 public:
  Exporter() = default;
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  virtual ~Exporter() = default;

  // Closes the document. Fails if the options asked for something that the trace does not hold.
  virtual absl::Status Finish(std::string& out) = 0;
};

class SampleExporter : public Exporter {
 public:
  // Takes every sample, in order, with its stream's role. Leaves out declarations, the end of the
  // run and fixes that have no position.
  virtual absl::Status Add(const Sample& sample, const Role& role, std::string& out) = 0;
};

class PoseExporter : public Exporter {
 public:
  // `time` is the tick's end. Leaves out a pose that is lost. GPX needs `anchor`, the place of the
  // world's origin, which is null if the world has none.
  virtual absl::Status Add(Tick tick, Time time, const Role& role, const TrackedPose& pose,
                           const Geodetic* anchor, std::string& out) = 0;
};

class EventExporter : public Exporter {
 public:
  // `time` is the tick's end.
  virtual absl::Status Add(Tick tick, Time time, const Event& event, std::string& out) = 0;
};

class BodyExporter : public Exporter {
 public:
  // `time` is the tick's end.
  virtual absl::Status Add(Tick tick, Time time, std::string_view name,
                           std::string_view entity_class, const BodyState& state,
                           std::string& out) = 0;
};

// Each refuses a format that cannot hold what it writes.
absl::StatusOr<std::unique_ptr<SampleExporter>> MakeSampleExporter(const ExportOptions& options);
absl::StatusOr<std::unique_ptr<PoseExporter>> MakePoseExporter(const ExportOptions& options);
absl::StatusOr<std::unique_ptr<EventExporter>> MakeEventExporter(const ExportOptions& options);
absl::StatusOr<std::unique_ptr<BodyExporter>> MakeBodyExporter(const ExportOptions& options);

}  // namespace afield
