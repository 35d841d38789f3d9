// Values cut down to what a page can show. page/types.js describes the tree that they go into.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "afield/time.h"
#include "afield/value.h"

namespace afield {

// Null if the number is missing or not finite.
Value ToDecimals(std::optional<double> number, int decimals);
// Appends to a flat list. A number that is not finite becomes zero.
void AppendRounded(std::initializer_list<double> numbers, int decimals, Value::Array& list);
// Rounded. Zero if it is not finite.
int64_t Thousandths(double number);
// "0.25 s"
std::string IntervalText(Tick ticks, TickRate rate);
// Ends in an ellipsis if it had to be cut.
std::string ClipText(std::string_view text, size_t most_bytes = 160);
// JSON that cannot end the script element that holds it.
std::string ToScriptJson(const Value& value);

// Picks items evenly from a series, the first included, so that they cost a given share of all.
class EvenPicker {
 public:
  EvenPicker() = default;
  EvenPicker(double budget, double total) : share_(total > budget ? budget / total : 1) {}

  bool Picks(double cost = 1) {
    const bool picked = spent_ <= share_ * seen_;
    seen_ += cost;
    if (picked) spent_ += cost;
    return picked;
  }

 private:
  double share_ = 1;
  double seen_ = 0;
  double spent_ = 0;
};

}  // namespace afield
