// What OpenStreetMap and GeoJSON files have in common.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "afield/geodesy.h"

namespace afield {

using MapTags = std::map<std::string, std::string, std::less<>>;

// Empty if there is no such tag.
inline std::string_view TagOf(const MapTags& tags, std::string_view key) {
  const auto tag = tags.find(key);
  return tag != tags.end() ? std::string_view(tag->second) : std::string_view();
}

struct MapRing {
  std::vector<Geodetic> points{};
  bool is_hole = false;
};

// An area if it has rings, a line if it has a path, and otherwise of no extent that we know.
struct MapFeature {
  std::string place{};  // How to find it in the file: "way 12".
  MapTags tags{};
  std::vector<MapRing> rings{};
  std::vector<std::vector<Geodetic>> paths{};
  std::string defect{};  // Why an area has no rings: "whose outline is not closed".
  bool lacks_a_hole = false;
};

}  // namespace afield
