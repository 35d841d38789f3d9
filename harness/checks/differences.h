// How two things differ, as lines that each begin with a newline and an indent. Empty if they do
// not. A long list is cut short.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "afield/simulation.h"

namespace afield {

// What a line calls the two sides: "recorded" and "now".
struct Sides {
  std::string_view first;
  std::string_view second;
};

// A game's own fields come first and in full, since they are likelier to be the cause.
std::string StateDifferences(std::span<const StateField> first, std::span<const StateField> second,
                             Sides sides);
std::string EventDifferences(Time time, std::span<const Event> first, std::span<const Event> second,
                             Sides sides);
std::string ValueDifferences(std::string_view path, const Value& first, const Value& second,
                             Sides sides);

}  // namespace afield
