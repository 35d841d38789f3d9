#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "harness/report/page_values.h"
#include "io/base/sink.h"

namespace afield {

// Where a simulation had the players' heads, once their sensors were fused.
class PlayerPaths final : public Sink {
 public:
  // Spaces its points so that a run this long, with this many players, fits the page.
  PlayerPaths(Tick ticks, TickRate rate, int players);

  absl::Status OnTick(const Simulation& simulation) override;

  // A few hundred of the places where they were.
  std::span<const Vec3> heads_m() const { return heads_m_; }
  // Appends a line for whatever was left out.
  Value Finish(std::vector<std::string>& thinned) &&;

 private:
  TickRate rate_;
  Tick interval_;
  std::map<int, Value::Array> paths_;
  EvenPicker head_picker_;
  std::vector<Vec3> heads_m_;
};

}  // namespace afield
