#include "core/events/event_detector.h"

namespace afield {

struct EventDetector::Parts {};

EventDetector::EventDetector(const ValueReader& /*thresholds*/, Physics& /*physics*/) {}
EventDetector::~EventDetector() = default;

std::vector<EventType> EventDetector::Types() { return {}; }

void EventDetector::AfterTracking(World& /*world*/) {}
void EventDetector::BeforePhysics(World& /*world*/) {}
void EventDetector::AfterPhysics(World& /*world*/) {}
void EventDetector::OnSpawn(World& /*world*/, EntityId /*id*/) {}
void EventDetector::OnDestroy(World& /*world*/, EntityId /*id*/) {}
void EventDetector::Visit(StateVisitor& /*state*/) {}

}  // namespace afield
