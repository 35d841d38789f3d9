#include "io/trace/codec/columns.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <numbers>
#include <random>

#include "absl/strings/str_format.h"

namespace afield {
namespace {

using Column = std::vector<uint64_t>;

// Packs it twice in a row, so that the second starts within a byte. Returns the bits for each
// value.
double BitsAfterRoundTrip(const Column& column, bool reals) {
  ColumnWriter writer;
  for (int i = 0; i < 2; ++i) reals ? writer.AddReals(column) : writer.AddIntegers(column);
  ColumnReader reader;
  reader.Start(writer.bytes());
  for (int i = 0; i < 2; ++i) {
    Column read(column.size());
    if (!reader.Take(read) || read != column) return std::numeric_limits<double>::infinity();
  }
  return 4 * static_cast<double>(writer.bytes().size()) / static_cast<double>(column.size());
}

double Printed(double value, int digits, bool significant = false) {
  const std::string text =
      significant ? absl::StrFormat("%.*g", digits, value) : absl::StrFormat("%.*f", digits, value);
  return std::strtod(text.c_str(), nullptr);
}

// `make` is given the row and a random number from -1 to 1.
double BitsOfReals(const std::function<double(int, double)>& make, int rows = 1000) {
  std::mt19937_64 random(1);
  Column column;
  for (int row = 0; row < rows; ++row) {
    const double noise = static_cast<double>(random() >> 11) * 0x1p-52 - 1;
    column.push_back(std::bit_cast<uint64_t>(make(row, noise)));
  }
  return BitsAfterRoundTrip(column, /*reals=*/true);
}

// Each bound is the entropy of the values, and a few bits more.
TEST(Columns, RealsCostWhatTheirSourcesDigitsDo) {
  const auto in_units = [](double unit) {
    return BitsOfReals([unit](int, double noise) { return Printed(noise, 3) * unit; });
  };
  for (const double unit : {1.0, 9.80665, std::numbers::pi / 180, 1852.0 / 3600, 0.0254}) {
    EXPECT_LT(in_units(unit), 11 + 3) << unit;
  }
  EXPECT_LT(in_units(0.001), 11 + 3);
  EXPECT_LT(BitsOfReals([](int, double noise) { return 49 + Printed(30 + noise / 100, 5) / 60; }),
            11 + 3);
  EXPECT_LT(BitsOfReals([](int, double noise) { return static_cast<float>(9.8 + noise); }), 21 + 3);
  EXPECT_LT(BitsOfReals([](int, double n) { return Printed(std::pow(100, n), 6, true); }), 22 + 3);
  EXPECT_LT(BitsOfReals([](int, double noise) { return noise; }), 54 + 4);
}

TEST(Columns, WhatCanBePredictedCostsAlmostNothing) {
  EXPECT_LT(BitsOfReals([](int, double) { return std::numbers::e; }), 0.1);
  EXPECT_LT(BitsOfReals([](int row, double) { return Printed(std::sin(row / 100.0), 4); }), 4);
  EXPECT_LT(BitsOfReals([](int, double noise) { return Printed(noise / 1000, 3); }), 4);  // -0.000
  Column times;
  for (uint64_t row = 0; row < 1000; ++row) times.push_back(row * 11'100'000 + row / 9 * 100'000);
  EXPECT_LT(BitsAfterRoundTrip(times, /*reals=*/false), 2);
}

RC_GTEST_PROP(Columns, AnyWordsReadBack, (uint64_t seed)) {
  std::mt19937_64 random(seed);
  for (int round = 0; round < 30; ++round) {
    const auto digits = static_cast<int>(random() % 16);
    const bool significant = random() % 2 == 0;
    const double scale = std::pow(10, static_cast<int>(random() % 40) - 24);
    const uint64_t way = random() % 5;
    const uint64_t odd_one = random() % 80;
    Column column(1 + random() % 40);
    for (uint64_t& word : column) {
      const double real = (static_cast<double>(random() % 2'000'001) - 1e6) / 1e6 * scale;
      if (way == 0) word = random() >> random() % 64;
      if (way == 1) word = random() % 3 << 63 >> random() % 2;
      if (way == 2) word = std::bit_cast<uint64_t>(double{static_cast<float>(real)});
      if (way > 2) word = std::bit_cast<uint64_t>(Printed(real, digits, significant) * 9.80665);
      if (way == 4) word += random() % 5 - 2;
    }
    if (odd_one < column.size()) column[odd_one] = random();
    RC_ASSERT(std::isfinite(BitsAfterRoundTrip(column, /*reals=*/true)));
    RC_ASSERT(std::isfinite(BitsAfterRoundTrip(column, /*reals=*/false)));
  }
}

TEST(Columns, BytesThatStopShortAreRefused) {
  ColumnWriter writer;
  Column column{1, 500, 3, 1 << 30};
  writer.AddIntegers(column);
  for (size_t size = 0; size < writer.bytes().size(); ++size) {
    ColumnReader reader;
    reader.Start(writer.bytes().substr(0, size));
    EXPECT_FALSE(reader.Take(column)) << size;
  }
}

}  // namespace
}  // namespace afield
