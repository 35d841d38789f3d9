#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/export/export.h"
#include "io/export/export_document.h"
#include "io/export/export_text.h"

namespace afield {
namespace {

constexpr std::string_view kBodyColumns =
    "tick,t_s,name,class,x_m,y_m,z_m,qx,qy,qz,qw,vx_mps,vy_mps,vz_mps,awake";

class BodyWriter final : public BodyExporter {
 public:
  explicit BodyWriter(ExportDocument document) : document_(std::move(document)) {}

  absl::Status Add(Tick tick, Time time, std::string_view name, std::string_view entity_class,
                   const BodyState& state, std::string& out) override {
    document_.BeginRow(out);
    const Pose& pose = state.world_from_body;
    if (document_.format() == ExportFormat::kJsonl) {
      JsonLine(out)
          .Integer("tick", tick)
          .Seconds("t_s", time.ns)
          .Text("name", name)
          .Text("class", entity_class)
          .Vector("position_m", pose.position_m)
          .Rotation("quat_xyzw", pose.orientation)
          .Vector("velocity_mps", state.velocity_mps)
          .Flag("awake", state.awake)
          .Close();
      out += '\n';
    } else {
      CsvLine(out)
          .Integer(tick)
          .Seconds(time.ns)
          .Text(name)
          .Text(entity_class)
          .Vector(pose.position_m)
          .Rotation(pose.orientation)
          .Vector(state.velocity_mps)
          .Integer(state.awake ? 1 : 0)
          .End();
    }
    return absl::OkStatus();
  }

  absl::Status Finish(std::string& out) override { return document_.Finish("", "", out); }

 private:
  ExportDocument document_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<BodyExporter>> MakeBodyExporter(const ExportOptions& options) {
  AFIELD_ASSIGN_OR_RETURN(ExportDocument document, ExportDocument::Make(options, kBodyColumns));
  if (document.holds_one_role()) {
    return BadInput("--format ", options.format,
                    " holds one path, and each body has its own. Use jsonl or csv.");
  }
  if (options.role) return BadInput("--role: bodies have no role. Leave it out.");
  return std::make_unique<BodyWriter>(std::move(document));
}

}  // namespace afield
