#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "core/base/status_macros.h"
#include "io/export/export.h"
#include "io/export/export_document.h"
#include "io/export/export_text.h"
#include "io/formats/calendar.h"
#include "io/formats/measurements.h"

namespace afield {
namespace {

// Writes the keys that PayloadFromJson reads.
struct PayloadKeys {
  void operator()(const GnssFix& fix) const {
    line.Number("lat_deg", fix.lat_deg).Number("lon_deg", fix.lon_deg);
    if (fix.utc_ns) line.Text("utc", FormatUtc({*fix.utc_ns}));
    line.Text("fix", NameOf(fix.kind))
        .Number("height_m", fix.height_m)
        .Number("horizontal_sigma_m", fix.horizontal_sigma_m)
        .Number("vertical_sigma_m", fix.vertical_sigma_m)
        .Number("hdop", fix.hdop)
        .Number("satellites", fix.satellites)
        .Number("speed_mps", fix.speed_mps)
        .Number("course_rad", fix.course_rad);
  }
  void operator()(const PoseSample& pose) const {
    line.Vector("position_m", pose.position_m)
        .Rotation("quat_xyzw", pose.orientation)
        .Number("position_sigma_m", pose.position_sigma_m);
  }
  void operator()(const OrientationSample& sample) const {
    line.Rotation("quat_xyzw", sample.orientation).Flag("true_north", sample.true_north);
  }
  void operator()(const ImuSample& imu) const {
    line.Vector("gyro_radps", imu.gyro_radps)
        .Vector("accel_mps2", imu.accel_mps2)
        .Vector("mag_ut", imu.mag_ut);
  }
  void operator()(const ButtonEdge& edge) const {
    line.Integer("button", edge.button).Flag("pressed", edge.pressed);
    if (edge.seen) line.Seconds("seen_s", edge.seen->ns);
  }
  void operator()(const AxesSample& axes) const { line.Numbers("values", axes.values); }
  void operator()(const MarkerSighting& sighting) const {
    line.Text("marker", sighting.marker)
        .Vector("position_m", sighting.camera_from_marker.position_m)
        .Rotation("quat_xyzw", sighting.camera_from_marker.orientation)
        .Number("position_sigma_m", sighting.position_sigma_m);
  }
  void operator()(const ScanPatch& patch) const {
    std::vector<double> flat;
    for (const Vec3& v : patch.vertices_m) flat.insert(flat.end(), {v.x, v.y, v.z});
    line.Text("patch", patch.patch).Numbers("vertices_m", flat);
    flat.assign(patch.triangles.begin(), patch.triangles.end());
    line.Numbers("triangles", flat);
  }
  void operator()(const Command& command) const {
    line.Text("name", command.name).Any("arguments", command.arguments);
  }
  void operator()(const LinkStatus& link) const {
    line.Flag("connected", link.connected).Text("detail", link.detail);
  }
  void operator()(const GameData& data) const {
    line.Text("base64", absl::Base64Escape(std::string(data.bytes.begin(), data.bytes.end())));
  }
  void operator()(const StreamDeclaration& /*declaration*/) const {}
  void operator()(const EndOfRun& /*end*/) const {}

  JsonLine& line;
};

constexpr std::string_view kSampleColumns =
    "t_s,role,kind,x_m,y_m,z_m,qx,qy,qz,qw,lat_deg,lon_deg,utc,fix,height_m,horizontal_sigma_m,"
    "vertical_sigma_m,hdop,satellites,speed_mps,course_rad,gx_radps,gy_radps,gz_radps,ax_mps2,"
    "ay_mps2,az_mps2,mx_ut,my_ut,mz_ut,details";

void AddFixCells(const GnssFix* fix, CsvLine& line) {
  const GnssFix values = fix != nullptr ? *fix : GnssFix{};
  if (fix != nullptr) {
    line.Number(fix->lat_deg).Number(fix->lon_deg);
    line.Text(fix->utc_ns ? FormatUtc({*fix->utc_ns}) : "").Text(NameOf(fix->kind));
  } else {
    line.Number({}).Number({}).Text("").Text("");
  }
  line.Number(values.height_m).Number(values.horizontal_sigma_m).Number(values.vertical_sigma_m);
  line.Number(values.hdop)
      .Number(values.satellites)
      .Number(values.speed_mps)
      .Number(values.course_rad);
}

void AddPayloadCells(const Payload& payload, CsvLine& line) {
  const auto* pose = std::get_if<PoseSample>(&payload);
  const auto* orientation = std::get_if<OrientationSample>(&payload);
  const auto* fix = std::get_if<GnssFix>(&payload);
  const auto* imu = std::get_if<ImuSample>(&payload);
  if (pose != nullptr) {
    line.Vector(pose->position_m).Rotation(pose->orientation);
  } else {
    line.Vector({}).Rotation(orientation != nullptr ? std::optional(orientation->orientation)
                                                    : std::nullopt);
  }
  AddFixCells(fix, line);
  const ImuSample readings = imu != nullptr ? *imu : ImuSample{};
  line.Vector(readings.gyro_radps).Vector(readings.accel_mps2).Vector(readings.mag_ut);

  // What the columns cannot hold in full is given as JSON.
  const bool fits = fix != nullptr || imu != nullptr ||
                    (pose != nullptr && !pose->position_sigma_m) ||
                    (orientation != nullptr && !orientation->true_north);
  std::string details;
  if (!fits) {
    JsonLine json(details);
    std::visit(PayloadKeys{json}, payload);
    json.Close();
  }
  line.Text(details);
}

class SampleWriter final : public SampleExporter {
 public:
  explicit SampleWriter(ExportDocument document) : document_(std::move(document)) {}

