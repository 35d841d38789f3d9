// Four floats at a time, for the solver. Each operation here is one that IEEE 754 rounds exactly,
// lane by lane, so SSE, NEON and plain code give the same bits. Fused multiply-adds and approximate
// reciprocals do not, and must stay out.
#pragma once

#include <cmath>

#include "afield/math.h"

#if defined(__SSE2__)
#include <xmmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace afield {

using Lanes = float __attribute__((vector_size(16)));

inline Lanes Max(Lanes a, Lanes b) { return a > b ? a : b; }
inline Lanes Splat(float value) { return Lanes{value, value, value, value}; }

inline bool AnyPositive(Lanes v) {
#if defined(__SSE2__)
  return _mm_movemask_ps(_mm_cmpgt_ps(v, Lanes{})) != 0;
#else
  return v[0] > 0 || v[1] > 0 || v[2] > 0 || v[3] > 0;
#endif
}

inline Lanes Sqrt(Lanes v) {
#if defined(__SSE2__)
  return _mm_sqrt_ps(v);
#elif defined(__aarch64__)
  return vsqrtq_f32(v);
#else
  return Lanes{std::sqrt(v[0]), std::sqrt(v[1]), std::sqrt(v[2]), std::sqrt(v[3])};
#endif
}

// One vector and a fourth number.
inline Lanes Packed(Vec3 v, double w = 0) {
  using Doubles = double __attribute__((vector_size(32)));
  return __builtin_convertvector((Doubles{v.x, v.y, v.z, w}), Lanes);
}
inline Vec3 Unpacked(Lanes v) { return {v[0], v[1], v[2]}; }
inline float SumOfThree(Lanes v) { return v[0] + v[1] + v[2]; }

inline void Transpose(Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
  const Lanes ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const Lanes ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const Lanes cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  const Lanes cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  a = __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5);
  b = __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7);
  c = __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5);
  d = __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7);
}

// Four vectors.
struct Vec3Lanes {
  Lanes x;
  Lanes y;
  Lanes z;

  static Vec3Lanes All(Vec3 v) {
    const Lanes packed = Packed(v);
    return {Splat(packed[0]), Splat(packed[1]), Splat(packed[2])};
  }
  // From four packed ones, whose fourth numbers go to `w`.
  static Vec3Lanes Of(Lanes a, Lanes b, Lanes c, Lanes d, Lanes* w = nullptr) {
    Transpose(a, b, c, d);
    if (w != nullptr) *w = d;
    return {a, b, c};
  }
  void Store(Lanes& a, Lanes& b, Lanes& c, Lanes& d) const {
    Lanes first = x;
    Lanes second = y;
    Lanes third = z;
    Lanes fourth{};
    Transpose(first, second, third, fourth);
    a = first;
    b = second;
    c = third;
    d = fourth;
  }
};

inline Vec3Lanes operator+(const Vec3Lanes& a, const Vec3Lanes& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Vec3Lanes operator-(const Vec3Lanes& a, const Vec3Lanes& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Vec3Lanes operator*(const Vec3Lanes& v, Lanes s) { return {v.x * s, v.y * s, v.z * s}; }
inline Lanes Dot(const Vec3Lanes& a, const Vec3Lanes& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Vec3Lanes Cross(const Vec3Lanes& a, const Vec3Lanes& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

}  // namespace afield
