// Vectors, rotations and transcendental functions that give the same bits on every machine.
//
// Games use these instead of <cmath>'s sin, exp and the like, whose results differ between CPUs.
// std::sqrt, std::fmod, std::floor and std::abs are exact, and safe to call.
//
// The world is right-handed, in metres: x east, y north, z up. A body is x forward, y left, z up.
#pragma once

#include <cmath>

namespace afield {

inline constexpr double kPi = 3.141592653589793;

constexpr double Radians(double degrees) { return degrees * (kPi / 180); }
constexpr double Degrees(double radians) { return radians * (180 / kPi); }

double Sin(double radians);
double Cos(double radians);
double Tan(double radians);
// Asin and Acos clamp their argument to [-1, 1].
double Asin(double x);
double Acos(double x);
double Atan2(double y, double x);
double Exp(double x);
double Log(double x);
double Pow(double base, double exponent);

// The same direction, in (-pi, pi].
double WrapAngle(double radians);

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
};

inline constexpr Vec3 kForward{1, 0, 0};
inline constexpr Vec3 kLeft{0, 1, 0};
inline constexpr Vec3 kUp{0, 0, 1};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 v) { return {-v.x, -v.y, -v.z}; }
constexpr Vec3 operator*(Vec3 v, double s) { return {v.x * s, v.y * s, v.z * s}; }
constexpr Vec3 operator*(double s, Vec3 v) { return v * s; }
constexpr Vec3 operator/(Vec3 v, double s) { return {v.x / s, v.y / s, v.z / s}; }
constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
constexpr Vec3& operator-=(Vec3& a, Vec3 b) { return a = a - b; }
constexpr double Dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 Cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
constexpr Vec3 Lerp(Vec3 a, Vec3 b, double t) { return a + (b - a) * t; }
constexpr Vec3 Horizontal(Vec3 v) { return {v.x, v.y, 0}; }
inline double Length(Vec3 v) { return std::sqrt(Dot(v, v)); }
inline double Distance(Vec3 a, Vec3 b) { return Length(a - b); }
inline bool IsFinite(Vec3 v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}
// The zero vector stays zero.
inline Vec3 Normalized(Vec3 v) {
  const double length = Length(v);
  return length > 0 ? v / length : Vec3{};
}
// In [0, pi].
double AngleBetween(Vec3 a, Vec3 b);

// A rotation, as a unit quaternion.
struct Quat {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;

  static Quat FromAxisAngle(Vec3 axis, double radians);
  // About the vector's direction, by its length in radians.
  static Quat FromRotationVector(Vec3 radians);
  // Yaw is anticlockwise from east, seen from above. Positive pitch raises the forward axis, and
  // positive roll raises the left one.
  static Quat FromYawPitchRoll(double yaw_rad, double pitch_rad = 0, double roll_rad = 0);
  // Points the forward axis along `direction`, with no roll.
  static Quat Facing(Vec3 direction);
  // The shortest rotation that turns one direction into the other.
  static Quat Between(Vec3 from, Vec3 to);

  friend constexpr bool operator==(const Quat&, const Quat&) = default;
};

// Applies `b`, then `a`.
constexpr Quat operator*(const Quat& a, const Quat& b) {
  return {
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
constexpr Vec3 operator*(const Quat& q, Vec3 v) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = Cross(axis, v) * 2;
  return v + twice * q.w + Cross(axis, twice);
}
constexpr Quat Inverse(const Quat& q) { return {-q.x, -q.y, -q.z, q.w}; }
constexpr double Dot(const Quat& a, const Quat& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
inline bool IsFinite(const Quat& q) { return std::isfinite(Dot(q, q)); }
// Zero, and anything not finite, becomes the identity.
Quat Normalized(const Quat& q);
// Turns the short way round. A `t` outside [0, 1] extrapolates.
Quat Slerp(const Quat& a, const Quat& b, double t);
// At most pi long.
Vec3 RotationVector(const Quat& q);
// In [0, pi].
double AngleBetween(const Quat& a, const Quat& b);
// Of the forward axis, as in Quat::FromYawPitchRoll.
double Yaw(const Quat& q);
double Pitch(const Quat& q);

// A rigid transform. Names read right to left: world_from_body * point_in_body.
struct Pose {
  Vec3 position_m{};
  Quat orientation{};

  friend constexpr bool operator==(const Pose&, const Pose&) = default;
};

constexpr Vec3 operator*(const Pose& pose, Vec3 point_m) {
  return pose.position_m + pose.orientation * point_m;
}
constexpr Pose operator*(const Pose& a, const Pose& b) {
  return {a * b.position_m, a.orientation * b.orientation};
}
constexpr Pose Inverse(const Pose& pose) {
  const Quat back = Inverse(pose.orientation);
  return {back * -pose.position_m, back};
}
inline Pose Interpolate(const Pose& a, const Pose& b, double t) {
  return {Lerp(a.position_m, b.position_m, t), Slerp(a.orientation, b.orientation, t)};
}
inline bool IsFinite(const Pose& pose) {
  return IsFinite(pose.position_m) && IsFinite(pose.orientation);
}

}  // namespace afield
