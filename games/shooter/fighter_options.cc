#include "fighter_options.h"

#include <algorithm>

#include "afield/role.h"

namespace afield {

FighterOptions ReadFighterOptions(const ValueReader& in) {
  constexpr Range kPlace{-1e6, 1e6};
  const FighterOptions usual;
  FighterOptions options{
      .player = static_cast<int>(in["player"].IntegerOr(1, {1, kMaxPlayers})),
      .moves = static_cast<FighterOptions::Moves>(
          in["moves"].ChoiceOr(0, {"walking", "standing", "keyboard", "joystick"})),
      .aims_by_head = in["aims_by"].ChoiceOr(0, {"gun", "head"}) == 1,
      .evades = in["evades"].FlagOr(usual.evades),
      .speed_mps = in["speed_mps"].NumberOr(usual.speed_mps, {0.1, 8}),
      .eye_height_m = in["eye_height_m"].NumberOr(usual.eye_height_m, {1, 2}),
      .range_m = in["range_m"].NumberOr(usual.range_m, {0, 100}),
      .wobble_rad = Radians(in["wobble_deg"].NumberOr(Degrees(usual.wobble_rad), {0, 45})),
      .rate_hz = in["rate_hz"].IntegerOr(usual.rate_hz, {10, 1000})};
  if (in["start_m"].present()) options.start_m = in["start_m"].Vector(kPlace);
  if (const ValueReader area = in["area_m"]; area.present()) {
    const std::vector<double> edges = area.Numbers(kPlace);
    if (edges.size() == 4 && edges[0] <= edges[2] && edges[1] <= edges[3]) {
      options.area = {{edges[0], edges[1]}, {edges[2], edges[3]}};
    } else {
      area.Fail("give four numbers: west, south, east and north.");
    }
  }
  return options;
}

}  // namespace afield
