#include "io/levels/maps/open_ground.h"

#include <algorithm>
#include <array>

#include "afield/random.h"
#include "afield/text.h"

namespace afield {
namespace {

// More than a person is wide, and about a good GPS fix's error.
constexpr double kWallClearanceM = 2;
constexpr double kOutskirtsM = 30;
// The stocked ground is a few minutes' walk across, however large the map is.
constexpr double kStockedReachM = 250;
constexpr double kGroundForEachM2 = 3000;
constexpr double kEntitySpacingM = 2;

constexpr int kWelcomers = 3;

Region Rectangle(const Bounds& box) {
  return Region::Inside(
      std::array{box.low, Vec3{box.high.x, box.low.y}, box.high, Vec3{box.low.x, box.high.y}});
}

Region Square(Vec3 centre, double reach_m) {
  const Vec3 half{reach_m, reach_m, 0};
  return Rectangle({centre - half, centre + half});
}

Region OpenGround(std::span<const Region> buildings, std::span<const Region> hazards) {
  // Beyond the stocked square, so that a street is not cut off where it leaves the square.
  const Bounds around{{-2 * kStockedReachM, -2 * kStockedReachM, 0},
                      {2 * kStockedReachM, 2 * kStockedReachM, 0}};
  Bounds built;
  built.Add({});
  std::vector<Region> near;
  for (const Region& building : buildings) {
    const Bounds extent = building.Extent();
    if (!extent.Meets(around, 2 * kOutskirtsM)) continue;
    near.push_back(building.GrownBy(kWallClearanceM));
    built.Add(extent.low);
    built.Add(extent.high);
  }
  const Vec3 margin{kOutskirtsM, kOutskirtsM, 0};
  const Region town = Rectangle({built.low - margin, built.high + margin});
  return town.Without(Region::UnionOf(near))
      .LargestPiece()
      .Without(town.Without(Square({}, kStockedReachM)))
      .Without(Region::UnionOf(hazards));
}

// Draws points from a region, more densely near the start.
class Scatterer {
 public:
  explicit Scatterer(const Region& ground) : ground_(ground), extent_(ground.Extent()) {}

  void Scatter(const Stock& stock, int count, Random random, LevelDraft& level) const {
    constexpr int kTriesEach = 100;
    int placed = 0;
    for (int tries = 0; placed < count && tries < count * kTriesEach; ++tries) {
      const bool welcomes = placed < kWelcomers && tries < count * kTriesEach / 2;
      const Vec3 exact =
          welcomes ? Around(level.start_m, stock, random) : Anywhere(level.start_m, random);
      const Vec3 spot{std::round(exact.x * 100) / 100, std::round(exact.y * 100) / 100, 0};
      const auto crowds = [spot](const EntityDraft& other) {
        return Distance(other.position_m, spot) < kEntitySpacingM;
      };
      if (Distance(spot, level.start_m) < stock.nearest_m ||
          std::any_of(level.entities.begin(), level.entities.end(), crowds) ||
          !ground_.Contains(spot)) {
        continue;
      }
      const Vec3 to_start = level.start_m - spot;
      const double yaw_deg = welcomes ? std::round(Degrees(Atan2(to_start.y, to_start.x)))
                                      : static_cast<double>(random.Integer(-179, 180));
      level.entities.push_back(
          {stock.deck[static_cast<size_t>(placed++) % stock.deck.size()], spot, yaw_deg});
    }
    if (placed < count) {
      level.unsupported.Add(Cat(count - placed, " ", stock.noun, "s that found no open ground"));
    }
  }

 private:
  static Vec3 Around(Vec3 start_m, const Stock& stock, Random& random) {
    const Quat bearing = Quat::FromYawPitchRoll(random.Uniform(-kPi, kPi));
    return start_m + bearing * kForward * random.Uniform(stock.nearest_m, stock.welcome_m);
  }

  Vec3 Anywhere(Vec3 start_m, Random& random) const {
    const double x = random.Uniform(extent_.low.x, extent_.high.x);
    const double y = random.Uniform(extent_.low.y, extent_.high.y);
    return Lerp(start_m, {x, y, 0}, random.Uniform(0.3, 1));
  }

  const Region& ground_;
  Bounds extent_;
};

}  // namespace

absl::Status StockOpenGround(std::span<const Region> buildings, std::span<const Region> hazards,
                             const WorldOptions& options, LevelDraft& level) {
  const Region ground = OpenGround(buildings, hazards);
  if (ground.empty()) {
    return BadInput(options.path, ": there is no open ground within ", kStockedReachM,
                    " m of the anchor. Give --anchor LAT,LON where there is some.");
  }
  // Not in an alley, if there is anywhere better.
  const Region roomy = ground.GrownBy(-kWallClearanceM);
  level.start_m = (roomy.empty() ? ground : roomy).NearestTo({});
  level.entities.push_back({"start", level.start_m, 90});

  const int usual = static_cast<int>(std::max(ground.AreaM2() / kGroundForEachM2, 6.0));
  const Scatterer scatterer(ground);
  for (const Stock& stock : options.stocking.stocks) {
    if (stock.deck.empty()) continue;
    const auto asked = options.counts.find(stock.noun);
    const int count =
        asked != options.counts.end() ? asked->second : static_cast<int>(usual * stock.density);
    scatterer.Scatter(stock, count, Random(options.seed, stock.noun + "s"), level);
  }
  return absl::OkStatus();
}

}  // namespace afield
