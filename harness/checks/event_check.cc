#include "harness/checks/event_check.h"

#include "afield/text.h"

namespace afield {
namespace {

constexpr size_t kMostSubjectsShown = 5;

}  // namespace

absl::Status EventCheck::OnTick(const Simulation& simulation) {
  const Time now = simulation.world().now();
  tick_ = simulation.world().tick();
  while (!recording_over_ && recorded_rate_.EndOf(next_recorded_tick_) <= now) {
    recording_over_ = !recorded_.MoveTo(next_recorded_tick_);
    const Time time = recorded_rate_.EndOf(next_recorded_tick_++);
    for (const Event& event : recorded_.events()) Take({time, event}, /*recorded=*/true);
  }
  if (recording_over_) {
    uncompared_events_ += std::ssize(simulation.events());
    return absl::OkStatus();
  }
  ++compared_ticks_;
  for (const Event& event : simulation.events()) Take({now, event}, /*recorded=*/false);
  compared_until_ = now;
  Expire(now - tolerance_);
  return absl::OkStatus();
}

void EventCheck::Take(Timed timed, bool recorded) {
  auto& [recorded_count, count_now] = counts_[timed.event.name];
  ++(recorded ? recorded_count : count_now);
  const std::string subject = timed.event.subject.name;
  if (differing_.contains(subject)) return;
  Unmatched& unmatched = unmatched_[subject];
  if (unmatched.events.empty() || unmatched.recorded == recorded) {
    unmatched.recorded = recorded;
    unmatched.events.push_back(std::move(timed));
    return;
  }
  const Timed& earlier = unmatched.events.front();
  if (earlier.event.name != timed.event.name ||
      earlier.event.object.name != timed.event.object.name ||
      timed.time - earlier.time > tolerance_) {
    Differ(subject, recorded ? &timed : &earlier, recorded ? &earlier : &timed);
    unmatched.events.clear();
  } else {
    unmatched.events.pop_front();
  }
  if (unmatched.events.empty()) unmatched_.erase(subject);
}

void EventCheck::Expire(Time before) {
  std::erase_if(unmatched_, [this, before](const auto& entry) {
    const Timed& oldest = entry.second.events.front();
    if (oldest.time >= before) return false;
    const bool recorded = entry.second.recorded;
    Differ(entry.first, recorded ? &oldest : nullptr, recorded ? nullptr : &oldest);
    return true;
  });
}

void EventCheck::Differ(const std::string& subject, const Timed* recorded, const Timed* now) {
  differing_.insert(subject);
  if (!failure_) {
    failure_ = findings_.failures.size();
    findings_.failures.push_back(
        {Failure::Kind::kEvents, "events", tick_, "the events differ from the recorded ones."});
  }
  if (differing_.size() > kMostSubjectsShown) return;
  const auto side = [this](const Timed* timed) {
    return timed != nullptr ? DescribeEvent(timed->time, timed->event)
                            : Cat("nothing within ", tolerance_.seconds(), " s");
  };
  findings_.failures[*failure_].message +=
      Cat("\nFirst for ", subject.empty() ? "the world" : subject, ":\n  recorded ", side(recorded),
          "\n  now      ", side(now));
}

absl::Status EventCheck::Finish(const Simulation& simulation) {
  // What is unmatched at the very end might have been matched just after it. However wide the
  // tolerance, that excuse covers only the last tenth.
  Expire(compared_until_ -
         Duration{simulation.world().level().rate.StartOf(compared_ticks_).ns / 10});
  if (!unmatched_.empty() && !failure_) {
    const auto& [events, recorded] = unmatched_.begin()->second;
    findings_.notes.push_back(Cat("so near the end that it may only have moved past it, this ",
                                  recorded ? "no longer happens: " : "is new: ",
                                  DescribeEvent(events.front().time, events.front().event)));
  }
  if (!failure_) return absl::OkStatus();
  std::string& message = findings_.failures[*failure_].message;
  if (differing_.size() > kMostSubjectsShown) {
    message +=
        Cat("\nThe events of ", differing_.size() - kMostSubjectsShown, " more subjects differ.");
  }
  std::string changed;
  for (const auto& [name, count] : counts_) {
    if (count.first == count.second) continue;
    changed += Cat("\n  ", name, ": recorded ", count.first, ", now ", count.second);
  }
  if (!changed.empty()) message += Cat("\nCounts that changed:", changed);
  return absl::OkStatus();
}

}  // namespace afield
