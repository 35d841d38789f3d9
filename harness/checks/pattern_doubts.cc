#include "harness/checks/pattern_doubts.h"

#include <algorithm>

#include "afield/text.h"
#include "core/base/nearest_name.h"
#include "harness/checks/findings.h"

namespace afield {
namespace {

std::string WithoutDigits(std::string text) {
  std::erase_if(text, [](char c) { return c >= '0' && c <= '9'; });
  return text;
}

// A field's texts may be literals in the game's code, which nothing lists. So one that was never
// heard is a slip only if it is nearly one that was, or if the others all come from the level.
bool IsSlip(const std::string& wanted, const std::set<std::string>& heard,
            const std::set<std::string>& known) {
  if (heard.empty() || heard.contains(wanted) || known.contains(wanted)) return false;
  const auto is_numbered_alike = [&](const std::string& text) {
    return WithoutDigits(text) == WithoutDigits(wanted);
  };
  if (std::any_of(heard.begin(), heard.end(), is_numbered_alike)) return false;
  return std::includes(known.begin(), known.end(), heard.begin(), heard.end()) ||
         NearestName(wanted, std::vector(heard.begin(), heard.end())) != nullptr;
}

bool CouldBeAPlayer(const ParticipantPattern& who) {
  constexpr std::string_view kPlayer = "player";
  const std::string stem = who.name.substr(0, who.name.find_last_not_of("0123456789*") + 1);
  return kPlayer.starts_with(stem) && (who.entity_class.empty() || who.entity_class == kPlayer);
}

}  // namespace

EventCertainties::EventCertainties(const Vocabulary& vocabulary,
                                   const std::optional<Introduction>& outside)
    : knows_counts_(!outside) {
  for (const char* name :
       {"player_joined", "tracking_lost", "tracking_regained", "jumped", "patch_refused"}) {
    const auto declarations = [name](const Vocabulary& names) {
      return std::count_if(names.events.begin(), names.events.end(),
                           [name](const EventType& type) { return type.name == name; });
    };
    const bool is_the_games_too =
        declarations(vocabulary) > 1 || (outside && declarations(outside->vocabulary) > 0);
    if (!is_the_games_too) of_a_player_.insert(name);
  }
}

void CollectTexts(const Value& value, std::set<std::string>& texts) {
  if (value.text() != nullptr) texts.insert(*value.text());
  if (value.array() != nullptr) {
    for (const Value& item : *value.array()) CollectTexts(item, texts);
  }
  if (value.object() == nullptr) return;
  for (const Value::Member& member : *value.object()) {
    texts.insert(member.key);
    CollectTexts(member.value, texts);
  }
}

void PatternDoubts::Hear(const EventPattern& pattern, const Event& event) {
  constexpr size_t kMostTextsKept = 100;
  subject_.filled |= !event.subject.name.empty();
  object_.filled |= !event.object.name.empty();
  subject_.matched_in_other_slot |= pattern.subject.asks() && pattern.subject.Matches(event.object);
  object_.matched_in_other_slot |= pattern.object.asks() && pattern.object.Matches(event.subject);
  fields_.resize(pattern.fields.size());
  for (size_t i = 0; i < fields_.size(); ++i) {
    FieldHistory& history = fields_[i];
    for (const EventField& field : event.fields) {
      if (field.name != pattern.fields[i].first) continue;
      const auto* text = std::get_if<std::string>(&field.value);
      if (history.example.empty()) {
        history.example = text != nullptr ? Cat("\"", *text, "\"") : DescribeField(field.value);
      }
      history.comparable = history.comparable || pattern.fields[i].second.Suits(field.value);
      history.was_real |= std::holds_alternative<double>(field.value);
      if (text != nullptr && history.texts.size() < kMostTextsKept) history.texts.insert(*text);
    }
  }
}

std::string PatternDoubts::Mistake(const EventPattern& pattern, const std::set<std::string>& known,
                                   const EventCertainties& certain) const {
  for (const SlotHistory* slot : {&subject_, &object_}) {
    if (slot->filled || !slot->matched_in_other_slot) continue;
    return Cat("no ", pattern.event, " event had ", slot == &subject_ ? "a subject" : "an object",
               ". The subject is who acts, and the object is what is acted on. Swap them.");
  }
  if (certain.IsOfAPlayerAlone(pattern.event) && !object_.filled) {
    if (pattern.object.asks()) {
      return Cat(pattern.event, " never has an object, so nothing can match. Remove the object, ",
                 "or name the player as the subject.");
    }
    if (!CouldBeAPlayer(pattern.subject)) {
      return Cat("the subject of ", pattern.event,
                 " is always a player, so nothing can match. Name a player, or none.");
    }
  }
  for (size_t i = 0; i < fields_.size(); ++i) {
    const auto& [name, test] = pattern.fields[i];
    const FieldHistory& history = fields_[i];
    if (!history.example.empty() && !history.comparable) {
      return Cat("its test of ", name, " can never hold, since that has values such as ",
                 history.example, ". Test it against a value of that type.");
    }
    if (certain.knows_counts() && history.comparable && test.Suits(0.0) && !history.was_real &&
        !test.AcceptsAWholeNumber()) {
      return Cat("its test of ", name,
                 " can never hold, since the game raises that as an integer, ", "such as ",
                 history.example, ". Test it against a whole number.");
    }
    if (test.text() != nullptr && !test.listed && IsSlip(*test.text(), history.texts, known)) {
      return Cat(name, " was never \"", *test.text(), "\". ",
                 SuggestName(*test.text(), std::vector(history.texts.begin(), history.texts.end())),
                 " If it is right, list it in the game's Vocabulary::texts.");
    }
  }
  return "";
}

}  // namespace afield
