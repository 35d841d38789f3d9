// The report's list of events, within its share of the page.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "afield/event.h"
#include "afield/sample.h"
#include "harness/report/page_values.h"

namespace afield {

// A bookmark, another command or a change of link, as an event for the timeline.
std::optional<Event> EventOfSample(const Sample& sample, const Role& role);

// The events that the page lists. If they do not all fit, the commonest kinds are thinned first, so
// that the one `killed` among a million `touched` is never lost.
class EventDigest {
 public:
  // Every event is counted first, and then every event is added, in the same order.
  void Count(const Event& event);
  void Add(Time time, const Event& event);

  // Appends a line for whatever was left out.
  Value Finish(std::vector<std::string>& thinned) &&;

 private:
  struct Kind {
    size_t index = 0;
    int64_t count = 0;
    int64_t kept = 0;
    double bytes = 0;
    EvenPicker picker{};
  };

  Kind& KindOf(const Event& event);
  void ShareBudget();

  std::map<std::string, Kind> kinds_;
  bool shared_ = false;
  Value::Array rows_;
};

}  // namespace afield
