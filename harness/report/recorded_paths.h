// The sensors' own positions, for a report that has no simulation, and to compare with one that
// has.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "afield/sample.h"
#include "afield/world.h"
#include "harness/report/log_histogram.h"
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
  void Count(const Sample& sample, int player);
  void Add(const Sample& sample, int player);

  // As the level lays itself out, if the run cannot be simulated.
  std::optional<EarthPlacement> GuessPlacement(const Anchor& anchor) const;
  // Appends a line for whatever was left out. Poses are in a tracker's own frame, so they are of
  // use only where there is nothing better.
  Value Finish(const std::optional<EarthPlacement>& earth, bool with_poses, Time end,
               std::vector<std::string>& thinned) const;

 private:
  struct Report {
    Time time{};
    std::variant<Geodetic, Vec3> place{};
    bool lost = false;  // A silence follows.
  };
  // One player's.
  struct Course {
    LogHistogram intervals_s{};
    std::optional<Time> counted{};
    std::optional<EvenPicker> picker{};
    Duration longest_wait{};
    std::optional<Report> last{};
    std::vector<Report> kept{};
  };
  struct Series {
    int64_t count = 0;
    int64_t silences = 0;
    std::optional<Geodetic> first_fix{};
    std::map<int, Course> courses{};
  };

  Series fixes_;
  Series poses_;
};

}  // namespace afield
