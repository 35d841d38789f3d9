#include "afield/math.h"

namespace afield {
namespace {

Vec3 VectorPart(const Quat& q) { return {q.x, q.y, q.z}; }

Quat FromParts(Vec3 v, double w) { return {v.x, v.y, v.z, w}; }

double YawOf(Vec3 direction) {
  // Adding zero turns -0 into 0, so that due west is pi and straight up is 0.
  return Atan2(direction.y + 0.0, direction.x + 0.0);
}

double PitchOf(Vec3 direction) { return Atan2(direction.z, Length(Horizontal(direction))); }

}  // namespace

double AngleBetween(Vec3 a, Vec3 b) { return Atan2(Length(Cross(a, b)), Dot(a, b) + 0.0); }

Quat Quat::FromAxisAngle(Vec3 axis, double radians) {
  const double length = Length(axis);
  if (length == 0) return {};
  return FromParts(axis / length * Sin(radians / 2), Cos(radians / 2));
}

Quat Quat::FromRotationVector(Vec3 radians) {
  // A gyro's step is small enough for a short series, which needs no root and no division.
  const double square = Dot(radians, radians) / 4;
  if (square < 1e-3) {
    const double sinc = 1 - square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040)));
    const double cos =
        1 -
        square * (1.0 / 2 - square * (1.0 / 24 - square * (1.0 / 720 - square * (1.0 / 40320))));
    return FromParts(radians * (sinc / 2), cos);
  }
  const double half_rad = std::sqrt(square);
  return FromParts(radians * (Sin(half_rad) / (2 * half_rad)), Cos(half_rad));
}

Quat Quat::FromYawPitchRoll(double yaw_rad, double pitch_rad, double roll_rad) {
  Quat q{0, 0, Sin(yaw_rad / 2), Cos(yaw_rad / 2)};
  if (pitch_rad != 0) q = q * Quat{0, -Sin(pitch_rad / 2), 0, Cos(pitch_rad / 2)};
  if (roll_rad != 0) q = q * Quat{Sin(roll_rad / 2), 0, 0, Cos(roll_rad / 2)};
  return q;
}

Quat Quat::Facing(Vec3 direction) { return FromYawPitchRoll(YawOf(direction), PitchOf(direction)); }

Quat Quat::Between(Vec3 from, Vec3 to) {
  const Vec3 a = Normalized(from);
  const Vec3 b = Normalized(to);
  if (a == Vec3{} || b == Vec3{}) return {};
  // Unlike 1 + Dot(a, b), the bisector keeps its digits when the two are nearly opposite.
  const Vec3 bisector = a + b;
  const double square = Dot(bisector, bisector);
  if (square < 1e-24) {
    const Vec3 aside = std::abs(a.z) < 0.9 ? kUp : kLeft;
    return FromParts(Normalized(aside - a * Dot(aside, a)), 0);
  }
  return Normalized(FromParts(Cross(a, bisector), square / 2));
}

Quat Normalized(const Quat& q) {
  const double length = std::sqrt(Dot(q, q));
  if (!(length > 1e-150) || !std::isfinite(length)) return {};
  return {q.x / length, q.y / length, q.z / length, q.w / length};
}

Quat Slerp(const Quat& a, const Quat& b, double t) {
  if (t == 0 || a == b) return a;
  if (t == 1) return b;
  return a * Quat::FromRotationVector(RotationVector(Inverse(a) * b) * t);
}

Vec3 RotationVector(const Quat& q) {
  const double sine = Length(VectorPart(q));
  if (sine == 0) return {};
  const double radians = 2 * Atan2(sine, std::abs(q.w));
  return VectorPart(q) * ((q.w < 0 ? -radians : radians) / sine);
}

double AngleBetween(const Quat& a, const Quat& b) {
  const Quat turn = Inverse(a) * b;
  return 2 * Atan2(Length(VectorPart(turn)), std::abs(turn.w));
}

double Yaw(const Quat& q) { return YawOf(q * kForward); }

double Pitch(const Quat& q) { return PitchOf(q * kForward); }

}  // namespace afield