  absl::Status Add(const Sample& sample, const Role& role, std::string& out) override {
    if (const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
      if (declaration->clock == DeviceClock::kFree) free_clocks_.insert(sample.stream);
    }
    if (!sample.is_data() || IsVoidFix(sample.payload)) return absl::OkStatus();
    switch (document_.format()) {
      case ExportFormat::kJsonl:
        AddJson(sample, role, out);
        break;
      case ExportFormat::kCsv:
        AddCsv(sample, role, out);
        break;
      case ExportFormat::kTum:
        AddTum(sample, role, out);
        break;
      case ExportFormat::kGpx:
        AddGpx(sample, role, out);
        break;
    }
    return absl::OkStatus();
  }

  absl::Status Finish(std::string& out) override {
    if (document_.format() == ExportFormat::kTum) {
      return document_.Finish("pose samples", "For where it was tracked to be, export poses.", out);
    }
    if (document_.format() == ExportFormat::kGpx) {
      return document_.Finish("GNSS fixes", "GPX holds nothing else, so choose another --format.",
                              out);
    }
    return document_.Finish("samples", "Leave out --role.", out);
  }

 private:
  void AddJson(const Sample& sample, const Role& role, std::string& out) {
    if (!document_.BeginRow(role, out)) return;
    JsonLine line(out);
    line.Seconds("t_s", sample.arrival.ns)
        .Text("role", role.ToString())
        .Text("kind", KindName(sample.payload.index()));
    std::visit(PayloadKeys{line}, sample.payload);
    if (sample.device_time && free_clocks_.contains(sample.stream)) {
      line.Seconds("device_t_s", sample.device_time->ns);
    } else if (sample.device_time && sample.device_time != sample.arrival) {
      line.Seconds("age_s", (sample.arrival - *sample.device_time).ns);
    }
    line.Close();
    out += '\n';
  }

  void AddCsv(const Sample& sample, const Role& role, std::string& out) {
    if (!document_.BeginRow(role, out)) return;
    CsvLine line(out);
    line.Seconds(sample.arrival.ns).Text(role.ToString()).Text(KindName(sample.payload.index()));
    AddPayloadCells(sample.payload, line);
    line.End();
  }

  void AddTum(const Sample& sample, const Role& role, std::string& out) {
    const auto* pose = std::get_if<PoseSample>(&sample.payload);
    if (pose == nullptr) return;
    const Pose whole{pose->position_m, pose->orientation.value_or(Quat{})};
    if (IsFinite(whole) && document_.BeginRow(role, out)) AppendTumLine(sample.arrival, whole, out);
  }

  void AddGpx(const Sample& sample, const Role& role, std::string& out) {
    const auto* fix = std::get_if<GnssFix>(&sample.payload);
    if (fix == nullptr || !IsOnEarth(*fix) || !document_.BeginRow(role, out)) return;
    if (fix->utc_ns) utc_ahead_ = Time{*fix->utc_ns} - sample.arrival;
    const bool is_corrected =
        fix->kind >= FixKind::kDifferential && fix->kind <= FixKind::kRtkFixed;
    AppendGpxPoint(
        {fix->lat_deg, fix->lon_deg, fix->height_m, sample.arrival + utc_ahead_, is_corrected,
         SatelliteCount(fix->satellites), fix->hdop, fix->speed_mps, fix->course_rad},
        out);
  }

  ExportDocument document_;
  std::set<StreamId> free_clocks_;
  Duration utc_ahead_;  // Of the run's time. Until a fix has a date, the run begins in 1970.
};

}  // namespace

absl::StatusOr<std::unique_ptr<SampleExporter>> MakeSampleExporter(const ExportOptions& options) {
  AFIELD_ASSIGN_OR_RETURN(ExportDocument document, ExportDocument::Make(options, kSampleColumns));
  return std::make_unique<SampleWriter>(std::move(document));
}

}  // namespace afield
