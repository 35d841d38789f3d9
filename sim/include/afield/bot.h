// Synthetic players of your own, which scenarios name by kind. docs/scenarios.md describes the
// file.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "afield/game.h"
#include "afield/source.h"
#include "afield/time.h"

namespace afield {

struct SourceContext {
  const GameDefinition& game;
  uint64_t seed = 0;  // Differs between the sources of a run.
};

struct SourceKind {
  std::string_view name;
  // From one entry of a scenario's "sources". Mistakes are recorded in `in`, and the result may
  // then be null.
  std::function<std::unique_ptr<Source>(const ValueReader& in, const SourceContext& context)> make;
};

// Plays for as long as the run's other sources last.
std::unique_ptr<Source> AsSource(std::unique_ptr<Bot> bot);

// The times of a stream that is sampled at a steady rate, from the start of the run.
class Cadence {
 public:
  explicit Cadence(int64_t rate_hz) : rate_{rate_hz} {}

  // Each time in turn, as long as it is before `until`.
  std::optional<Time> NextBefore(Time until) {
    if (next_ >= until) return std::nullopt;
    const Time time = next_;
    next_ = rate_.StartOf(++count_);
    return time;
  }
  // Leaves out the times before `time`.
  void SkipTo(Time time) {
    if (next_ >= time) return;
    count_ = rate_.TickAt(time - Duration{1}) + 1;
    next_ = rate_.StartOf(count_);
  }
  double period_s() const { return rate_.period_s(); }

 private:
  TickRate rate_;
  Tick count_ = 0;
  Time next_{};
};

}  // namespace afield
