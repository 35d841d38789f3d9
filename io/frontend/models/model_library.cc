#include "io/frontend/models/model_library.h"

namespace afield::frontend {

ModelLibrary::ModelLibrary(std::span<const LevelAsset> assets) {
  for (const auto table :
       {CreatureFigures(), WeaponFigures(), ItemFigures(), EffectFigures(), CityFigures()}) {
    for (const FigureEntry& entry : table) figures_.emplace(entry.name, entry.make());
  }
  for (const LevelAsset& asset : assets) {
    Figure& figure = figures_[asset.name];
    figure.limbs.clear();
    Mesh& mesh = figure.Add();
    for (const AssetTriangle& triangle : asset.triangles) {
      const auto& [a, b, c] = triangle.corners_m;
      mesh.Triangle(a, b, c, {triangle.colour, asset.tinted});
    }
  }
  cube_.Box({}, {2, 2, 2}, Tinted());
  fine_sphere_.Ball({}, 1, Tinted(), 12);
  coarse_sphere_.Ball({}, 1, Tinted(), 5);
  cylinder_.Rod(-kUp, kUp, 1, Tinted(), 24);
  glowing_sphere_.Ball({}, 1, kTintedGlow, 6);
  constexpr int kSides = 16;
  const auto rim = [](int side) {
    return Quat::FromYawPitchRoll(2 * kPi * side / kSides) * kForward;
  };
  for (int side = 0; side < kSides; ++side)
    disc_.Triangle({}, rim(side), rim(side + 1), kTintedGlow);
}

const Figure& ModelLibrary::Find(std::string_view name) const {
  const auto found = figures_.find(name);
  return found != figures_.end() ? found->second : unknown_;
}

}  // namespace afield::frontend
