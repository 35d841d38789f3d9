#include "core/world/event_queue.h"

namespace afield {

void EventQueue::BeginTick() {
  events_.clear();
  depths_.clear();
  delivered_ = 0;
  stopped_ = false;
}

void EventQueue::Raise(Event event) {
  events_.push_back(std::move(event));
  depths_.push_back(depth_);
}

void EventQueue::Deliver(Game& game, World& world) {
  for (; delivered_ < events_.size(); ++delivered_) {
    // A reaction may raise events and so move the vector, under a reference into it.
    Event event = std::move(events_[delivered_]);
    depth_ = depths_[delivered_] + 1;
    if (depth_ <= kMaxDepth && delivered_ < kMaxReactions) {
      game.React(world, event);
    } else if (!stopped_) {
      stopped_ = true;
      Event notice(kCascadeStopped);
      notice.subject = event.subject;
      Raise(std::move(notice).With("unanswered", event.name).With("depth", depths_[delivered_]));
    }
    events_[delivered_] = std::move(event);
  }
  depth_ = 0;
}

}  // namespace afield
