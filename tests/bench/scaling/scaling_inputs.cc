#include "tests/bench/scaling/scaling_inputs.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "sim/rooms/synthetic_room.h"

namespace afield {

std::string DanceTable(int seconds) {
  std::string table = "t,device,x,y,z,qx,qy,qz,qw\n";
  for (int step = 0; step < seconds * 90; ++step) {
    const double t_s = step / 90.0;
    for (const auto& [name, x_m] : {std::pair{"head", 0.0}, {"right", 0.3}, {"left", -0.3}}) {
      const double swing = std::sin(t_s * 3 + x_m) * std::sin(t_s * 0.7) * (0.05 + std::abs(x_m));
      absl::StrAppendFormat(&table, "%.6f,%s,%.4f,%.4f,-0.2,%.5f,0,0,%.5f\n", t_s, name, x_m,
                            1.5 + swing, std::sin(swing), std::cos(swing));
    }
  }
  return table;
}

std::string TownMap(int buildings) {
  const int in_row = static_cast<int>(std::ceil(std::sqrt(buildings)));
  std::string map = R"({"type": "FeatureCollection", "features": [)";
  for (int i = 0; i < buildings; ++i) {
    const int row = i / in_row;
    const double west = 10 + 0.0006 * (i % in_row);
    const double south = 48 + 0.0004 * row;
    absl::StrAppendFormat(
        &map,
        R"(%5$s{"type": "Feature", "properties": {"building": "yes"}, "geometry": {"type": "Polygon",
        "coordinates": [[[%1$f, %2$f], [%3$f, %2$f], [%3$f, %4$f], [%1$f, %4$f], [%1$f, %2$f]]]}})",
        west, south, west + 0.0002, south + 0.0001, i == 0 ? "" : ",");
  }
  return map + "]}";
}

std::string RoomMesh(double floor_m2) {
  const double side_m = std::sqrt(floor_m2);
  return ObjText(MakeSyntheticRoom({.seed = 25,
                                    .size_m = {side_m, side_m, 2.6},
                                    .furniture = static_cast<int>(floor_m2 / 6),
                                    .noise_m = 0.003})
                     .chunks);
}

}  // namespace afield
