// Truncated power series. Their coefficients are exact fractions that the compiler rounds.
#pragma once

#include <array>
#include <cstddef>

namespace afield {

// 1/first!, 1/(first + step)!, and so on.
template <size_t N>
constexpr std::array<double, N> InverseFactorials(int first, int step) {
  std::array<double, N> terms{};
  double factorial = 1;
  int n = 1;
  for (size_t i = 0; i < N; ++i) {
    for (; n <= first + step * static_cast<int>(i); ++n) factorial *= n;
    terms[i] = 1 / factorial;
  }
  return terms;
}

// 1/first, 1/(first + 2), and so on.
template <size_t N>
constexpr std::array<double, N> InverseOddNumbers(int first) {
  std::array<double, N> terms{};
  for (size_t i = 0; i < N; ++i) terms[i] = 1.0 / (first + 2 * static_cast<int>(i));
  return terms;
}

// terms[0] + terms[1] x + terms[2] x^2 + ... Even and odd powers make two chains of arithmetic,
// which a CPU runs side by side.
template <size_t N>
constexpr double Polynomial(const std::array<double, N>& terms, double x) {
  static_assert(N % 2 == 0);
  const double square = x * x;
  double even = terms[N - 2];
  double odd = terms[N - 1];
#pragma GCC unroll 8
  for (size_t i = N - 2; i > 0; i -= 2) {
    even = even * square + terms[i - 2];
    odd = odd * square + terms[i - 1];
  }
  return even + odd * x;
}

// To the nearest whole number, for magnitudes under 2^51: the sum has no room for a fraction.
constexpr double NearestWhole(double x) { return x + 0x1.8p52 - 0x1.8p52; }

}  // namespace afield
