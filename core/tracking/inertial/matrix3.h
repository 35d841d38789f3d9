#pragma once

#include "afield/math.h"
#include "afield/state.h"

namespace afield {

// By its columns, which are where it takes the three axes.
struct Matrix3 {
  Vec3 x{};
  Vec3 y{};
  Vec3 z{};

  static constexpr Matrix3 Diagonal(double value) {
    return {{value, 0, 0}, {0, value, 0}, {0, 0, value}};
  }
  static constexpr Matrix3 Of(const Quat& q) { return {q * kForward, q * kLeft, q * kUp}; }

  void Visit(StateVisitor& state) {
    state.Field("x", x);
    state.Field("y", y);
    state.Field("z", z);
  }
};

constexpr Matrix3 operator*(const Matrix3& m, double s) { return {m.x * s, m.y * s, m.z * s}; }
constexpr Matrix3 operator+(const Matrix3& a, const Matrix3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
constexpr Matrix3 operator-(const Matrix3& a, const Matrix3& b) { return a + b * -1; }
constexpr Matrix3& operator+=(Matrix3& a, const Matrix3& b) { return a = a + b; }
constexpr Vec3 operator*(const Matrix3& m, Vec3 v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
constexpr Matrix3 operator*(const Matrix3& a, const Matrix3& b) {
  return {a * b.x, a * b.y, a * b.z};
}
constexpr Matrix3 Transposed(const Matrix3& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
// The vector that `m`, which must not be singular, takes to `v`.
constexpr Vec3 Solve(const Matrix3& m, Vec3 v) {
  return Vec3{Dot(v, Cross(m.y, m.z)), Dot(v, Cross(m.z, m.x)), Dot(v, Cross(m.x, m.y))} /
         Dot(m.x, Cross(m.y, m.z));
}

}  // namespace afield
