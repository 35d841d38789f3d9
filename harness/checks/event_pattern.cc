#include "harness/checks/event_pattern.h"

#include <algorithm>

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

bool NameMatches(std::string_view pattern, std::string_view name) {
  if (!pattern.ends_with('*')) return pattern.empty() || pattern == name;
  return !name.empty() && name.starts_with(pattern.substr(0, pattern.size() - 1));
}

EventPattern EventPattern::Read(const ValueReader& in, const Vocabulary& vocabulary) {
  std::vector<std::string> names;
  names.reserve(vocabulary.events.size());
  for (const EventType& type : vocabulary.events) names.push_back(type.name);
  const EventType& type = vocabulary.events[in["event"].Choice(names)];
  EventPattern pattern{type.name, in["subject"].TextOr(""), in["object"].TextOr("")};
  const bool known = in["event"].Peek() == Value(type.name);
  for (const auto& [name, test] : in["fields"].Members()) {
    if (known && std::find(type.fields.begin(), type.fields.end(), name) == type.fields.end()) {
      test.Fail(Cat(type.name, " has no such field. ", SuggestName(name, type.fields)));
    }
    pattern.fields.emplace_back(name, ValueTest(test));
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
  return candidate.name == event && NameMatches(subject, candidate.subject.name) &&
         NameMatches(object, candidate.object.name) &&
         std::all_of(fields.begin(), fields.end(), holds);
}

}  // namespace afield
