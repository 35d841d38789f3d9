#pragma once

#include <map>
#include <optional>
#include <string>

#include "afield/geodesy.h"
#include "afield/simulation.h"

namespace afield {

// Moves a run to another place on Earth, keeping every distance and direction, and takes out the
// names that could tell where it was.
class Relocation {
 public:
  // `from` lands on `to` or, without it, the first place that is met does. `streams` are the run's
  // declarations.
  Relocation(const std::optional<Geodetic>& from, const Geodetic& to,
             std::span<const Sample> streams);

  void Apply(RunSetup& setup);
  void Apply(Sample& sample);

 private:
  Geodetic Moved(const Geodetic& place);
  // Moves every object that has a latitude and a longitude.
  Value Moved(const Value& value);
  Value MovedRig(const Value& rig);

  std::optional<LocalFrame> from_;
  LocalFrame to_;
  std::map<std::string, std::string> stream_names_;
};

}  // namespace afield
