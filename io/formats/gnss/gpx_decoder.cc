#include "io/formats/gnss/gpx_decoder.h"

#include <expat.h>

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/calendar.h"
#include "io/formats/measurements.h"
#include "io/formats/numbers.h"
#include "io/formats/words.h"

namespace afield {
namespace {

// Expat holds every open element, and the whole of an unfinished tag or comment.
constexpr int kDeepestGpxElement = 64;
constexpr size_t kLongestGpxMarkup = size_t{1} << 20;
constexpr size_t kGpxPieceBytes = size_t{64} << 10;

// In lower case, without the prefix of its namespace.
std::string LocalName(std::string_view name) { return Lowered(name.substr(name.rfind(':') + 1)); }

class GpxDecoder final : public Decoder {
 public:
  explicit GpxDecoder(std::string origin)
      : Decoder({.origin = std::move(origin),
                 .format = "gpx",
                 .description = "GPX track",
                 .timescale = Timescale::kUtc,
                 .channels = {Channel{}}}),
        // Only ASCII matters here, and in Latin-1 every byte is valid, whatever the file declares.
        parser_(XML_ParserCreate("ISO-8859-1"), XML_ParserFree) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) {
          static_cast<GpxDecoder*>(self)->OnStart(LocalName(name), attributes);
        },
        [](void* self, const char* name) {
          static_cast<GpxDecoder*>(self)->OnEnd(LocalName(name));
        });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int length) {
      static_cast<GpxDecoder*>(self)->OnText({text, static_cast<size_t>(length)});
    });
  }

  absl::Status Feed(std::string_view bytes, Readings& out) override {
    // XML allows nothing before its declaration, but files have blank lines there.
    for (; !begun_ && !bytes.empty() && bytes.front() != '<'; bytes.remove_prefix(1)) {
      lines_before_ += bytes.front() == '\n' ? 1 : 0;
    }
    begun_ = begun_ || !bytes.empty();
    while (!bytes.empty() && !stopped_) {
      const std::string_view piece = bytes.substr(0, kGpxPieceBytes);
      bytes.remove_prefix(piece.size());
      AFIELD_RETURN_IF_ERROR(Parse(piece, out));
    }
    return absl::OkStatus();
  }

  absl::Status Finish(Readings& out) override {
    out_ = &out;
    if (!stopped_ && XML_Parse(parser_.get(), "", 0, 1) != XML_STATUS_OK) {
      report_.warnings.push_back(
          Cat(report_.Where(Line()), ": the file is cut short. The points before here are used."));
    }
    if (points_ == 0) {
      report_.why_empty =
          Cat("it has no track points", planned_points_ > 0 ? ", only waypoints or a route" : "",
              ". Export a recorded track.");
    }
    return absl::OkStatus();
  }

 private:
  int64_t Line() const {
    return lines_before_ + static_cast<int64_t>(XML_GetCurrentLineNumber(parser_.get()));
  }

  absl::Status Parse(std::string_view piece, Readings& out) {
    out_ = &out;
    unfinished_bytes_ += piece.size();
    const bool parsed =
        XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), 0) == XML_STATUS_OK;
    const bool too_long = unfinished_bytes_ > kLongestGpxMarkup;
    if (parsed && !too_long) return absl::OkStatus();
    stopped_ = true;
    if (!ended_ && (too_long || depth_ > kDeepestGpxElement)) {
      return BadInput(report_.Where(Line()), ": ",
                      too_long ? "a tag or comment is longer than the limit of 1 MiB"
                               : Cat("elements nest more than ", kDeepestGpxElement, " deep"),
                      ". Export the track again.");
    }
    if (!ended_) {
      return BadInput(report_.Where(Line()),
                      ": the XML is broken: ", XML_ErrorString(XML_GetErrorCode(parser_.get())),
                      ". Mend that line, or export the track again.");
    }
    report_.warnings.push_back(Cat(report_.Where(Line()),
                                   ": what follows </gpx> is ignored. If it is another track, "
                                   "save it as a file of its own."));
    return absl::OkStatus();
  }

  void OnStart(const std::string& name, const char** attributes) {
    unfinished_bytes_ = 0;
    if (++depth_ > kDeepestGpxElement) XML_StopParser(parser_.get(), XML_FALSE);
    text_.clear();
    if (name == "wpt" || name == "rtept") ++planned_points_;
    if (name != "trkpt") return;
    point_.clear();
    point_line_ = Line();
    for (; *attributes != nullptr; attributes += 2) Keep(LocalName(attributes[0]), attributes[1]);
  }

  void OnText(std::string_view text) {
    unfinished_bytes_ = 0;
    if (point_line_ != 0 && text_.size() < 1000) text_ += text;
  }

  void OnEnd(const std::string& name) {
    if (depth_ > kDeepestGpxElement) return;
    --depth_;
    ended_ = ended_ || name == "gpx";
    if (point_line_ == 0) return;
    if (name == "trkpt") {
      AddPoint();
      point_line_ = 0;
    } else {
      Keep(name, text_);
    }
  }

  void Keep(const std::string& name, std::string_view text) {
    if (IsAmong(name, "lat lon ele geoidheight time fix sat hdop speed course")) {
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
    if (!IsOnEarth(fix)) {
      report_.Skip(point_line_, "the point has no latitude and longitude in degrees");
      return;
    }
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
    out_->push_back({.time = stamp ? std::optional(stamp->time) : std::nullopt,
                     .payload = fix,
                     .place = point_line_});
  }

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  Readings* out_ = nullptr;  // While the parser runs.
  int64_t lines_before_ = 0;
  size_t unfinished_bytes_ = 0;  // Fed since expat last told of anything.
  int depth_ = 0;
  bool begun_ = false;
  bool ended_ = false;
  bool stopped_ = false;
  int64_t point_line_ = 0;  // Zero outside a track point.
  std::map<std::string, std::string> point_;
  std::string text_;
  int64_t points_ = 0;
  int64_t planned_points_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> MakeGpxDecoder(std::string origin) {
  return std::make_unique<GpxDecoder>(std::move(origin));
}

}  // namespace afield
