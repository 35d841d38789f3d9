#include "core/world/level_assets.h"

#include "afield/text.h"

namespace afield {
namespace {

std::vector<AssetTriangle> ReadAssetTriangles(const ValueReader& in) {
  const ValueReader corners = in["corners_m"];
  const ValueReader colours = in["colours"];
  const std::vector<double> places = corners.Numbers({-1e5, 1e5});
  const size_t count = places.size() / 9;
  const std::vector<double> parts =
      colours.present() ? colours.Numbers({0, 1}) : std::vector<double>(3 * count, 1);
  if (count == 0 || places.size() % 9 != 0) {
    corners.Fail("must list x, y and z of three corners, for each of one or more triangles.");
    return {};
  }
  if (parts.size() != 3 * count) {
    colours.Fail(Cat("must list red, green and blue for each of the ", count, " triangles."));
    return {};
  }
  const auto corner = [&places](size_t i) {
    return Vec3{places[3 * i], places[3 * i + 1], places[3 * i + 2]};
  };
  std::vector<AssetTriangle> triangles;
  for (size_t i = 0; i < 3 * count; i += 3) {
    triangles.push_back(
        {{corner(i), corner(i + 1), corner(i + 2)}, {parts[i], parts[i + 1], parts[i + 2]}});
  }
  return triangles;
}

}  // namespace

std::vector<LevelAsset> ReadLevelAssets(const ValueReader& root) {
  std::vector<LevelAsset> assets;
  for (const auto& [name, in] : root["assets"].Members()) {
    if (in.Peek().Find("file") != nullptr) {
      in.Unchecked();
      in.Fail("names a file, which only a level's own file may do. Give that file to --level.");
    } else {
      assets.push_back({name, in["tinted"].FlagOr(false), ReadAssetTriangles(in)});
    }
  }
  return assets;
}

}  // namespace afield
