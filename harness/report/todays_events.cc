#include "harness/report/todays_events.h"

#include <algorithm>

#include "afield/simulation.h"
#include "afield/text.h"
#include "harness/report/page_values.h"

namespace afield {
namespace {

constexpr size_t kMostAddedEvents = 2000;
constexpr size_t kMostDifferingKinds = 100;
// The page shows no finer difference.
constexpr double kLeastShownChange = 5e-4;

bool ShownAlike(const EventField& a, const EventField& b) {
  if (a.name != b.name || a.value.index() != b.value.index()) return false;
  if (const auto* real = std::get_if<double>(&a.value))
    return !(std::abs(*real - std::get<double>(b.value)) > kLeastShownChange);
  if (const auto* vector = std::get_if<Vec3>(&a.value))
    return !(Distance(*vector, std::get<Vec3>(b.value)) > kLeastShownChange);
  return a == b;
}

}  // namespace

absl::Status TodaysEvents::OnTick(const Simulation& simulation) {
  if (!recorded_.MoveTo(simulation.ticks() - 1)) return absl::OkStatus();
  const Time now = simulation.world().now();
  const auto differs = [&](const Event& event) {
    if (first_differences_.size() < kMostDifferingKinds)
      first_differences_.try_emplace(event.name, now);
  };
  std::vector<const Event*> unmatched;
  for (const Event& event : recorded_.events()) unmatched.push_back(&event);
  for (const Event& event : simulation.events()) {
    const auto match = std::find_if(unmatched.begin(), unmatched.end(), [&](const Event* old) {
      return old->name == event.name && old->subject.name == event.subject.name &&
             old->object.name == event.object.name &&
             std::equal(old->fields.begin(), old->fields.end(), event.fields.begin(),
                        event.fields.end(), ShownAlike);
    });
    if (match != unmatched.end()) {
      unmatched.erase(match);
      continue;
    }
    differs(event);
    ++count_;
    if (added_.size() < kMostAddedEvents) added_.emplace_back(now, event).second.name += " (now)";
  }
  for (const Event* lost : unmatched) differs(*lost);
  return absl::OkStatus();
}

Value TodaysEvents::Finish(std::vector<std::string>& thinned) const {
  if (count_ > std::ssize(added_)) {
    thinned.push_back(Cat("The first ", added_.size(), " of the ", count_,
                          " events that are new today are listed."));
  }
  Value::Array rows;
  for (const auto& [name, time] : first_differences_)
    rows.emplace_back(Value::Array{ClipText(name), ToDecimals(time.seconds(), 3)});
  return rows;
}

}  // namespace afield
