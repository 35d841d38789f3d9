#pragma once

#include <map>
#include <string>

#include "afield/geodesy.h"
#include "afield/simulation.h"

namespace afield {

// Moves a run to another place on Earth, keeping every distance and direction, and takes out the
// names that could tell where it was.
class Relocation {
 public:
  // `from` lands on `to`. `streams` are the run's declarations.
  Relocation(const Geodetic& from, const Geodetic& to, std::span<const Sample> streams);

  void Apply(RunSetup& setup) const;
  void Apply(Sample& sample) const;

 private:
  Geodetic Moved(const Geodetic& place) const;
  // Moves every object that has a latitude and a longitude.
  Value Moved(const Value& value) const;
  Value MovedRig(const Value& rig) const;

  LocalFrame from_;
  LocalFrame to_;
  std::map<std::string, std::string> stream_names_;
};

}  // namespace afield
