#pragma once

#include <set>
#include <string>
#include <vector>

#include "harness/checks/event_pattern.h"

namespace afield {

// Watches the events that have a pattern's name and do not match it, for signs that none ever
// could.
class PatternDoubts {
 public:
  void Hear(const EventPattern& pattern, const Event& event);

  // A field that was tested against another type than it ever had. Empty if there is none.
  std::string Mistake(const EventPattern& pattern) const;
  // What may be a slip, but may also be right. Empty if there is nothing.
  std::string Doubt(const EventPattern& pattern) const;

 private:
  struct FieldHistory {
    std::string example;  // Empty until the field has been heard.
    bool comparable = false;
    std::set<std::string> texts;
  };

  bool heard_ = false;
  bool had_subject_ = false;
  bool had_object_ = false;
  std::vector<FieldHistory> fields_;  // In the order of the pattern's.
};

}  // namespace afield
