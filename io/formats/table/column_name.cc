#include "io/formats/table/column_name.h"

#include <algorithm>
#include <span>
#include <vector>

#include "absl/strings/str_join.h"
#include "afield/math.h"
#include "afield/text.h"
#include "io/formats/words.h"

namespace afield {
namespace {

using Words = std::span<const std::string>;

struct Spellings {
  Field field;
  std::string_view names;
};

// An earlier line wins over a later one for the same field.
constexpr Spellings kScalarNames[] = {
    {Field::kTime, "t time timestamp stamp ts gpst datetime timestamps times unixtime"},
    {Field::kTime, "sec secs seconds secondselapsed elapsed elapsedtime epoch millis micros"},
    {Field::kNanoseconds, "nsec nsecs nanosec"},
    {Field::kFrame, "framecount"},
    {Field::kDate, "date"},
    {Field::kUtc, "utc utctime timeutc"},
    {Field::kDevice, "device devicename deviceid tracker trackerid node body"},
    {Field::kRole, "role"},
    {Field::kKind, "kind"},
    {Field::kDetails, "details"},
    {Field::kX, "east"},
    {Field::kY, "north"},
    {Field::kZ, "up"},
    {Field::kQw, "w"},
    {Field::kQ0, "q0 quat0 quaternion0"},
    {Field::kQ1, "q1 quat1 quaternion1"},
    {Field::kQ2, "q2 quat2 quaternion2"},
    {Field::kQ3, "q3 quat3 quaternion3"},
    {Field::kQ4, "q4 quat4 quaternion4"},
    {Field::kRoll, "roll"},
    {Field::kPitch, "pitch"},
    {Field::kYaw, "yaw"},
    {Field::kLat, "lat latitude"},
    {Field::kLon, "lon lng long longitude"},
    {Field::kNorthSouth, "ns northsouth latns latdir latref lathemisphere latitudedirection"},
    {Field::kEastWest, "ew eastwest lonew londir lonref lonhemisphere longitudedirection"},
    {Field::kHeight, "ellipsoidalheight althae altitudewgs84 heightabovewgs84ellipsoid"},
    {Field::kHeight, "height"},
    {Field::kHeight, "altitude alt elevation ele"},
    {Field::kAccuracy, "accuracy horizontalaccuracy hacc"},
    {Field::kHorizontalSigma, "horizontalsigma"},
    {Field::kVerticalSigma, "verticalsigma verticalaccuracy vacc"},
    {Field::kHdop, "hdop"},
    {Field::kSatellites, "satellites sats numsv"},
    {Field::kSpeed, "speed groundspeed"},
    {Field::kCourse, "course bearing track cog"},
    {Field::kFixKind, "fix"},
    {Field::kFixStatus, "fixstatus"},
    {Field::kFixTime, "fixtime"},
    {Field::kTrigger, "trigger fire"},
};

// These take x, y or z, and a quaternion also w.
constexpr Spellings kVectorNames[] = {
    {Field::kX, "p t pos position translation trans loc location"},
    {Field::kQx, "q r quat quaternion orientation ori rot rotation attitude"},
    {Field::kGx, "g w gyr gyro gyroscope angularvelocity angvel angularrate rotationrate omega"},
    {Field::kAx, "totalacceleration"},
    {Field::kAx, "a acc accel accelerometer acceleration"},
    // In ROS it includes gravity, and on Android it does not.
    {Field::kAx, "linearacceleration"},
    {Field::kRx, "euler eulerangle eulerangles eulerrot roteuler rotationeuler"},
    {Field::kFacingX, "dir direction forward fwd"},
    {Field::kMx, "m mag magn magnetometer magneticfield magnetic compass"},
};

// Words that tell no device from another.
constexpr std::string_view kFillerWords =
    "imu gps gnss sensor raw field pose header location motion data world msg value transform axis "
    "calibrated element unity";
// Words that make a column something other than a measurement.
constexpr std::string_view kDerivedWords =
    "v vel velocity twist b bias std stddev sd sigma cov covariance var variance err error gravity "
    "user delta d euler angle angular force scale gaze offset uncalibrated linear free rate";
// Words after "time" that leave it the row's time, as in "time since start".
constexpr std::string_view kTimeQualifiers =
    "in since from start boot elapsed rel relative unix posix epoch iso 8601 iso8601";
// Words that name a device wherever they stand, the longer before those that they begin with.
constexpr std::string_view kDeviceWords[] = {"lefthand", "righthand", "left", "right",
                                             "head",     "hmd",       "gun"};

enum class Measure : uint8_t { kNone, kLength, kDegrees, kAngle, kTurn, kForce, kFlux, kSpeed };

struct Unit {
  Measure measure;
  std::string_view names;
  double scale;
};

// The first of each measure is assumed where a column names none.
constexpr Unit kUnits[] = {
    {Measure::kLength, "m meter meters metre metres masl mamsl mmsl", 1},
    {Measure::kLength, "cm centimeters centimetres", 0.01},
    {Measure::kLength, "mm millimeters millimetres", 0.001},
    {Measure::kLength, "in inch inches", 0.0254},
    {Measure::kLength, "ft feet", 0.3048},
    {Measure::kDegrees, "deg degree degrees wgs84 degn dege", 1},
    {Measure::kDegrees, "rad radians", Degrees(1)},
    {Measure::kDegrees, "e7", 1e-7},
    {Measure::kAngle, "deg degree degrees", Radians(1)},
    {Measure::kAngle, "rad radians", 1},
    {Measure::kTurn, "rads rads1 radps radsec radianss radianssecond rad", 1},
    {Measure::kTurn, "degs degs1 degps dps degsec degreess degreessecond deg", Radians(1)},
    {Measure::kTurn, "mdps", Radians(0.001)},
    {Measure::kForce, "ms2 mps2 mss msec2", 1},
    {Measure::kForce, kEitherGravityUnit, 1},
    {Measure::kForce, "g", 9.80665},
    {Measure::kForce, "mg", 0.00980665},
    {Measure::kFlux, "ut utesla microtesla microt", 1},
    {Measure::kFlux, "au", 50},  // Calibrated so that the Earth's field is about 1.
    {Measure::kFlux, "nt", 0.001},
    {Measure::kFlux, "mt", 1000},
    {Measure::kFlux, "t tesla", 1e6},
    {Measure::kFlux, "g gauss", 100},
    {Measure::kFlux, "mg mgauss", 0.1},
    {Measure::kSpeed, "ms ms1 mps", 1},
    {Measure::kSpeed, "kmh kmhr kph kmph", 1 / 3.6},
    {Measure::kSpeed, "kn kt kts knots", 1852.0 / 3600},
    {Measure::kSpeed, "mph", 0.44704},
};

Measure MeasureOf(Field field) {
  const auto within = [field](Field first, Field last) { return field >= first && field <= last; };
  if (within(Field::kX, Field::kZ) || within(Field::kHeight, Field::kVerticalSigma)) {
    return Measure::kLength;
  }
  if (within(Field::kRx, Field::kYaw) || field == Field::kCourse) return Measure::kAngle;
  if (within(Field::kGx, Field::kGz)) return Measure::kTurn;
  if (within(Field::kAx, Field::kAz)) return Measure::kForce;
  if (within(Field::kMx, Field::kMz)) return Measure::kFlux;
  if (within(Field::kLat, Field::kLon)) return Measure::kDegrees;
  return field == Field::kSpeed ? Measure::kSpeed : Measure::kNone;
}

std::string Joined(Words words) { return absl::StrJoin(words.begin(), words.end(), ""); }

// Without those that say nothing: "m per s" is "m s", and "time in ms" is "time ms".
std::vector<std::string> TellingWordsOf(std::string_view name) {
  std::vector<std::string> words = WordsOf(name);
  const bool is_time = !words.empty() && IsAmong(words.front(), "time timestamp");
  std::erase_if(words, [is_time](const std::string& word) {
    return word == "per" || (is_time && IsAmong(word, kTimeQualifiers));
  });
  return words;
}

// From a name with no device, unit or punctuation.
ColumnName MatchQuantity(std::string_view name) {
  int rank = 0;
  for (const Spellings& vector : kVectorNames) {
    ++rank;
    const std::string_view axes = vector.field == Field::kQx ? "xyzw" : "xyz";
    for (size_t axis = 0; axis < axes.size(); ++axis) {
      const bool axis_last =
          name.ends_with(axes[axis]) && (IsAmong(name.substr(0, name.size() - 1), vector.names) ||
                                         (name.size() == 1 && vector.field == Field::kX));
      const bool axis_first =
          name.size() > 3 && name.front() == axes[axis] && IsAmong(name.substr(1), vector.names);
      if (axis_last || axis_first) {
        return {.field = vector.field + static_cast<int>(axis),
                .rank = rank,
                .is_bare_axis = name.size() == 1};
      }
    }
  }
  if (const std::string_view cell = name.substr(std::max<size_t>(name.size(), 2) - 2);
      cell.size() == 2 && cell.find_first_not_of("01234") == cell.npos &&
      IsAmong(name.substr(0, name.size() - 2), "m r t e mat matrix rot rotation rotmat")) {
    return {.field = Field::kMatrix + (5 * (cell[0] - '0') + cell[1] - '0')};
  }
  for (const Spellings& scalar : kScalarNames) {
    ++rank;
    if (IsAmong(name, scalar.names))
      return {.field = scalar.field, .rank = rank, .is_bare_axis = name == "w"};
  }
  return {};
}

// The quantity is the longest run of words at the end, and those before it name the device.
ColumnName MatchWords(Words words) {
  for (size_t start = 0; start < words.size(); ++start) {
    ColumnName column = MatchQuantity(Joined(words.subspan(start)));
    if (column.field == Field::kUnknown) continue;
    // A sensor's name may be followed by its chip's: "gyroscope_bmi160.x".
    if (column.is_bare_axis && start > 1 &&
        IsAmong(words.front(),
                "acc accel accelerometer acceleration gyr gyro gyroscope mag magnetometer") &&
        std::ranges::none_of(words,
                             [](const auto& word) { return IsAmong(word, kDerivedWords); })) {
      return MatchQuantity(words.front() + words.back());
    }
    for (const std::string& word : words.first(start)) {
      if (IsAmong(word, kDerivedWords)) return {};
      if (!IsAmong(word, kFillerWords)) column.device += (column.device.empty() ? "" : "_") + word;
    }
    column.rank += 100 * static_cast<int>(start);
    // A ROS header's stamp is when it was measured, and any other time is when it arrived.
    if (column.field == Field::kTime && std::ranges::count(words, "header") > 0) column.rank = -1;
    return column;
  }
  const std::string joined = Joined(words);
  for (const std::string_view device : kDeviceWords) {
    if (!joined.starts_with(device)) continue;
    ColumnName column = MatchQuantity(std::string_view(joined).substr(device.size()));
    column.device = device;
    return column;
  }
  return {};
}

ColumnName MatchWordsAndUnit(Words words) {
  for (size_t unit_words = 3; unit_words > 0; --unit_words) {
    if (unit_words >= words.size()) continue;
    ColumnName column = MatchWords(words.first(words.size() - unit_words));
    column.unit = Joined(words.last(unit_words));
    // In ROS's "stamp.nanosec" the last word is a part of the time, and not its unit.
    if (UnitFits(column) && !IsAmong(column.unit, "nsec nsecs nanosec")) return column;
  }
  return MatchWords(words);
}

}  // namespace

ColumnName ParseColumnName(std::string_view name) {
  name = Trimmed(name);
  const size_t bracket = std::min(name.find_first_of("(["), name.size());
  const std::string bracketed = BracketedUnit(name);
  std::vector<std::string> words = TellingWordsOf(name.substr(0, bracket));
  // A time may be named by its unit alone, but ranks below one that is called a time.
  if (words.size() == 1 && IsAmong(words[0], "ms milliseconds us microseconds nanoseconds")) {
    return {.field = Field::kTime, .unit = words[0], .rank = 1000};
  }
  // EuRoC names the frames: p_RS_R_x, q_RS_w.
  const auto frames = std::find(words.begin(), words.end(), "rs");
  if (frames != words.end()) words.erase(frames, words.end() - 1);
  if (Joined(words).find("gpsepoch") != std::string::npos) {
    ColumnName time = LooseTimeName(name);
    time.field = Field::kTime;
    time.is_from_gps_epoch = true;
    return time;
  }
  // "x_unity" and "X Axis" are "x".
  if (words.size() > 1 && IsAmong(words.back(), kFillerWords) &&
      !IsAmong(words.back(), "gps location field"))
    words.pop_back();
  // "x_left" is "left_x".
  if (words.size() > 1 &&
      std::count(std::begin(kDeviceWords), std::end(kDeviceWords), words.back()) > 0) {
    std::rotate(words.begin(), words.end() - 1, words.end());
  }
  // "position[0]" and "quat[w]".
  const bool is_index = IsAmong(bracketed, "x y z w") ||
                        (!bracketed.empty() && std::ranges::all_of(bracketed, IsDigit));
  if (is_index) words.push_back(bracketed);

  ColumnName column = MatchWordsAndUnit(words);
  if (!bracketed.empty() && !is_index) column.unit = bracketed;
  if (column.field == Field::kTime && column.unit.empty()) {
    if (IsAmong(words.back(), "sec secs seconds elapsed")) column.unit = "s";
    if (IsAmong(words.back(), "millis micros gpst")) column.unit = words.back();
  }
  // Where no word says what an x is of, its unit may.
  for (const int offset : {0, 3, 6}) {
    if (!column.is_bare_axis || column.field > Field::kZ || UnitFits(column)) break;
    ColumnName sensor = column;
    sensor.field =
        Field::kGx + (offset + static_cast<int>(column.field) - static_cast<int>(Field::kX));
    sensor.is_bare_axis = false;
    if (UnitFits(sensor) && !IsAmong(column.unit, "deg rad")) column = sensor;
  }
  column.negated = name.starts_with('-');
  return column;
}

bool NamesVector(std::string_view name) {
  const ColumnName x = ParseColumnName(Cat(name.substr(0, name.find_first_of("([")), " x"));
  return x.field >= Field::kX && !x.is_bare_axis && name.size() > 2;
}

ColumnName LooseTimeName(std::string_view name) {
  const std::vector<std::string> words = WordsOf(name);
  ColumnName time{.rank = 10'000};
  for (const std::string& word : words) {
    if (IsAmong(word, "t ts") || word.find("time") != word.npos || word.ends_with("stamp"))
      time.field = Field::kTime;
    if (DecimalsOfTimeUnit(word)) time.unit = word;
  }
  return time;
}

std::string BracketedUnit(std::string_view name) {
  return Joined(TellingWordsOf(name.substr(std::min(name.find_first_of("(["), name.size()))));
}

bool UnitFits(const ColumnName& column) {
  if (column.field == Field::kTime || column.field == Field::kUtc) {
    return DecimalsOfTimeUnit(column.unit) || IsAmong(column.unit, "gps gpst utc iso");
  }
  // With no w beside them, these are angles.
  if (column.field >= Field::kQx && column.field <= Field::kQz)
    return IsAmong(column.unit, "deg degrees rad radians");
  return MeasureOf(column.field) != Measure::kNone && ScaleOf(column);
}

std::optional<double> ScaleOf(const ColumnName& column) {
  const Measure measure = MeasureOf(column.field);
  const double sign = column.negated ? -1 : 1;
  if (measure == Measure::kNone) return sign;
  for (const Unit& unit : kUnits) {
    if (unit.measure == measure && (column.unit.empty() || IsAmong(column.unit, unit.names))) {
      return sign * unit.scale;
    }
  }
  return std::nullopt;
}

std::optional<int> DecimalsOfTimeUnit(std::string_view unit) {
  if (IsAmong(unit, "s sec secs second seconds")) return 9;
  if (IsAmong(unit, "ms msec millis millisecond milliseconds")) return 6;
  if (IsAmong(unit, "us usec micros microsecond microseconds")) return 3;
  if (IsAmong(unit, "ns nsec nanos nanosecond nanoseconds")) return 0;
  return std::nullopt;
}

}  // namespace afield
