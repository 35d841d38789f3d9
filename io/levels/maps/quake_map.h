// The grammar of Quake's .map files, standard and Valve 220.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/math.h"

namespace afield {

struct QuakeFace {
  std::array<Vec3, 3> points{};  // In map units, clockwise seen from outside.
  std::string texture{};         // In lower case.
};

struct QuakeBrush {
  int line = 0;
  std::vector<QuakeFace> faces{};
};

struct QuakeEntity {
  struct Property {
    int line = 0;
    std::string text{};
  };

  int line = 0;
  std::string classname{};
  std::map<std::string, Property, std::less<>> properties{};  // The last of a repeated key.
  std::vector<QuakeBrush> brushes{};
};

struct QuakeMap {
  bool valve_220 = false;
  std::vector<QuakeEntity> entities{};
  // The lines of the layers that TrenchBroom is told not to export. What is on them is left out.
  std::vector<int> omitted_layers{};
};

// `text` is UTF-8 whose lines end in a line feed.
bool LooksLikeQuakeMap(std::string_view text);
absl::StatusOr<QuakeMap> ParseQuakeMap(std::string_view text, std::string_view path);

}  // namespace afield
