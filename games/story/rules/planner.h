// Hierarchical task network planning: depth first and in order, as SHOP does it, over what one
// actor believes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "state.h"

namespace afield::story {

struct Plan {
  size_t method = 0;
  std::vector<const Step*> actions{};  // The method's, with its tasks broken down.
};

// The first method of the task after which the rest of the actor's agenda can be done too. It looks
// ahead as far as a wait for a condition, since others will have changed things by then.
std::optional<Plan> PlanTask(const Script& script, const StoryState& state, size_t actor,
                             size_t task);

// As "put cake table".
std::string Describe(const Script& script, const Step& action);

}  // namespace afield::story
