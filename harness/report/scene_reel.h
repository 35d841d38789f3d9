// What a spectator saw over a whole run: each model, body, line and point of interest, as a track
// of key frames. What stands still costs two keys. When the keys would no longer fit the page, the
// time between them doubles.
#pragma once

#include <array>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "afield/scene.h"
#include "afield/world.h"
#include "harness/report/look_book.h"
#include "io/base/sink.h"

namespace afield {

class SceneReel final : public Sink {
 public:
  // `looks` must outlive it.
  SceneReel(Tick ticks, TickRate rate, LookBook& looks);

  absl::Status OnTick(const Simulation& simulation) override;

  // Appends a line for whatever was left out.
  Value Finish(std::vector<std::string>& thinned) const;

 private:
  // As page/types.js describes a key, less its tick.
  using Numbers = std::array<int64_t, 10>;
  struct Key {
    Tick ticks = 0;
    Numbers numbers{};
  };
  // What cannot change along a track.
  struct Identity {
    std::string_view kind;
    int look = -1;
    EntityId entity{};

    auto operator<=>(const Identity&) const = default;
  };
  struct Sighting {
    Numbers numbers{};
    double reach_m = 0;
  };
  struct Track {
    Identity identity{};
    std::string name{};
    std::vector<Key> keys{};
    Tick until = 0;  // The first frame without it. Zero while it lasts.
  };
  using Frame = std::map<Identity, std::vector<Sighting>>;

  Frame Look(const Simulation& simulation);
  void Continue(const World& world, const Identity& identity, std::span<const Sighting> sightings,
                std::vector<Track*> before);
  void Add(const Key& key, Track& track);
  void Thin();

  TickRate rate_;
  LookBook& looks_;
  Tick finest_;
  Tick interval_;
  Tick ticks_ = 0;
  Scene scene_;
  std::list<Track> tracks_;
  std::map<Identity, std::vector<Track*>> lasting_;
  size_t keys_ = 0;  // A track itself counts as one.
  bool crowded_ = false;
};

}  // namespace afield
