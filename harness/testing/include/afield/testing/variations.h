// Properties over what people really did: parts of a trace, a little moved and spoilt.
//
//   static const RecordedPlay recording("traces/session.mcap");
//   TestWorld world(SabreGame(), recording.level_json(), {.rig_json = recording.rig_json()});
//   world.Feed(recording.Varied(*AnyVariation(recording)));
//   world.Play();
#pragma once

#include <rapidcheck.h>

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "afield/source.h"

namespace afield {

struct Variation {
  Time from{};  // This moment of the recording starts the run, so it also moves the ticks' phase.
  Duration lasts = Seconds(10);
  Vec3 shift_m{};        // Of every pose and fix, whatever its device's axes and units.
  std::string faults{};  // As for --faults.
  uint64_t seed = 0;     // Of the faults.

  friend bool operator==(const Variation&, const Variation&) = default;
};

// The samples of a trace of any game, in memory. As with TestWorld, a mistake such as a missing or
// damaged file throws std::runtime_error.
class RecordedPlay {
 public:
  explicit RecordedPlay(const std::string& trace_path);

  // A level that was laid at the first fix stays there, whichever part is played.
  const std::string& level_json() const { return level_json_; }
  const std::string& rig_json() const { return rig_json_; }
  // Until its last sample.
  Duration length() const { return samples_.back().arrival - Time{}; }

  // For TestWorld::Feed, before the first step. What still holds from before the part is kept, as
  // by `afield cut`.
  std::unique_ptr<Source> Varied(const Variation& variation) const;

 private:
  struct Index;

  std::string level_json_;
  std::string rig_json_;
  std::deque<Sample> samples_;
  std::shared_ptr<const Index> index_;
  // What a metre along each of x, y and z is in a stream's poses.
  std::map<StreamId, std::vector<Vec3>> metres_;
};

struct AnyVariationOptions {
  Duration longest = Seconds(10);
  double max_shift_m = 0.1;  // Along each of x and y.
  bool faults = true;        // Whether half of the cases get faults, as from --faults random.
};

// It shrinks towards a short and early part, unmoved and with no faults.
rc::Gen<Variation> AnyVariation(const RecordedPlay& recording,
                                const AnyVariationOptions& options = {});

std::ostream& operator<<(std::ostream& out, const Variation& variation);

}  // namespace afield
