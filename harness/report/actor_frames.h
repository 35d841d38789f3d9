#pragma once

#include <string>
#include <vector>

#include "afield/scene.h"
#include "io/base/sink.h"

namespace afield {

// Where a simulation had its monsters, items and props, at even intervals. The interval doubles
// whenever they would no longer fit the page.
class ActorFrames final : public Sink {
 public:
  explicit ActorFrames(TickRate rate);

  absl::Status OnTick(const Simulation& simulation) override;

  // Appends a line for whatever was left out.
  Value Finish(std::vector<std::string>& thinned) const;

 private:
  struct Actor {
    EntityId entity{};
    std::string name;
    PointOfInterest::Kind kind{};
    Vec3 position_m{};
  };
  using Frame = std::vector<Actor>;

  Frame Look(const Simulation& simulation);
  void Keep(Frame frame);

  TickRate rate_;
  Tick interval_;
  Scene scene_;
  std::vector<Frame> frames_;
  size_t bytes_ = 0;  // About what they will take.
  bool halved_ = false;
  bool crowded_ = false;
};

}  // namespace afield
