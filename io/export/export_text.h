// The pieces that exported lines are made of.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "afield/math.h"
#include "afield/time.h"
#include "afield/value.h"

namespace afield {

// Exactly, with no zeros at the end: "12.008333333".
void AppendSeconds(int64_t ns, std::string& out);

// Appends one JSON object, key by key. Keys need no escaping, except in Any.
class JsonLine {
 public:
  explicit JsonLine(std::string& out) : out_(out) { out_ += '{'; }

  JsonLine& Integer(std::string_view key, int64_t value);
  JsonLine& Seconds(std::string_view key, int64_t ns);
  JsonLine& Flag(std::string_view key, bool value);
  JsonLine& Text(std::string_view key, std::string_view value);
  JsonLine& Numbers(std::string_view key, std::span<const double> values);
  // These leave out the key of a missing value.
  JsonLine& Number(std::string_view key, std::optional<double> value);
  JsonLine& Vector(std::string_view key, const std::optional<Vec3>& v);
  JsonLine& Rotation(std::string_view key, const std::optional<Quat>& q);
  JsonLine& Any(std::string_view key, const Value& value);
  void Close() { out_ += '}'; }

 private:
  void Key(std::string_view key);

  std::string& out_;
  bool empty_ = true;
};

// Appends one row of CSV, cell by cell. A missing value leaves its cells empty.
class CsvLine {
 public:
  explicit CsvLine(std::string& out) : out_(out) {}

  CsvLine& Integer(int64_t value);
  CsvLine& Seconds(int64_t ns);
  // Text that a spreadsheet would run as a formula gets an apostrophe before it.
  CsvLine& Text(std::string_view text);
  CsvLine& Number(std::optional<double> value);
  CsvLine& Vector(const std::optional<Vec3>& v);
  CsvLine& Rotation(const std::optional<Quat>& q);
  void End() { out_ += '\n'; }

 private:
  void Cell();

  std::string& out_;
  bool empty_ = true;
};

// "t x y z qx qy qz qw", with single spaces and none at the end.
void AppendTumLine(Time time, const Pose& pose, std::string& out);

inline constexpr std::string_view kGpxOpening =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<gpx version=\"1.1\" creator=\"afield\" xmlns=\"http://www.topografix.com/GPX/1/1\"\n"
    "  xmlns:gpxtpx=\"http://www.garmin.com/xmlschemas/TrackPointExtension/v2\">\n"
    "<trk><trkseg>\n";
inline constexpr std::string_view kGpxClosing = "</trkseg></trk>\n</gpx>\n";

struct GpxPoint {
  double lat_deg = 0;
  double lon_deg = 0;
  std::optional<double> height_m{};
  Time time{};  // Since 1970.
  bool is_differential = false;
  std::optional<int> satellites{};
  std::optional<double> hdop{};
  std::optional<double> speed_mps{};
  std::optional<double> course_rad{};
};

void AppendGpxPoint(const GpxPoint& point, std::string& out);

}  // namespace afield
