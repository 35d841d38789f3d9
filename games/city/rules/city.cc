#include "city.h"

#include "afield/embedded_file.h"
#include "city_state.h"
#include "mayor_bot.h"
#include "present.h"
#include "strolling.h"
#include "traffic.h"

namespace afield {

std::span<const EmbeddedFile> CityFiles();

namespace city {
namespace {

class City final : public Game {
 public:
  explicit City(const GameSetup& setup) : rules_(ReadCityRules(setup)), state_(rules_) {
    for (const auto& kind : rules_.buildings) setup.vocabulary.texts["what"].push_back(kind.name);
  }

  void Start(World& world) override { state_.town.Start(world); }

  void Act(World& world) override {
    Town& town = state_.town;
    town.Follow(world);
    if (state_.builders.Work(world, town.land())) town.NoteWork(world);
    if (town.ChangedIn(world.tick())) state_.traffic.Tow(town.land());
    if (world.now() - state_.last_beat >= rules_.beat) Beat(world);
    // A player who walked off now would never be set down on a road.
    if (!state_.IsBeingFounded()) StrollPlayers(world, town.land());
  }

  void Present(const World& world, const Viewer& viewer, Scene& scene) const override {
    PresentCity(world, state_, viewer, scene);
  }

  void Visit(StateVisitor& state) override { state_.Visit(state); }

  const CityState& state() const { return state_; }

 private:
  void Beat(World& world) {
    Land& land = state_.town.land();
    state_.last_beat = world.now();
    MovePeople(land, state_.moving_random);
    if (land.totals().residents >= state_.milestone) {
      world.Raise(Event("population_reached").With("people", state_.milestone));
      state_.milestone = SaturatingAdd(state_.milestone, state_.milestone);
    }
    const int trips = state_.traffic.Beat(land);
    if (trips == 0) return;
    state_.builders.Earn(int64_t{trips} * rules_.fare);
    world.Raise(Event("fares_paid").With("trips", trips).With("funds", state_.builders.funds()));
  }

  const CityRules rules_;
  CityState state_;
};

Vocabulary CityVocabulary() {
  const std::vector<std::string> work{"what", "surface", "centre_m", "funds"};
  return {.events = {{"grid_laid", {"floor_m", "yaw_deg"}},
                     {"city_changed",
                      {"roads_added", "buildings_added", "roads_lost", "buildings_lost"}},
                     {"built", work},
                     {"demolished", work},
                     {"refused", {"action", "why"}},
                     {"tool_chosen", {"what"}},
                     {"fares_paid", {"trips", "funds"}},
                     {"population_reached", {"people"}}},
          .actions = {"build", "demolish", "next_tool"},
          .axes = {"forward", "left"},
          .texts = {{"action", {"build", "demolish"}},
                    {"surface", {"floor", "furniture", "wall", "ceiling"}},
                    {"what", {"road"}},
                    {"why",
                     {"nothing_there", "road_needed", "occupied", "no_road", "no_headroom",
                      "no_funds"}}}};
}

}  // namespace

const CityState& StateOf(const Game& game) { return static_cast<const City&>(game).state(); }

}  // namespace city

GameDefinition CityGame() {
  return {.name = "city",
          .revision = 3,
          .content_json = CityFiles().front().text,
          .vocabulary = city::CityVocabulary(),
          .create = [](const GameSetup& setup) { return std::make_unique<city::City>(setup); },
          .invariants = city::CityInvariants(),
          .create_bot = city::MakeMayorBot};
}

GameDefinition CityWatch::Definition() {
  GameDefinition definition = CityGame();
  definition.create = [this, create = definition.create](const GameSetup& setup) {
    std::unique_ptr<Game> game = create(setup);
    if (game_ == nullptr) game_ = game.get();
    return game;
  };
  return definition;
}

bool CityWatch::IsGrowing() const { return city::StateOf(*game_).town.busy(); }

double CityWatch::LastTicksLoad() const {
  return static_cast<double>(city::StateOf(*game_).town.work()) / city::Town::kWorkPerTick;
}

CityMap CityWatch::Map() const {
  const city::Town& town = city::StateOf(*game_).town;
  const city::Land& land = town.land();
  CityMap map{.floor_m = town.floor_m(),
              .tile_m = land.rules().tile_m,
              .full = land.size() >= city::Land::kMostLots};
  for (city::LotId id = 0; id < land.size(); ++id) {
    if (land.HeightOf(id) == 0) continue;
    const city::Lot& lot = land[id];
    map.tiles.push_back({.building = land.IsRoad(id) ? "" : land.rules().buildings[lot.kind].name,
                         .surface = lot.plot.surface,
                         .world_from_tile = land.PoseOf(lot.plot),
                         .height_m = land.HeightOf(id)});
  }
  return map;
}

}  // namespace afield
