// Starting a run in the middle of a recording, for `cut` and `shrink`.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "afield/geodesy.h"
#include "afield/sample.h"

namespace afield {

// Makes the samples of a new run from those of an old one after some time. Of the earlier ones it
// keeps what still holds then: declarations, calibration, scan patches, held buttons and axes.
class Window {
 public:
  explicit Window(Time from) : from_(from) {}
  // A window that begins at another time, and remembers what this one has been given so far.
  Window MovedTo(Time from) const {
    Window moved = *this;
    moved.from_ = from;
    return moved;
  }

  // Takes all of the old run's samples, in order.
  void Take(const Sample& sample, std::vector<Sample>& out);
  // After the last, in case none came late enough.
  void Flush(std::vector<Sample>& out);

  // What Take does with a sample that is before the window.
  void Remember(const Sample& sample);

 private:
  Sample Shifted(Sample sample) const;

  Time from_;
  std::set<StreamId> synchronised_;
  std::vector<Sample> standing_;
  // The last of each thing that a later sample replaces, by stream and what it is. Copies of a
  // window share them, since scan patches are large.
  std::map<std::pair<StreamId, std::string>, std::shared_ptr<const Sample>> latest_;
  std::map<StreamId, Sample> last_poses_;
};

// Null unless the sample is a fix with a usable position.
const GnssFix* SoundFixIn(const Sample& sample);

// Whether a fix is the zeros that some receivers give for no position, in a run that is elsewhere.
bool IsStrayZero(const GnssFix& fix, const Geodetic& elsewhere);

// Gives a level that is laid wherever a run starts the place that this run's first fix gave it, so
// that a window of the run is played in the same part of the level.
void PinLevel(const GnssFix& first_fix, Value& level);

}  // namespace afield
