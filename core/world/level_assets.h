// A level's own models. They are only drawn, so the core does no more than check them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "afield/level.h"
#include "afield/value.h"

namespace afield {

struct AssetTriangle {
  std::array<Vec3, 3> corners_m{};
  Colour colour{};
};

struct LevelAsset {
  std::string name;
  bool tinted = false;  // Its colours are multiplied by the one that the game gives it.
  std::vector<AssetTriangle> triangles{};
};

// Records its mistakes in the reader. One is an asset that still names a file: a trace's level
// must never make afield read another.
std::vector<LevelAsset> ReadLevelAssets(const ValueReader& root);

}  // namespace afield
