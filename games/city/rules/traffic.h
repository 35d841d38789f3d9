// The city's people. They move in and out, and drive from their homes to work, a tile a beat.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "afield/random.h"
#include "land.h"

namespace afield::city {

// How many the city's jobs can keep, whether or not there are homes for them.
int64_t LivelihoodsIn(const Land& land);

// One beat of people moving in, or out if there is too little work.
void MovePeople(Land& land, Random& random);

struct Car {
  std::vector<LotId> route;  // The home, the roads, and the place of work.
  uint32_t step = 1;         // Which of them it is on.
  int waited = 0;            // Beats since it last moved.
  uint8_t paint = 0;

  void Visit(StateVisitor& state);
};

// A car's way across one tile.
struct Passage {
  LotId road = kNoLot;
  size_t from_side = 0;
  size_t to_side = 0;
};

// Missing if that step of the route is no longer a road between the two beside it.
std::optional<Passage> PassageOf(const Land& land, const Car& car, uint32_t step);
// Two cars share a tile only in the opposite lanes of one way across it.
bool Collide(const Passage& a, const Passage& b);

class Traffic {
 public:
  explicit Traffic(uint64_t seed) : random_(seed, "traffic") {}

  // Moves every car that can, and starts new trips. Returns how many trips were completed.
  int Beat(const Land& land);
  // Takes away the cars whose road has gone, or now leads elsewhere.
  void Tow(const Land& land);

  std::span<const Car> cars() const { return cars_; }
  void Visit(StateVisitor& state);

 private:
  bool IsClear(const Passage& passage) const;
  std::vector<LotId> RouteToWork(const Land& land, LotId home);
  void StartTrips(const Land& land);

  Random random_;
  std::vector<Car> cars_;
  std::vector<Passage> passages_;  // During a beat, each car's.
  bool written_ = false;           // Since the last tick's hash.
};

}  // namespace afield::city
