#include "harness/calibrate/similarity.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace afield {
namespace {

template <size_t kSize>
using SquareMatrix = std::array<std::array<double, kSize>, kSize>;

// Jacobi's method. It leaves a symmetric matrix's eigenvalues on its diagonal, and returns the
// eigenvectors as rows.
template <size_t kSize>
SquareMatrix<kSize> Diagonalise(SquareMatrix<kSize>& matrix) {
  constexpr int kSweeps = 12;
  SquareMatrix<kSize> vectors{};
  for (size_t i = 0; i < kSize; ++i) vectors[i][i] = 1;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (size_t p = 0; p < kSize; ++p) {
      for (size_t q = p + 1; q < kSize; ++q) {
        if (matrix[p][q] == 0) continue;
        const double angle = std::atan(2 * matrix[p][q] / (matrix[q][q] - matrix[p][p])) / 2;
        const auto turn = [cos = std::cos(angle), sin = std::sin(angle)](double& a, double& b) {
          const double turned = cos * a - sin * b;
          b = sin * a + cos * b;
          a = turned;
        };
        for (size_t k = 0; k < kSize; ++k) turn(matrix[k][p], matrix[k][q]);
        for (size_t k = 0; k < kSize; ++k) turn(matrix[p][k], matrix[q][k]);
        for (size_t k = 0; k < kSize; ++k) turn(vectors[p][k], vectors[q][k]);
      }
    }
  }
  return vectors;
}

Vec3 CentreOfPoints(std::span<const Vec3> points) {
  Vec3 sum;
  for (const Vec3 point : points) sum += point;
  return sum / static_cast<double>(points.size());
}

SquareMatrix<3> CovarianceOf(std::span<const Vec3> a, std::span<const Vec3> b) {
  const Vec3 centre_a = CentreOfPoints(a);
  const Vec3 centre_b = CentreOfPoints(b);
  SquareMatrix<3> sum{};
  for (size_t n = 0; n < a.size(); ++n) {
    const Vec3 u = (a[n] - centre_a) / static_cast<double>(a.size());
    const Vec3 v = b[n] - centre_b;
    const std::array row{u.x, u.y, u.z};
    const std::array column{v.x, v.y, v.z};
    for (size_t i = 0; i < 3; ++i) {
      for (size_t j = 0; j < 3; ++j) sum[i][j] += row[i] * column[j];
    }
  }
  return sum;
}

}  // namespace

// Horn's method: the best rotation is the quaternion with the greatest eigenvalue.
Similarity FitSimilarity(std::span<const Vec3> from, std::span<const Vec3> to) {
  const SquareMatrix<3> covariance = CovarianceOf(from, to);
  const auto [xx, xy, xz] = covariance[0];
  const auto [yx, yy, yz] = covariance[1];
  const auto [zx, zy, zz] = covariance[2];
  SquareMatrix<4> matrix{{{xx + yy + zz, yz - zy, zx - xz, xy - yx},
                          {yz - zy, xx - yy - zz, xy + yx, zx + xz},
                          {zx - xz, xy + yx, yy - xx - zz, yz + zy},
                          {xy - yx, zx + xz, yz + zy, zz - xx - yy}}};
  const SquareMatrix<4> vectors = Diagonalise(matrix);
  size_t best = 0;
  for (size_t i = 1; i < 4; ++i) {
    if (matrix[i][i] > matrix[best][best]) best = i;
  }
  const auto [w, x, y, z] = vectors[best];
  const Quat rotation = Normalized(Quat{x, y, z, w});
  const SquareMatrix<3> own = CovarianceOf(from, from);
  const double scale = matrix[best][best] / (own[0][0] + own[1][1] + own[2][2]);
  return {scale, {CentreOfPoints(to) - rotation * CentreOfPoints(from) * scale, rotation}};
}

std::array<double, 3> SpreadOf(std::span<const Vec3> points) {
  SquareMatrix<3> matrix = CovarianceOf(points, points);
  Diagonalise(matrix);
  std::array<double, 3> spread{};
  for (size_t i = 0; i < 3; ++i) spread[i] = std::sqrt(std::max(matrix[i][i], 0.0));
  std::sort(spread.begin(), spread.end(), std::greater<>());
  return spread;
}

}  // namespace afield
