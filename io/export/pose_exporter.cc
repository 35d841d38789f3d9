#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/export/export.h"
#include "io/export/export_document.h"
#include "io/export/export_text.h"

namespace afield {
namespace {

constexpr std::string_view kPoseColumns = "tick,t_s,role,x_m,y_m,z_m,qx,qy,qz,qw,quality";

class PoseWriter final : public PoseExporter {
 public:
  explicit PoseWriter(ExportDocument document) : document_(std::move(document)) {}

  absl::Status Add(Tick tick, Time time, const Role& role, const TrackedPose& tracked,
                   const Geodetic* anchor, std::string& out) override {
    const ExportFormat format = document_.format();
    if (!tracked.tracked() || (format == ExportFormat::kGpx && anchor == nullptr)) {
      return absl::OkStatus();
    }
    if (!document_.BeginRow(role, out)) return absl::OkStatus();
    const Pose& pose = tracked.world_from_body;
    if (format == ExportFormat::kJsonl) {
      JsonLine(out)
          .Integer("tick", tick)
          .Seconds("t_s", time.ns)
          .Text("role", role.ToString())
          .Vector("position_m", pose.position_m)
          .Rotation("quat_xyzw", pose.orientation)
          .Text("quality", NameOf(tracked.quality))
          .Close();
      out += '\n';
    } else if (format == ExportFormat::kCsv) {
      CsvLine(out)
          .Integer(tick)
          .Seconds(time.ns)
          .Text(role.ToString())
          .Vector(pose.position_m)
          .Rotation(pose.orientation)
          .Text(NameOf(tracked.quality))
          .End();
    } else if (format == ExportFormat::kTum) {
      AppendTumLine(time, pose, out);
    } else {
      if (!frame_ || frame_->origin() != *anchor) frame_.emplace(*anchor);
      const Geodetic place = frame_->ToGeodetic(pose.position_m);
      AppendGpxPoint({place.lat_deg, place.lon_deg, place.height_m, time}, out);
    }
    return absl::OkStatus();
  }

  absl::Status Finish(std::string& out) override {
    if (document_.format() == ExportFormat::kGpx) {
      return document_.Finish(
          "poses with a place on Earth",
          "GPX needs GNSS fixes or a level with an anchor, so choose another --format.", out);
    }
    return document_.Finish("tracked poses", "`afield info` lists its streams.", out);
  }

 private:
  ExportDocument document_;
  std::optional<LocalFrame> frame_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<PoseExporter>> MakePoseExporter(const ExportOptions& options) {
  AFIELD_ASSIGN_OR_RETURN(ExportDocument document, ExportDocument::Make(options, kPoseColumns));
  return std::make_unique<PoseWriter>(std::move(document));
}

}  // namespace afield
