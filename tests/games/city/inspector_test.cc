// The inspector must be able to fail.
#include "tests/games/city/inspector.h"

#include <gtest/gtest.h>

namespace inspector {
namespace {

// A floor 2 m square, and a shelf 30 cm over one corner of it.
std::vector<Facet> ShelvedFloor() {
  return FacetsOfObj(
      "v 0 0 0\nv 2 0 0\nv 2 0 -2\nv 0 0 -2\nf 1 2 3 4\n"
      "v 0 0.3 0\nv 0.4 0.3 0\nv 0.4 0.3 -0.4\nf 5/1 6/1 7/1\n");
}

Piece RoadAt(double x, double y, double z = 0) { return {true, "floor", {x, y, z}, 0, 0.01}; }
Piece BuildingAt(double x, double y, double height_m) {
  return {false, "floor", {x, y, 0}, 0, height_m};
}
std::string FaultsOf(const std::vector<Piece>& pieces) {
  return Inspect(ShelvedFloor(), 0, 0.2, pieces).Faults();
}

TEST(Inspector, PassesASoundStreetAndMeasuresIt) {
  const Findings findings =
      Inspect(ShelvedFloor(), 0, 0.2, {RoadAt(0.5, 0.1), BuildingAt(0.3, 0.1, 0.29)});
  EXPECT_EQ(findings.Faults(), "");
  EXPECT_NEAR(findings.covered, 0.08 / 4, 0.003);
}

TEST(Inspector, FindsEachKindOfFault) {
  EXPECT_EQ(FaultsOf({RoadAt(1, 1, 0.04)}), "1 floating; ");
  EXPECT_EQ(FaultsOf({RoadAt(1.95, 1)}), "1 floating; ");
  EXPECT_EQ(FaultsOf({RoadAt(1, 1, -0.028)}), "1 cutting the scan; ");
  EXPECT_EQ(FaultsOf({RoadAt(0.5, 0.1), BuildingAt(0.3, 0.1, 0.31)}), "1 cutting the scan; ");
  EXPECT_EQ(FaultsOf({RoadAt(1, 1), RoadAt(1, 1.2), BuildingAt(1, 1.2, 0.1)}), "1 overlapping; ");
  EXPECT_EQ(FaultsOf({RoadAt(1, 1), BuildingAt(1.2, 1.2, 0.1)}), "1 with no road; ");
  EXPECT_EQ(FaultsOf({RoadAt(0.6, 1), RoadAt(1.4, 1)}), "1 networks cut off; ");
}

}  // namespace
}  // namespace inspector
