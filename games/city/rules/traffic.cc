#include "traffic.h"

#include <algorithm>
#include <unordered_map>

namespace afield::city {
namespace {

constexpr int64_t kMostCars = 250;
constexpr int64_t kRoadsPerCar = 10;
constexpr int kMostDeparturesPerBeat = 24;
constexpr int kHomesAskedPerBeat = 200;
// How many road tiles a driver looks along for work.
constexpr size_t kRoadsSearched = 150;
// Cars can wait for each other in a ring, so a driver who has waited this long gives up.
constexpr int kPatienceBeats = 6;

bool HasJobs(const Land& land, LotId id) {
  return land.Is(id, LandUse::kBuilding) && land.rules().buildings[land[id].kind].jobs > 0;
}

}  // namespace

int64_t LivelihoodsIn(const Land& land) {
  const CityRules& rules = land.rules();
  return rules.settlers +
         SaturatingCast(static_cast<double>(land.totals().jobs) * rules.people_per_job);
}

void MovePeople(Land& land, Random& random) {
  constexpr LotId kBeatsBetweenVisits = 8;
  const LandTotals& totals = land.totals();
  const int64_t wanted = std::min(totals.homes, LivelihoodsIn(land));
  for (LotId visit = 0; visit <= land.size() / kBeatsBetweenVisits; ++visit) {
    if (totals.residents == wanted) return;
    const auto id = static_cast<LotId>(random.Integer(0, land.size() - 1));
    if (!land.Is(id, LandUse::kBuilding)) continue;
    const int residents = land[id].residents + (totals.residents < wanted ? 1 : -1);
    if (residents >= 0 && residents <= land.rules().buildings[land[id].kind].homes) {
      land.SetResidents(id, residents);
    }
  }
}

void Car::Visit(StateVisitor& state) {
  state.Field("route", route);
  state.Field("step", step);
  state.Field("waited", waited);
  state.Field("paint", paint);
}

std::optional<Passage> PassageOf(const Land& land, const Car& car, uint32_t step) {
  if (step == 0 || size_t{step} + 1 >= car.route.size()) return std::nullopt;
  const LotId road = car.route[step];
  const std::optional<size_t> from = land.SideOf(road, car.route[step - 1]);
  const std::optional<size_t> to = land.SideOf(road, car.route[step + 1]);
  if (!land.IsRoad(road) || !from || !to) return std::nullopt;
  return Passage{road, *from, *to};
}

bool Collide(const Passage& a, const Passage& b) {
  return a.road == b.road && (a.from_side != b.to_side || a.to_side != b.from_side);
}

int Traffic::Beat(const Land& land) {
  written_ |= !cars_.empty();
  passages_.clear();
  for (const Car& car : cars_) {
    passages_.push_back(PassageOf(land, car, car.step).value_or(Passage{}));
  }
  int trips = 0;
  for (size_t i = 0; i < cars_.size(); ++i) {
    Car& car = cars_[i];
    const std::optional<Passage> next = PassageOf(land, car, car.step + 1);
    if (next && IsClear(*next)) {
      passages_[i] = *next;
      ++car.step;
      car.waited = 0;
    } else if (!next || ++car.waited > kPatienceBeats) {
      if (car.step + 2 == car.route.size() && HasJobs(land, car.route.back())) ++trips;
      passages_[i] = {};
      car.route.clear();
    }
  }
  std::erase_if(cars_, [](const Car& car) { return car.route.empty(); });
  StartTrips(land);
  return trips;
}

void Traffic::Tow(const Land& land) {
  std::vector<Car> cars = std::move(cars_);
  cars_.clear();
  passages_.clear();
  for (Car& car : cars) {
    const std::optional<Passage> passage = PassageOf(land, car, car.step);
    if (!passage || !IsClear(*passage)) continue;
    passages_.push_back(*passage);
    cars_.push_back(std::move(car));
  }
  written_ = true;
}

bool Traffic::IsClear(const Passage& passage) const {
  return std::none_of(passages_.begin(), passages_.end(),
                      [&passage](const Passage& other) { return Collide(passage, other); });
}

// The shortest way to any one of the places of work nearby. Empty if there is none.
std::vector<LotId> Traffic::RouteToWork(const Land& land, LotId home) {
  std::unordered_map<LotId, LotId> reached_from{{home, kNoLot}};
  std::vector<LotId> queue{home};
  std::vector<LotId> places;
  for (size_t next = 0; next < std::min(queue.size(), kRoadsSearched); ++next) {
    for (const LotId id : land.Neighbours(queue[next])) {
      const bool road = land.IsRoad(id);
      if (!road && (next == 0 || !HasJobs(land, id))) continue;
      if (reached_from.emplace(id, queue[next]).second) (road ? queue : places).push_back(id);
    }
  }
  if (places.empty()) return {};
  std::vector<LotId> route{places[static_cast<size_t>(random_.Integer(0, std::ssize(places) - 1))]};
  while (route.back() != home) route.push_back(reached_from[route.back()]);
  std::reverse(route.begin(), route.end());
  return route;
}

void Traffic::StartTrips(const Land& land) {
  const LandTotals& totals = land.totals();
  const int64_t room = std::min({kMostCars, totals.roads / kRoadsPerCar + 1, totals.residents});
  int departures = 0;
  for (int asked = 0; asked < kHomesAskedPerBeat; ++asked) {
    if (std::ssize(cars_) >= room || departures == kMostDeparturesPerBeat) return;
    const auto home = static_cast<LotId>(random_.Integer(0, land.size() - 1));
    if (land[home].residents == 0) continue;
    ++departures;
    Car car{.route = RouteToWork(land, home)};
    const std::optional<Passage> passage = PassageOf(land, car, car.step);
    if (!passage || !IsClear(*passage)) continue;
    car.paint = static_cast<uint8_t>(random_.Integer(0, 255));
    passages_.push_back(*passage);
    cars_.push_back(std::move(car));
    written_ = true;
  }
}

void Traffic::Visit(StateVisitor& state) {
  state.Field("random", random_);
  if (!state.written_only() || written_) state.Field("cars", cars_);
  if (state.written_only() || state.restoring()) written_ = false;
}

}  // namespace afield::city
