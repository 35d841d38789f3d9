// The pieces of a miniature city. Each stands on a tile one unit square, and fronts forward.
#include "city_parts.h"

namespace afield::frontend {
namespace {

constexpr Paint kAsphalt{{0.4, 0.43, 0.52}};
constexpr Paint kPavement{{0.8, 0.79, 0.78}};
constexpr Paint kLawn{{0.45, 0.78, 0.36}};
constexpr Paint kFoliage{{0.16, 0.6, 0.3}};
constexpr Paint kRoofTile{{0.86, 0.36, 0.26}};
constexpr Paint kSlate{{0.42, 0.48, 0.64}};
constexpr Paint kPane{{0.24, 0.52, 0.86}};
constexpr Paint kLitPane = Glowing({1, 0.9, 0.5});
constexpr Paint kRoadLine{{1, 0.9, 0.45}};

constexpr double kPlinth = 0.04;
// How far paint and glass stand proud of what they are on.
constexpr double kProud = 0.008;

Quat QuarterTurns(int turns) { return Quat::FromYawPitchRoll(turns * kPi / 2); }

// Thousands of tiles are in view at once, so flat details are single faces.
void AddPanel(Mesh& mesh, Vec3 centre, Vec3 across, Vec3 along, const Paint& paint) {
  const Vec3 corner = centre - across / 2 - along / 2;
  mesh.Triangle(corner, corner + across, corner + across + along, paint)
      .Triangle(corner, corner + across + along, corner + along, paint);
}

// A box with no underside.
void AddBlock(Mesh& mesh, Vec3 foot, Vec3 size, const Paint& sides, const Paint& top) {
  for (int side = 0; side < 4; ++side) {
    const Quat turn = QuarterTurns(side);
    const double depth = side % 2 == 0 ? size.x : size.y;
    const double width = side % 2 == 0 ? size.y : size.x;
    AddPanel(mesh, foot + turn * Vec3{depth / 2, 0, size.z / 2}, turn * kLeft * width, kUp * size.z,
             sides);
  }
  AddPanel(mesh, foot + kUp * size.z, kForward * size.x, kLeft * size.y, top);
}

Mesh& AddPlot(Figure& figure, const Paint& paint) {
  Mesh& mesh = figure.Add();
  AddBlock(mesh, {}, {1, 1, kPlinth}, paint, paint);
  return mesh;
}

// Rows of windows round a square block, of which a few are lit.
void AddWindows(Mesh& mesh, Vec3 foot, double width, int storeys, int bays) {
  constexpr double kStorey = 0.3;
  const double pitch = width * 0.9 / bays;
  for (int side = 0; side < 4; ++side) {
    const Quat turn = QuarterTurns(side);
    for (int storey = 0; storey < storeys; ++storey) {
      for (int bay = 0; bay < bays; ++bay) {
        const Vec3 place{width / 2 + kProud, (bay - (bays - 1) / 2.0) * pitch,
                         (storey + 0.55) * kStorey};
        const bool lit = bays > 1 && (side * 2 + storey * 3 + bay) % 5 == 0;
        AddPanel(mesh, foot + turn * place, turn * kLeft * (pitch - 0.12), kUp * 0.15,
                 lit ? kLitPane : kPane);
      }
    }
  }
}

// Its ridge runs across the front.
void AddGableRoof(Mesh& mesh, Vec3 foot, double width, double rise, const Paint& paint) {
  const double half = width / 2;
  for (const double way : {-1.0, 1.0}) {
    AddPanel(mesh, foot + Vec3{way * half / 2, 0, rise / 2}, kLeft * (way * width),
             {-way * half, 0, rise}, paint);
    const Vec3 gable = foot + kLeft * (way * (half - 0.04));
    mesh.Triangle(gable + kForward * (way * half), gable - kForward * (way * half),
                  gable + kUp * rise, Tinted());
  }
}

void AddTree(Mesh& mesh, double x, double y, double height) {
  mesh.Taper({x, y, kPlinth}, {x, y, height * 0.3}, 0.035, 0.035, kLeather, 3)
      .Spike({x, y, height * 0.25}, {x, y, height}, height * 0.34, kFoliage);
}

// Bit n of `exits` is a road n quarter turns to the left of forward.
Figure RoadPiece(unsigned exits) {
  constexpr double kWidth = 0.76;
  constexpr double kSurface = kPlinth + kProud;
  constexpr double kVerge = (1 - kWidth) / 2;
  Figure figure;
  Mesh& mesh = AddPlot(figure, kPavement);
  AddPanel(mesh, kUp * kSurface, kForward * kWidth, kLeft * kWidth, kAsphalt);
  const bool junction = exits == 0b1011 || exits == 0b1111;
  for (int side = 0; side < 4; ++side) {
    if ((exits >> side & 1U) == 0) continue;
    const Vec3 out = QuarterTurns(side) * kForward;
    const Vec3 left = Cross(kUp, out);
    AddPanel(mesh, out * (0.5 - kVerge / 2) + kUp * kSurface, out * kVerge, left * kWidth,
             kAsphalt);
    const Vec3 painted = kUp * (kSurface + kProud);
    if (!junction) {
      AddPanel(mesh, out * 0.25 + painted, out * 0.28, left * 0.05, kRoadLine);
      continue;
    }
    for (const double offset : {-0.22, 0.0, 0.22}) {
      AddPanel(mesh, out * 0.41 + left * offset + painted, out * 0.16, left * 0.11, kWhite);
    }
  }
  return figure;
}

template <unsigned kExits>
Figure RoadWithExits() {
  return RoadPiece(kExits);
}

Figure CityPark() {
  Figure figure;
  Mesh& mesh = AddPlot(figure, kLawn);
  AddTree(mesh, -0.22, 0.24, 0.5);
  AddTree(mesh, -0.2, -0.25, 0.42);
  AddTree(mesh, 0.26, -0.24, 0.34);
  AddPanel(mesh, {0.22, 0.2, kPlinth + kProud}, kForward * 0.32, kLeft * 0.36, {{0.4, 0.75, 1}});
  return figure;
}

Figure CityHouse() {
  Figure figure;
  Mesh& mesh = AddPlot(figure, kLawn);
  const Vec3 foot{-0.08, 0, kPlinth};
  AddBlock(mesh, foot, {0.6, 0.6, 0.34}, Tinted(), Tinted());
  AddWindows(mesh, foot, 0.6, 1, 2);
  AddGableRoof(mesh, foot + kUp * 0.34, 0.68, 0.3, kRoofTile);
  AddPanel(mesh, {0.36, 0, kPlinth + kProud}, kForward * 0.28, kLeft * 0.14, kPavement);
  AddPanel(mesh, {0.22 + 2 * kProud, 0, kPlinth + 0.11}, kLeft * 0.1, kUp * 0.22, kLeather);
  return figure;
}

Figure CityShop() {
  Figure figure;
  Mesh& mesh = AddPlot(figure, kPavement);
  const Vec3 foot{-0.08, 0, kPlinth};
  AddBlock(mesh, foot, {0.72, 0.72, 0.66}, Tinted(), kSlate);
  AddWindows(mesh, foot + kUp * 0.32, 0.72, 1, 2);
  AddPanel(mesh, {0.28 + kProud, 0, 0.17}, kLeft * 0.6, kUp * 0.2, kLitPane);
  for (int stripe = -2; stripe <= 2; ++stripe) {
    AddPanel(mesh, {0.38, stripe * 0.144, 0.34}, {0.2, 0, -0.08}, kLeft * 0.144,
             stripe % 2 == 0 ? kRed : kWhite);
  }
  AddBlock(mesh, {-0.2, 0.1, 0.7}, {0.2, 0.28, 0.09}, kSteel, kSteel);
  return figure;
}

Figure CityFlats() {
  Figure figure;
  Mesh& mesh = AddPlot(figure, kPavement);
  AddBlock(mesh, kUp * kPlinth, {0.74, 0.74, 0.95}, Tinted(), Tinted());
  AddWindows(mesh, kUp * kPlinth, 0.74, 3, 2);
  AddGableRoof(mesh, kUp * (kPlinth + 0.95), 0.82, 0.3, kSlate);
  return figure;
}

Figure CityOffice() {
  Figure figure;
  Mesh& mesh = AddPlot(figure, kPavement);
  AddBlock(mesh, kUp * kPlinth, {0.76, 0.76, 1.6}, Tinted(), kSlate);
  AddWindows(mesh, kUp * kPlinth, 0.76, 5, 1);
  AddBlock(mesh, {-0.1, 0.08, kPlinth + 1.6}, {0.34, 0.3, 0.15}, kSteel, kWhite);
  return figure;
}

Figure CityTower() {
  Figure figure;
  Mesh& mesh = AddPlot(figure, kPavement);
  AddBlock(mesh, kUp * kPlinth, {0.78, 0.78, 1.55}, Tinted(), kLawn);
  AddWindows(mesh, kUp * kPlinth, 0.78, 5, 2);
  const Vec3 terrace = kUp * (kPlinth + 1.55);
  AddBlock(mesh, terrace, {0.54, 0.54, 0.95}, Tinted(), kSlate);
  AddWindows(mesh, terrace, 0.54, 3, 1);
  mesh.Spike(terrace + kUp * 0.95, kUp * 3, 0.07, kGold);
  return figure;
}

// Its origin is on the road under its middle.
Figure CityCar() {
  Figure figure;
  Mesh& mesh = figure.Add();
  AddBlock(mesh, kUp * 0.03, {0.46, 0.24, 0.09}, Tinted(), Tinted());
  AddBlock(mesh, {-0.03, 0, 0.12}, {0.24, 0.21, 0.08}, kPane, Tinted());
  for (const double x : {-0.14, 0.14}) {
    mesh.Rod({x, -0.13, 0.045}, {x, 0.13, 0.045}, 0.045, kGunmetal, 6);
    AddPanel(mesh, {0.23 + kProud, x / 2, 0.085}, kLeft * 0.06, kUp * 0.04, kLitPane);
  }
  return figure;
}

}  // namespace

std::vector<Model> CityModels() {
  return {{"road_square", RoadWithExits<0b0000>},
          {"road_end", RoadWithExits<0b0001>},
          {"road_straight", RoadWithExits<0b0101>},
          {"road_bend", RoadWithExits<0b0011>},
          {"road_junction", RoadWithExits<0b1011>},
          {"road_crossing", RoadWithExits<0b1111>},
          {"park", CityPark},
          {"house", CityHouse},
          {"shop", CityShop},
          {"flats", CityFlats},
          {"office", CityOffice},
          {"tower", CityTower},
          {"car", CityCar}};
}

}  // namespace afield::frontend
