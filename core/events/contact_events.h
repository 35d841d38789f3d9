// Says what contacts mean, from the categories of the bodies and how they met.
#pragma once

#include <string_view>

#include "core/events/event_batch.h"
#include "core/events/thresholds.h"
#include "core/physics/physics.h"

namespace afield {

// The events of the last step.
void AddContactEvents(const Physics& physics, const Thresholds& thresholds, EventBatch& batch);

// Ends all the touches of a body or chunk that is about to go.
void EndTouchesOf(Party party, std::string_view cause, Physics& physics, EventBatch& batch);

}  // namespace afield
