// Mends or refuses the times of one device's readings, the same way in the survey and in the run.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "absl/status/status.h"
#include "io/formats/decoder.h"
#include "io/import/import_format.h"

namespace afield {

struct TimeRules {
  TimeOrder order = TimeOrder::kSorted;
  std::optional<double> rate_hz{};  // Replaces the times.
};

// Takes one channel's readings in the order of the file, and gives them out with times that never
// decrease. It looks only a few readings ahead. Fixes with no position are dropped, since a
// receiver's clock means nothing until it has one.
class TimeRepair {
 public:
  // What it skips and mends goes in `report`, which gives the places their file.
  TimeRepair(const TimeRules& rules, DecodeReport report)
      : rules_(rules), report_(std::move(report)) {}

  void Push(Reading&& reading);
  void Finish() { finished_ = true; }
  // Null if it needs more to be pushed first, or has given out all. The reading has a time, and
  // lasts until the next Pop. Push only once it has given null.
  Reading* Pop();

  const DecodeReport& report() const { return report_; }
  int64_t untimed() const { return untimed_; }
  // An error if the times are beyond repair. Readings still come out.
  const absl::Status& status() const { return status_; }

 private:
  struct Held {
    Held(Time at, Reading&& read) : time(at), reading(std::move(read)) {}

    Time time;
    Reading reading;
  };

  // How late a reading may be and still be on the same clock.
  Duration tolerance() const;
  bool IsStray(Time time) const;
  Time Mend(Time time, Reading& reading);

  TimeRules rules_;
  DecodeReport report_;
  absl::Status status_;
  std::deque<Held> held_;
  bool has_given_ = false;  // The first of those held has been given out.
  bool finished_ = false;
  int64_t untimed_ = 0;
  int64_t rows_ = 0;
  int64_t last_place_ = -1;
  std::optional<Time> latest_;  // Of those given out, on the file's clock.
  Duration period_ = Seconds(1);
  Duration shift_;  // Makes up for the steps back so far.
};

}  // namespace afield
