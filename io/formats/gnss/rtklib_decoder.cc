// The layouts are those of outsols and outsolheads in RTKLIB 2.4.3's solution.c.
#include "io/formats/gnss/rtklib_decoder.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "afield/text.h"
#include "io/formats/calendar.h"
#include "io/formats/gnss/earth_centred.h"
#include "io/formats/line_decoder.h"
#include "io/formats/measurements.h"
#include "io/formats/numbers.h"
#include "io/formats/words.h"

namespace afield {
namespace {

enum class RtkLayout : uint8_t { kDegrees, kSexagesimal, kEcef, kBaseline };

constexpr std::pair<std::string_view, RtkLayout> kRtkColumns[] = {
    {"latitude(deg)", RtkLayout::kDegrees},
    {"latitude(d'", RtkLayout::kSexagesimal},
    {"x-ecef(m)", RtkLayout::kEcef},
    {"e-baseline(m)", RtkLayout::kBaseline}};

// What follows the position: Q, ns, three deviations, three roots of covariances, age, ratio and,
// if it was asked for, a velocity with six more.
constexpr size_t kRtkTailSize = 10;
constexpr size_t kRtkVelocitySize = 9;
constexpr size_t kMostRtkCells = 64;

// `line` is in lower case. The comment that names the columns has the timescale too.
std::optional<RtkLayout> LayoutNamedBy(std::string_view line) {
  const auto has = [line](std::string_view word) { return line.find(word) != line.npos; };
  if (!has("sd") || !(has("gpst") || (has("%") && (has("utc") || has("jst"))))) return std::nullopt;
  for (const auto& [name, layout] : kRtkColumns) {
    if (has(name)) return layout;
  }
  return std::nullopt;
}

// RTKLIB lets the user choose the separator. Beside another one, a comma is a decimal mark.
std::vector<std::string> RtkCells(std::string_view line) {
  const bool has_decimal_commas =
      line.find('.') == line.npos && line.find_first_of(";\t") != line.npos;
  std::vector<std::string> cells(1);
  for (const char c : line) {
    if (c == ',' && has_decimal_commas) {
      cells.back() += '.';
    } else if (c != ' ' && c != '\t' && c != ',' && c != ';' && c != '|' && c != '\xC2' &&
               c != '\xA0' && c != '"') {
      cells.back() += c;
    } else if (!cells.back().empty()) {
      if (cells.size() == kMostRtkCells) break;
      cells.emplace_back();
    }
  }
  if (cells.back().empty()) cells.pop_back();
  return cells;
}

// Empty unless every cell is a number.
std::vector<double> RtkNumbers(std::span<const std::string> cells) {
  std::vector<double> numbers;
  for (const std::string& cell : cells) {
    const std::optional<double> number = ParseFinite(cell);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<Time> RtkTime(const std::string& day, const std::string& time) {
  if (const std::optional<double> week = ParseFinite(day)) {
    const int64_t ns = ParseScaled(time, 9).value_or(-1);
    if (*week < 0 || *week > kLastGpsWeek || *week != std::floor(*week)) return std::nullopt;
    if (ns < 0 || ns > kGpsWeek.ns) return std::nullopt;
    return kFirstGpsWeek + Duration{kGpsWeek.ns * static_cast<int64_t>(*week) + ns};
  }
  const std::optional<Time> midnight = ParseDate(day);
  const std::optional<Duration> time_of_day = ParseTimeOfDay(time);
  return midnight && time_of_day ? std::optional(*midnight + *time_of_day) : std::nullopt;
}

// Of a file with no header. Degrees have nine decimals, and metres four.
std::optional<RtkLayout> LayoutOfRow(std::span<const std::string> cells) {
  if (cells.size() < 5 + kRtkTailSize || !RtkTime(cells[0], cells[1])) return std::nullopt;
  const std::vector<double> n = RtkNumbers(cells.subspan(2));
  const size_t width = n.size() - kRtkTailSize - (n.size() > 17 ? kRtkVelocitySize : 0);
  if (width != 3 && width != 7) return std::nullopt;
  const std::string& quality = cells[2 + width];
  if (quality.size() != 1 || n[width] < 1 || n[width] > 7 || !SatelliteCount(n[width + 1]) ||
      cells[3 + width].find('.') != std::string::npos) {
    return std::nullopt;
  }
  if (width == 7) return RtkLayout::kSexagesimal;
  if (Length({n[0], n[1], n[2]}) > 6e6) return RtkLayout::kEcef;
  const auto decimals = [](const std::string& cell) { return cell.size() - cell.find('.') - 1; };
  return decimals(cells[2]) > 4 || decimals(cells[3]) > 4 ? RtkLayout::kDegrees
                                                          : RtkLayout::kBaseline;
}

// From three numbers or seven, in degrees or in ECEF.
Geodetic RtkPlace(std::span<const double> n) {
  if (n.size() == 3) {
    const Vec3 ecef_m{n[0], n[1], n[2]};
    return Length(ecef_m) > 6e6 ? GeodeticOfEcef(ecef_m) : Geodetic{n[0], n[1], n[2]};
  }
  const auto angle = [n](size_t i) {
    return std::copysign(std::abs(n[i]) + n[i + 1] / 60 + n[i + 2] / 3600, n[i]);
  };
  return {angle(0), angle(3), n[6]};
}

FixKind KindOfRtkQuality(double quality) {
  if (quality == 0) return FixKind::kNone;
  if (quality == 1) return FixKind::kRtkFixed;
  if (quality == 2) return FixKind::kRtkFloat;
  if (quality == 3 || quality == 4) return FixKind::kDifferential;
  return quality == 7 ? FixKind::kDeadReckoning : FixKind::kAutonomous;
}

// Along the vertical, and along each level axis. `sd` has the six columns of a row.
std::pair<double, double> RtkSigmas(std::span<const double> sd, bool is_ecef, const Geodetic& at) {
  const auto square = [sd](size_t i) { return i < sd.size() ? sd[i] * std::abs(sd[i]) : 0; };
  const Vec3 up = is_ecef ? Vec3{EastNorthUp({1, 0, 0}, at).z, EastNorthUp({0, 1, 0}, at).z,
                                 EastNorthUp({0, 0, 1}, at).z}
                          : kUp;
  const double vertical =
      up.x * up.x * square(0) + up.y * up.y * square(1) + up.z * up.z * square(2) +
      2 * (up.x * up.y * square(3) + up.y * up.z * square(4) + up.z * up.x * square(5));
  const double level = square(0) + square(1) + square(2) - vertical;
  return {std::sqrt(std::max(vertical, 0.0)), std::sqrt(std::max(level / 2, 0.0))};
}

class RtklibDecoder final : public LineDecoder {
 public:
  explicit RtklibDecoder(std::string origin)
      : LineDecoder({.origin = std::move(origin),
                     .format = "rtklib",
                     .description = "RTKLIB solution",
                     .timescale = Timescale::kGps,
                     .channels = {Channel{}}}) {}

 private:
  absl::Status OnLine(std::string_view line, int64_t number, Readings& out) override {
    std::vector<std::string> cells = RtkCells(line);
    if (cells.empty()) return absl::OkStatus();
    if (cells[0] == "$POS" && cells.size() >= 7) {
      cells = {cells[1], cells[2], cells[4], cells[5], cells[6], cells[3]};
      layout_ = RtkLayout::kEcef;
    }
    if (!IsDigit(cells[0][0])) return OnHeader(Lowered(line), number);
    if (!layout_) layout_ = LayoutOfRow(cells);
    if (layout_ == RtkLayout::kBaseline && !base_) {
      return BadInput(report_.Where(number), ": its positions are from a base station, whose ",
                      "place it does not give. Solve again for latitude and longitude, or begin ",
                      "the file with the line \"% ref pos : LAT LON HEIGHT\".");
    }
    AddRow(cells, number, out);
    return absl::OkStatus();
  }

  absl::Status OnHeader(const std::string& line, int64_t number) {
    if (const std::optional<RtkLayout> layout = LayoutNamedBy(line)) {
      layout_ = layout;
      is_jst_ = absl::StrContains(line, "jst");
      report_.timescale = absl::StrContains(line, "gpst") ? Timescale::kGps : Timescale::kUtc;
    } else if (absl::StrContains(line, "ref pos")) {
      const std::vector<double> n = RtkNumbers(RtkCells(line.substr(line.find(':') + 1)));
      if (n.size() == 3 || n.size() == 7) base_.emplace(RtkPlace(n));
    } else if (absl::StrContains(line, "solution") && absl::StrContains(line, ": backward")) {
      return BadInput(report_.Where(number), ": it was solved backward, so its time runs in ",
                      "reverse. Solve it forward or combined.");
    }
    return absl::OkStatus();
  }

  void AddRow(std::span<const std::string> cells, int64_t number, Readings& out) {
    const size_t width = layout_ == RtkLayout::kSexagesimal ? 7 : 3;
    // A row that is shorter than the one before it has been cut, perhaps within a number.
    const bool is_whole =
        cells.size() >= std::max(2 + width + 1, std::exchange(cells_, cells.size()));
    const std::vector<double> numbers = RtkNumbers(cells.subspan(is_whole ? 2 : cells.size()));
    std::optional<Time> time = is_whole ? RtkTime(cells[0], cells[1]) : std::nullopt;
    if (!layout_ || !time || numbers.empty()) {
      return report_.Skip(number, "the row is not a time, a position and a quality");
    }
    if (is_jst_) time = *time - Seconds(9 * 3600);
    const std::span<const double> tail = std::span(numbers).subspan(width);
    const Geodetic place = layout_ == RtkLayout::kBaseline && base_
                               ? base_->ToGeodetic({numbers[0], numbers[1], numbers[2]})
                               : RtkPlace(std::span(numbers).first(width));
    GnssFix reported{KindOfRtkQuality(tail[0]), place.lat_deg, place.lon_deg, place.height_m};
    if (tail.size() > 1) reported.satellites = SatelliteCount(tail[1]);
    if (tail.size() >= 5) {
      std::tie(reported.vertical_sigma_m, reported.horizontal_sigma_m) =
          RtkSigmas(tail.subspan(2), layout_ == RtkLayout::kEcef, place);
    }
    if (tail.size() == kRtkTailSize + kRtkVelocitySize) {
      AddVelocity({tail[kRtkTailSize], tail[kRtkTailSize + 1], tail[kRtkTailSize + 2]}, reported);
    }
    const std::optional<GnssFix> fix = CheckedFix(reported);
    if (!fix) return report_.Skip(number, "the position is not on Earth");
    out.push_back({.time = time, .payload = *fix, .place = number});
  }

  // It is along the axes of the position, and zero if it was not estimated.
  void AddVelocity(Vec3 mps, GnssFix& fix) const {
    if (mps == Vec3{}) return;
    if (layout_ == RtkLayout::kEcef) {
      mps = EastNorthUp(mps, {fix.lat_deg, fix.lon_deg});
    } else if (layout_ != RtkLayout::kBaseline) {
      std::swap(mps.x, mps.y);
    }
    fix.speed_mps = Length(Horizontal(mps));
    fix.course_rad = CourseOf(mps);
  }

  std::optional<RtkLayout> layout_;
  std::optional<LocalFrame> base_;
  bool is_jst_ = false;
  size_t cells_ = 0;  // Of the last row.
};

}  // namespace

bool LooksLikeRtklib(std::string_view text) {
  for (int lines = 0; lines < 200 && !text.empty(); ++lines) {
    const std::string_view line =
        text.substr(0, std::min<size_t>(text.find_first_of("\r\n"), 1000));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.starts_with("$POS,") || LayoutNamedBy(Lowered(line))) return true;
    // Any table could begin with two numbers, so weeks need the header.
    const std::vector<std::string> cells =
        RtkCells(line.substr(line.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    if (lines == 0 && LayoutOfRow(cells) && ParseDate(cells[0])) return true;
  }
  return false;
}

std::unique_ptr<Decoder> MakeRtklibDecoder(std::string origin) {
  return std::make_unique<RtklibDecoder>(std::move(origin));
}

}  // namespace afield
