// An expectation that something never happens passes just as well if it is misspelt. This finds
// such slips, from what the run did raise and from what its level and content hold.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "harness/checks/event_pattern.h"

namespace afield {

// Every key and text of a document, however deep.
void CollectTexts(const Value& value, std::set<std::string>& texts);

// Watches the events that have a pattern's name and do not match it.
class PatternDoubts {
 public:
  void Hear(const EventPattern& pattern, const Event& event);
  // Why the pattern could never have matched, or empty. `known` has the texts that are no slip.
  std::string Mistake(const EventPattern& pattern, const std::set<std::string>& known) const;

 private:
  struct FieldHistory {
    std::string example;  // Empty until the field has been heard.
    bool comparable = false;
    std::set<std::string> texts;
  };
  // Of a subject or an object.
  struct SlotHistory {
    bool filled = false;
    bool matched_in_other_slot = false;
  };

  SlotHistory subject_;
  SlotHistory object_;
  std::vector<FieldHistory> fields_;  // In the order of the pattern's.
};

}  // namespace afield
