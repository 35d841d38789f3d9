#include "harness/checks/pattern_doubts.h"

#include "afield/text.h"
#include "core/base/nearest_name.h"
#include "harness/checks/findings.h"

namespace afield {

void PatternDoubts::Hear(const EventPattern& pattern, const Event& event) {
  constexpr size_t kMostTextsKept = 100;
  heard_ = true;
  had_subject_ = had_subject_ || !event.subject.name.empty();
  had_object_ = had_object_ || !event.object.name.empty();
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

std::string PatternDoubts::Mistake(const EventPattern& pattern) const {
  for (size_t i = 0; i < fields_.size(); ++i) {
    if (fields_[i].example.empty() || fields_[i].comparable) continue;
    return Cat("its test of ", pattern.fields[i].first, " can never hold, since that has values ",
               "such as ", fields_[i].example, ". Test it against a value of that type.");
  }
  return "";
}

std::string PatternDoubts::Doubt(const EventPattern& pattern) const {
  const bool lacks_subject = !pattern.subject.empty() && !had_subject_;
  if (heard_ && (lacks_subject || (!pattern.object.empty() && !had_object_))) {
    return Cat("no ", pattern.event, " event had ", lacks_subject ? "a subject" : "an object",
               ". The subject is who acts, and the object is what is acted on.");
  }
  for (size_t i = 0; i < fields_.size(); ++i) {
    const auto& [name, test] = pattern.fields[i];
    const std::string* wanted = test.text();
    if (wanted == nullptr || fields_[i].texts.contains(*wanted)) continue;
    const std::vector<std::string> texts(fields_[i].texts.begin(), fields_[i].texts.end());
    if (const std::string* nearest = NearestName(*wanted, texts)) {
      return Cat(name, " was never \"", *wanted, "\". Did you mean \"", *nearest, "\"?");
    }
  }
  return "";
}

}  // namespace afield
