#include "mayor_bot.h"

#include <algorithm>

#include "afield/simulation.h"
#include "afield/text.h"

namespace afield::city {
namespace {

// In the order of the game's actions.
enum class MayorButton : uint8_t { kBuild, kDemolish, kNextTool };

constexpr Duration kMayorPeriod = Milliseconds(50);
constexpr int kPeriodsPerPress = 4;
constexpr int kPeriodsToAim = 16;
// More than there are tools in the built-in content, after which it builds whatever it holds.
constexpr int kMostToolChanges = 8;
constexpr double kMayorSavings = 50;
constexpr double kMayorReachM = 3;
constexpr Vec3 kMayorHandM{0.2, -0.15, -0.3};

class MayorBot final : public Bot {
 public:
  MayorBot(int player, uint64_t seed) : gun_{player, "gun"}, random_(seed, Cat("mayor ", player)) {}

  void Play(const Simulation& seen, Time until, std::vector<Sample>& samples) override {
    next_ = std::max(next_, seen.ticks() == 0 ? Time{} : seen.world().now());
    for (; next_ < until; next_ = next_ + kMayorPeriod) {
      if (periods_++ == 0) {
        samples.push_back(
            {.arrival = next_,
             .payload = StreamDeclaration{
                 .name = Cat("bot/", gun_.ToString()), .role = gun_, .in_world_frame = true}});
      }
      const Pose head = seen.world().PoseAt({.player = gun_.player}, next_).world_from_body;
      const Vec3 hand_m = head * kMayorHandM;
      const Quat wanted = target_m_ ? Quat::Facing(*target_m_ - hand_m) : head.orientation;
      aim_ = Normalized(Slerp(aim_, wanted, 0.5));
      samples.push_back({.arrival = next_, .payload = PoseSample{hand_m, aim_}});
      if (periods_ < acts_at_) continue;
      acts_at_ = periods_ + kPeriodsPerPress;
      seen.Present({gun_.player}, scene_);
      const std::optional<MayorButton> button = Decide(seen.world(), head);
      if (!button) continue;
      for (const bool pressed : {true, false}) {
        samples.push_back(
            {.arrival = next_, .payload = ButtonEdge{static_cast<uint32_t>(*button), pressed}});
      }
    }
  }

 private:
  std::optional<MayorButton> Decide(const World& world, const Pose& head) {
    const ValueReader facts(scene_.facts, "facts");
    if (!target_m_ || built_ || !IsOnTarget(head * kMayorHandM)) {
      target_m_ =
          facts["funds"].NumberOr(0) >= kMayorSavings ? ChooseBuilding(world, head) : std::nullopt;
      acts_at_ = periods_ + kPeriodsToAim;
      cleared_ = built_ = false;
      tool_changes_ = 0;
      return std::nullopt;
    }
    const std::string_view wanted = facts["needs_jobs"].FlagOr(false) ? "shop" : "flats";
    if (facts["tool"].TextOr("") != wanted && tool_changes_++ < kMostToolChanges) {
      return MayorButton::kNextTool;
    }
    built_ = cleared_;
    cleared_ = true;
    return built_ ? MayorButton::kBuild : MayorButton::kDemolish;
  }

  // False if its pointer has met a taller building on the way.
  bool IsOnTarget(Vec3 hand_m) const {
    return std::any_of(scene_.lines.begin(), scene_.lines.end(), [&](const SceneLine& line) {
      return Distance(line.from_m, hand_m) < 0.1 &&
             Distance(line.to_m, target_m_.value_or(Vec3{})) < tile_m_;
    });
  }

  // The foot of a park or house that is ahead, and is seen steeply.
  std::optional<Vec3> ChooseBuilding(const World& world, const Pose& head) {
    const Vec3 hand_m = head * kMayorHandM;
    std::vector<Vec3> feet_m;
    for (const SceneModel& model : scene_.models) {
      if (model.model != "park" && model.model != "house") continue;
      tile_m_ = model.scale;
      const Vec3 way_m = model.pose.position_m - hand_m;
      const Vec3 way = Normalized(way_m);
      if (Length(way_m) < kMayorReachM && Dot(way, head.orientation * kForward) > 0.7 &&
          Dot(way, model.pose.orientation * kUp) < -0.65) {
        feet_m.push_back(model.pose.position_m);
      }
    }
    for (int tries = 0; tries < 8 && !feet_m.empty(); ++tries) {
      const Vec3 foot_m = feet_m[static_cast<size_t>(random_.Integer(0, std::ssize(feet_m) - 1))];
      const Cast sight{
          .from_m = hand_m, .to_m = Lerp(hand_m, foot_m, 0.95), .filter = kBlocksSight};
      if (!world.FirstHit(sight)) return foot_m;
    }
    return std::nullopt;
  }

  Role gun_;
  Random random_;
  Scene scene_;
  Time next_{};
  int64_t periods_ = 0;
  int64_t acts_at_ = kPeriodsToAim;
  Quat aim_{};
  std::optional<Vec3> target_m_;
  double tile_m_ = 0;
  bool cleared_ = false;
  bool built_ = false;
  int tool_changes_ = 0;
};

}  // namespace

std::unique_ptr<Bot> MakeMayorBot(int player, uint64_t seed) {
  return std::make_unique<MayorBot>(player, seed);
}

}  // namespace afield::city
