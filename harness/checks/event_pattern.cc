#include "harness/checks/event_pattern.h"

#include <algorithm>
#include <cmath>

#include "afield/text.h"

namespace afield {
namespace {

std::optional<double> AsNumber(const EventField::Data& value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

EventField::Data ReadPlain(const ValueReader& in) {
  if (in.Peek().flag() != nullptr) return in.Flag();
  if (in.Peek().text() != nullptr) return in.Text();
  if (in.Peek().array() != nullptr) return in.Vector();
  return in.Number();
}

}  // namespace

ValueTest::ValueTest(const ValueReader& in) {
  if (in.Peek().object() == nullptr) {
    target_ = ReadPlain(in);
    return;
  }
  const ValueReader near = in["near"];
  const ValueReader min = in["min"];
  const ValueReader max = in["max"];
  if (near.present() == (min.present() || max.present())) {
    in["within"].Unchecked();
    in.Fail(R"(must be a value, {"min": A, "max": B}, or {"near": X, "within": D}.)");
  } else if (near.present()) {
    target_ = near.Peek().array() != nullptr ? EventField::Data(near.Vector()) : near.Number();
    within_ = in["within"].Number({0});
  } else {
    range_.min = min.NumberOr(range_.min);
    range_.max = max.NumberOr(range_.max, range_);
  }
}

bool ValueTest::Accepts(const EventField::Data& value) const {
  const std::optional<double> number = AsNumber(value);
  if (!target_) return number && *number >= range_.min && *number <= range_.max;
  if (const std::optional<double> wanted = AsNumber(*target_)) {
    return number && std::abs(*number - *wanted) <= within_;
  }
  if (const auto* wanted = std::get_if<Vec3>(&*target_)) {
    const auto* vector = std::get_if<Vec3>(&value);
    return vector != nullptr && Distance(*vector, *wanted) <= within_;
  }
  return value == *target_;
}

bool ValueTest::Suits(const EventField::Data& value) const {
  return !target_ || AsNumber(*target_) ? AsNumber(value).has_value()
                                        : value.index() == target_->index();
}

bool ValueTest::AcceptsAWholeNumber() const {
  return Accepts(target_ ? std::round(AsNumber(*target_).value_or(0)) : std::ceil(range_.min));
}

bool ParticipantPattern::Matches(const Participant& participant) const {
  if (!entity_class.empty() && participant.entity_class != entity_class) return false;
  if (!name.ends_with('*')) return name.empty() || name == participant.name;
  const std::string_view stem(name.data(), name.size() - 1);
  return !participant.name.empty() &&
         (participant.name.starts_with(stem) || participant.entity_class == stem);
}

EventPattern EventPattern::Read(const ValueReader& in, const Vocabulary& vocabulary) {
  std::vector<std::string> names;
  names.reserve(vocabulary.events.size());
  for (const EventType& type : vocabulary.events) names.push_back(type.name);
  const EventType& type = vocabulary.events[in["event"].Choice(names)];
  EventPattern pattern{type.name,
                       {in["subject"].TextOr(""), in["class"].TextOr("")},
                       {in["object"].TextOr(""), in["object_class"].TextOr("")}};
  const bool known = in["event"].Peek() == Value(type.name);
  for (const auto& [name, test] : in["fields"].Members()) {
    if (known && std::find(type.fields.begin(), type.fields.end(), name) == type.fields.end()) {
      test.Fail(Cat(type.name, " has no such field. ", SuggestName(name, type.fields)));
    }
    ValueTest& wanted = pattern.fields.emplace_back(name, ValueTest(test)).second;
    const std::string* text = wanted.text();
    const std::vector<std::string>* texts = known ? vocabulary.TextsOf(type.name, name) : nullptr;
    if (texts == nullptr) continue;
    wanted.listed = true;
    if (text == nullptr || std::find(texts->begin(), texts->end(), *text) == texts->end()) {
      test.Fail(Cat("the game has no such ", name, ". ",
                    SuggestName(text != nullptr ? *text : "", *texts)));
    }
  }
  return pattern;
}

bool EventPattern::Matches(const Event& candidate) const {
  const auto holds = [&candidate](const std::pair<std::string, ValueTest>& test) {
    return std::any_of(candidate.fields.begin(), candidate.fields.end(),
                       [&test](const auto& field) {
                         return field.name == test.first && test.second.Accepts(field.value);
                       });
  };
  return candidate.name == event && subject.Matches(candidate.subject) &&
         object.Matches(candidate.object) && std::all_of(fields.begin(), fields.end(), holds);
}

}  // namespace afield
