// Random bytes seldom make a document that gets past its parser. These read an input as edits of a
// sound document instead, which reaches the code that uses its values.
#pragma once

#include <cstddef>
#include <string_view>

#include "afield/value.h"

namespace afield {

class FuzzChoices {
 public:
  explicit FuzzChoices(std::string_view input) : rest_(input) {}

  bool empty() const { return rest_.empty(); }
  // From the next two bytes, or zero at the end.
  size_t Below(size_t count);
  // One of the numbers at which code tends to go wrong.
  double AwkwardNumber();

 private:
  std::string_view rest_;
};

// Changes, copies or drops up to eight of the tree's nodes.
Value Edited(Value tree, FuzzChoices& choices);

}  // namespace afield
