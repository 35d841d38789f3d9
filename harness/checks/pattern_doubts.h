// An expectation that something never happens passes just as well if it is misspelt. This finds
// such slips, from what the run did raise and from what its level and content hold.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/checks/event_pattern.h"
#include "io/host/game_protocol.h"

namespace afield {

// Every key and text of a document, however deep.
void CollectTexts(const Value& value, std::set<std::string>& texts);

// What is certain of a game's events, beyond what one run happens to show.
class EventCertainties {
 public:
  // `outside` is given for a game in another program.
  EventCertainties(const Vocabulary& vocabulary, const std::optional<Introduction>& outside);

  // A game in C++ raises a count as an integer. In JSON, a real number that is whole looks the
  // same.
  bool knows_counts() const { return knows_counts_; }
  // Whether it is the engine's alone, and has a player as its subject and no object. A game does
  // not declare its events' participants, and one that had no object so far may yet have one.
  bool IsOfAPlayerAlone(const std::string& event) const { return of_a_player_.contains(event); }

 private:
  bool knows_counts_;
  std::set<std::string> of_a_player_;
};

// Watches the events that have a pattern's name and do not match it.
class PatternDoubts {
 public:
  void Hear(const EventPattern& pattern, const Event& event);
  // Why the pattern could never have matched, or empty. `known` has the texts that are no slip.
  std::string Mistake(const EventPattern& pattern, const std::set<std::string>& known,
                      const EventCertainties& certain) const;

 private:
  struct FieldHistory {
    std::string example;  // Empty until the field has been heard.
    bool comparable = false;
    bool was_real = false;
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
