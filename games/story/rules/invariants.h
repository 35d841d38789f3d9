// What must hold of any story. Each says what is wrong, if anything.
#pragma once

#include <optional>
#include <string>

#include "state.h"

namespace afield::story {

// Everybody who has not finished is waiting for something that nobody can bring about.
std::optional<std::string> FindDeadlock(const StoryView& view);
// An actor has walked into the furniture, another actor or a visitor.
std::optional<std::string> FindCollision(const StoryView& view);
// An actor is held by an action that is over, or is in two at once.
std::optional<std::string> FindStrayPartner(const StoryView& view);

}  // namespace afield::story
