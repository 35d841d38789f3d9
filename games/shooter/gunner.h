// The fighter bot's shooting, which goes by the scene's points and facts.
#pragma once

#include <optional>

#include "afield/random.h"
#include "afield/scene.h"
#include "afield/world.h"
#include "fighter_options.h"

namespace afield {

// A bot's aim and trigger finger, with a person's delay and an unsteady hand.
class Gunner {
 public:
  Gunner(const FighterOptions& options, Random random);

  // Sets the aim at once.
  void Face(const Quat& aim) { aim_ = aim; }
  // Picks the nearest hostile that can be seen from `from_m`.
  void Look(const World& world, const Scene& scene, Vec3 from_m, Time now);
  // Turns for one sample's time towards the target or, without one, the direction `idle`.
  Quat Aim(Vec3 from_m, Vec3 idle, Time now);
  // The button that goes down or up now, if any.
  std::optional<ButtonEdge> Work(Time now);

 private:
  double range_m_;
  double wobble_rad_;
  double period_s_;
  Random random_;
  std::optional<PointOfInterest> target_;
  Time seen_at_{};
  Quat aim_{};
  Vec3 tremor_rad_{};
  bool on_target_ = false;
  bool wrong_weapon_ = false;
  std::optional<ButtonEdge> held_;
  Time next_edge_{};
};

}  // namespace afield
