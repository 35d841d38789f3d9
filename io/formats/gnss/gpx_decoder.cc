#include "io/formats/gnss/gpx_decoder.h"

#include <limits>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "afield/text.h"
#include "io/formats/calendar.h"
#include "io/formats/measurements.h"
#include "io/formats/numbers.h"
#include "io/formats/words.h"
#include "io/formats/xml_reader.h"

namespace afield {
namespace {

constexpr std::pair<std::string_view, std::string_view> kGpxNamesOfTcx[] = {
    {"trackpoint", "trkpt"},
    {"latitudedegrees", "lat"},
    {"longitudedegrees", "lon"},
    {"altitudemeters", "ele"}};

std::string_view GpxName(std::string_view name) {
  for (const auto& [tcx, gpx] : kGpxNamesOfTcx) {
    if (name == tcx) return gpx;
  }
  return name;
}

class GpxDecoder final : public Decoder, XmlReader {
 public:
  GpxDecoder(std::string origin, bool is_tcx)
      : Decoder({.origin = origin,
                 .format = is_tcx ? "tcx" : "gpx",
                 .description = is_tcx ? "TCX activity" : "GPX track",
                 .timescale = Timescale::kUtc,
                 .channels = {Channel{}}}),
        // Only ASCII matters here, and in Latin-1 every byte is valid, whatever the file declares.
        XmlReader(std::move(origin), "ISO-8859-1"),
        is_tcx_(is_tcx) {}

  absl::Status Feed(std::string_view bytes, Readings& out) override {
    out_ = &out;
    return Parse(bytes);
  }

  absl::Status Finish(Readings& /*out*/) override {
    if (!is_whole_ || has_extra_) {
      report_.warnings.push_back(
          Cat(report_.Where(Line()),
              is_whole_ ? ": what follows the end is ignored. If it is another track, save it as a "
                          "file of its own."
                        : ": the file is cut short. The points before here are used."));
    }
    if (points_ == 0) {
      report_.why_empty =
          Cat("it has no track points", planned_points_ > 0 ? ", only waypoints or a route" : "",
              ". Export a recorded track.");
    }
    return absl::OkStatus();
  }

 private:
  void OnStart(std::string_view name) override {
    if (name == "wpt" || name == "rtept") ++planned_points_;
    if (GpxName(name) != "trkpt") return;
    point_.clear();
    point_line_ = Line();
    for (const char* key : {"lat", "lon"}) {
      if (const std::optional<std::string_view> text = Attribute(key)) OnEnd(key, *text);
    }
  }

  void OnEnd(std::string_view name, std::string_view text) override {
    if (point_line_ == 0) return;
    name = GpxName(name);
    if (name == "trkpt") {
      AddPoint();
      point_line_ = 0;
    } else if (IsAmong(name, "lat lon ele geoidheight time fix sat hdop speed course")) {
      point_.emplace(name, absl::StripAsciiWhitespace(ForAbseil(text)));
    }
  }

  std::optional<double> Number(const std::string& name) {
    std::string scratch;
    std::string& text = point_[name];
    return ParseFinite(PlainNumber(text, text.find('.') == std::string::npos, scratch));
  }

  void AddPoint() {
    ++points_;
    const double nan = std::numeric_limits<double>::quiet_NaN();
    GnssFix fix{.lat_deg = Number("lat").value_or(nan),
                .lon_deg = Number("lon").value_or(nan),
                .hdop = Number("hdop"),
                .satellites = SatelliteCount(Number("sat")),
                .speed_mps = Number("speed")};
    const std::optional<Timestamp> stamp = ParseTimestamp(point_["time"]);
    if (!stamp && !point_["time"].empty()) {
      report_.Skip(point_line_, Cat("the time ", Excerpt(point_["time"]), " is not ISO 8601"));
      return;
    }
    if (point_["fix"] == "dgps") fix.kind = FixKind::kDifferential;
    if (point_["fix"] == "none") fix.kind = FixKind::kNone;
    if (const std::optional<double> ele_m = Number("ele")) {
      fix.height_m = *ele_m + Number("geoidheight").value_or(0);
    }
    if (const std::optional<double> course_deg = Number("course")) {
      fix.course_rad = Radians(*course_deg);
    }
    if (stamp && IsDated(stamp->time)) fix.utc_ns = stamp->time.ns;
    // A watch keeps its points coming while it has no position. Other text is damage.
    const bool is_readable = point_["lat"].empty() ? is_tcx_ : Number("lat") && Number("lon");
    const std::optional<GnssFix> checked = is_readable ? CheckedFix(fix) : std::nullopt;
    if (!checked)
      return report_.Skip(point_line_, "the point has no latitude and longitude in degrees");
    out_->push_back({.time = stamp ? std::optional(stamp->time) : std::nullopt,
                     .payload = *checked,
                     .place = point_line_});
  }

  const bool is_tcx_;
  Readings* out_ = nullptr;  // While the parser runs.
  int64_t point_line_ = 0;   // Zero outside a track point.
  std::map<std::string, std::string> point_;
  int64_t points_ = 0;
  int64_t planned_points_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> MakeGpxDecoder(std::string origin) {
  return std::make_unique<GpxDecoder>(std::move(origin), false);
}

std::unique_ptr<Decoder> MakeTcxDecoder(std::string origin) {
  return std::make_unique<GpxDecoder>(std::move(origin), true);
}

}  // namespace afield
