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

}  // namespace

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
      if (text != nullptr && history.texts.size() < kMostTextsKept) history.texts.insert(*text);
    }
  }
}

std::string PatternDoubts::Mistake(const EventPattern& pattern,
                                   const std::set<std::string>& known) const {
  for (const SlotHistory* slot : {&subject_, &object_}) {
    if (slot->filled || !slot->matched_in_other_slot) continue;
    return Cat("no ", pattern.event, " event had ", slot == &subject_ ? "a subject" : "an object",
               ". The subject is who acts, and the object is what is acted on. Swap them.");
  }
  for (size_t i = 0; i < fields_.size(); ++i) {
    const auto& [name, test] = pattern.fields[i];
    const FieldHistory& history = fields_[i];
    if (!history.example.empty() && !history.comparable) {
      return Cat("its test of ", name, " can never hold, since that has values such as ",
                 history.example, ". Test it against a value of that type.");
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
