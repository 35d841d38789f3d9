// What `cut --move-to` does. It moves a run to another place on Earth, keeping its distances and
// directions, and takes out what could tell where and when it was.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "afield/geodesy.h"
#include "io/trace/trace_reader.h"

namespace afield {

class Relocation {
 public:
  // `from` lands on `to` or, without it, the first place that is met does. Refuses a trace whose
  // poses may be map coordinates.
  static absl::StatusOr<Relocation> Plan(const TraceReader& trace,
                                         const std::optional<Geodetic>& from, const Geodetic& to);

  // What is taken out although the game may have needed it.
  const std::set<std::string>& left_out() const { return left_out_; }

  void Apply(RunSetup& setup);
  void Apply(Sample& sample);

 private:
  struct StreamFacts {
    double lat_step_deg = 0;
    double lon_step_deg = 0;
    bool free_clock = false;
    std::optional<Duration> clock_shift{};
  };

  explicit Relocation(const Geodetic& to) : to_(to) {}

  Geodetic Unrounded(Geodetic place, const StreamFacts& facts) const;
  void Move(GnssFix& fix, const StreamFacts& facts);
  Geodetic Moved(const Geodetic& place);
  // Moves every object that has a latitude and a longitude.
  Value Moved(const Value& value);
  Value MovedRig(const Value& rig);

  std::optional<LocalFrame> from_;
  LocalFrame to_;
  std::map<std::string, std::string> stream_names_;
  std::map<StreamId, StreamFacts> streams_;
  uint64_t secret_ = 0;  // Only whoever has the old trace can work it out.
  bool holds_a_map_ = false;
  std::set<std::string> left_out_;
};

}  // namespace afield
