// What the name of a table's column says about it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace afield {

// The components of a vector, a quaternion or a set of angles follow one another.
enum class Field : uint8_t {
  kUnknown,
  // Of the row.
  kTime,
  kNanoseconds,  // To be added to a time in whole seconds.
  kFrame,        // Counts at a rate that a profile gives.
  kDate,
  kUtc,
  kDevice,
  kRole,
  kKind,
  kDetails,
  // Of a device.
  // clang-format off
  kX, kY, kZ,
  kQx, kQy, kQz, kQw,
  kQ0, kQ1, kQ2, kQ3, kQ4,
  kMatrix, kMatrixEnd = kMatrix + 24,  // Five to a row, so that they may count from 0 or 1.
  kFacingX, kFacingY, kFacingZ,
  kRx, kRy, kRz,
  kRoll, kPitch, kYaw,
  kGx, kGy, kGz,
  kAx, kAy, kAz,
  kMx, kMy, kMz,
  kLat, kLon,
  // clang-format on
  kNorthSouth,  // A letter that gives the latitude its sign.
  kEastWest,
  kHeight,
  kAccuracy,  // The radius that holds 68% of fixes, as phones report it.
  kHorizontalSigma,
  kVerticalSigma,
  kHdop,
  kSatellites,
  kSpeed,
  kCourse,
  kFixKind,
  kFixStatus,  // Negative for no fix, as in ROS.
  kFixTime,    // Changes with each new fix.
  kTrigger,
  kCount,
};

constexpr Field operator+(Field first, int offset) {
  return static_cast<Field>(static_cast<int>(first) + offset);
}

struct ColumnName {
  Field field = Field::kUnknown;
  std::string device{};       // "left" in "left_pos_x".
  std::string unit{};         // Its letters and digits, in lower case: "rads" for rad/s.
  int rank = 0;               // Of two columns for one field, the lower wins.
  bool negated = false;       // The name began with a minus.
  bool is_bare_axis = false;  // No word says what its x, y, z or w is of.
  bool is_meant = false;      // A profile or an option has settled it, even if as nothing.
  bool is_from_gps_epoch = false;
};

// Understands "gx", "Gyroscope X (deg/s)", "w_RS_S_x [rad s^-1]", "leftHandPosX_mm" and the like.
ColumnName ParseColumnName(std::string_view name);

// Whether it could name a whole position or rotation, such as "HeadPosition".
bool NamesVector(std::string_view name);
// A time that ranks below all others, if the name so much as mentions one: "delta_time_ms".
ColumnName LooseTimeName(std::string_view name);
// As ColumnName::unit spells it.
std::string BracketedUnit(std::string_view name);
bool UnitFits(const ColumnName& column);

// "[g or m/s^2]", for a producer whose versions differ.
inline constexpr std::string_view kEitherGravityUnit = "gorms2";

// What turns the column's values into the units of a sample. Fails if its unit does not fit it.
std::optional<double> ScaleOf(const ColumnName& column);

// How many decimal places of the unit make a nanosecond: 9 for "s", 6 for "ms".
std::optional<int> DecimalsOfTimeUnit(std::string_view unit);

}  // namespace afield
