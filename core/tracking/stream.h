#pragma once

#include <optional>
#include <string>

#include "core/tracking/acquisition.h"
#include "core/tracking/controls.h"
#include "core/tracking/freeze_watch.h"
#include "core/tracking/inertial/orientation_filter.h"
#include "core/tracking/rig.h"
#include "core/tracking/role_track.h"
#include "core/tracking/site.h"
#include "core/tracking/stream_clock.h"

namespace afield {

// One declared stream. It refuses samples that are nonsense or frozen, and puts the rest through
// the rig.
class Stream {
 public:
  Stream() = default;
  explicit Stream(const StreamDeclaration& declaration);

  // To be called before anything else, after a restore, and whenever either rig changes.
  void Configure(const Rig& run_rig, const Vocabulary& vocabulary);
  // For a joiner's stream. A patch that spoils the rig is ignored.
  void PatchOwnRig(const Value& patch, const Vocabulary& vocabulary);

  Receipt Stamp(const Sample& sample, Time now);
  // Returns the upward speed of a jump that the pose shows to have begun.
  std::optional<double> Feed(const Receipt& from, const PoseSample& sample, RoleTrack& track);
  void Feed(const Receipt& from, const OrientationSample& sample, RoleTrack& track);
  void Feed(const Receipt& from, const ImuSample& sample, RoleTrack& track);
  void Feed(const Receipt& from, const GnssFix& fix, Site& site, RoleTrack& track);
  // Missing if the sighting is nonsense.
  std::optional<Pose> BodyFromMarker(const MarkerSighting& sighting) const;
  double SigmaOf(const MarkerSighting& sighting) const;
  GeometryChunk InWorld(const ScanPatch& patch, const Placement& placement) const;

  const Role& role() const { return role_; }
  const StreamRig& settings() const { return settings_; }
  // A joiner's, or null.
  const Rig* own_rig() const { return own_rig_ ? &*own_rig_ : nullptr; }
  Controls& controls() { return controls_; }
  const Controls& controls() const { return controls_; }

  void Visit(StateVisitor& state);

 private:
  // From the sensor's orientation in its tracker's frame, in the engine's axes.
  Quat BodyOrientation(const Quat& tracker_from_sensor) const;

  StreamDeclaration declaration_;
  StreamClock clock_;
  Controls controls_;
  std::optional<OrientationFilter> imu_;
  Time newest_imu_;
  Acquisition acquisition_;
  FreezeWatch position_watch_;
  FreezeWatch orientation_watch_;
  FreezeWatch force_watch_;

  // Derived by Configure.
  std::optional<Rig> own_rig_;
  Role role_;
  StreamRig settings_;
  DeviceFrame frame_;
  Quat true_from_magnetic_;
};

}  // namespace afield
