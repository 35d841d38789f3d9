#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "afield/sample.h"
#include "afield/world.h"
#include "harness/report/page_values.h"

namespace afield {

// How the Earth lies under a level.
struct EarthPlacement {
  Geodetic place{};
  Vec3 position_m{};    // Of that place, in the level.
  double turn_rad = 0;  // From east to the level's x axis, anticlockwise.

  // Missing if no anchor or fix has settled it.
  static std::optional<EarthPlacement> Of(const World& world);
};

// Where heads' streams said that they were, before any rig or filter.
class RecordedPaths {
 public:
  // Every sample of a head is counted first, and then every one is added, in the same order.
  void Count(const Sample& sample);
  void Add(const Sample& sample, int player);

  // As the level lays itself out, if the run cannot be simulated.
  std::optional<EarthPlacement> GuessPlacement(const Anchor& anchor) const;
  // Appends a line for whatever was left out. Poses are in a tracker's own frame, so they are of
  // use only where there is nothing better.
  Value Finish(const std::optional<EarthPlacement>& earth, bool with_poses,
               std::vector<std::string>& thinned) const;

 private:
  struct Report {
    Time time{};
    int player = 1;
    std::variant<Geodetic, Vec3> place{};
  };
  struct Series {
    int64_t count = 0;
    std::vector<Report> kept{};
    // By player, so that players who report in turn are all kept.
    std::map<int, EvenPicker> pickers{};
  };

  Series fixes_;
  Series poses_;
};

}  // namespace afield
