// Where a simulation had the players' heads, hands, guns and markers, once their sensors were
// fused.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "afield/role.h"
#include "harness/report/page_values.h"
#include "io/base/sink.h"

namespace afield {

class PlayerPaths final : public Sink {
 public:
  // Spaces its points so that a run this long, with this many roles, fits the page.
  PlayerPaths(Tick ticks, TickRate rate, int roles);

  absl::Status OnTick(const Simulation& simulation) override;

  // A few hundred of the places where heads were.
  std::span<const Vec3> heads_m() const { return heads_m_; }
  // Appends a line for whatever was left out.
  Value Finish(std::vector<std::string>& thinned) &&;

 private:
  struct Trail {
    Value::Array points{};
    int state = -1;  // At the last point.
  };

  TickRate rate_;
  Tick ticks_;
  Tick interval_;
  int changes_ = 0;  // Points that were added only because tracking came or went.
  std::map<Role, Trail> trails_;
  EvenPicker head_picker_;
  std::vector<Vec3> heads_m_;
};

}  // namespace afield
