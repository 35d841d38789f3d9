#include "harness/report/event_digest.h"

#include <algorithm>
#include <span>

#include "afield/text.h"
#include "io/base/json.h"

namespace afield {
namespace {

constexpr double kEventBytes = 1'400'000;
constexpr size_t kMostEventKinds = 100;
constexpr size_t kMostEventFields = 24;
constexpr std::string_view kBookmark = "bookmark";
constexpr std::string_view kOtherKinds = "(other)";

struct FieldAsShown {
  Value operator()(bool flag) const { return flag; }
  Value operator()(int64_t whole) const { return whole; }
  Value operator()(double real) const { return ToDecimals(real, 3); }
  Value operator()(const std::string& text) const { return ClipText(text); }
  Value operator()(Vec3 v) const {
    return Value::Array{ToDecimals(v.x, 2), ToDecimals(v.y, 2), ToDecimals(v.z, 2)};
  }
};

Value EventRow(Time time, size_t kind, const Event& event) {
  Value::Object fields;
  for (const EventField& field :
       std::span(event.fields).first(std::min(event.fields.size(), kMostEventFields))) {
    fields.push_back({ClipText(field.name), std::visit(FieldAsShown{}, field.value)});
  }
  return Value::Array{ToDecimals(time.seconds(), 3), kind, ClipText(event.subject.name),
                      ClipText(event.object.name), std::move(fields)};
}

double RowBytes(const Event& event) {
  return static_cast<double>(ToScriptJson(EventRow({}, 0, event)).size());
}

void AddArguments(const Value& arguments, Event& event) {
  const auto add = [&event](std::string_view name, const Value& value) {
    event.With(name, value.text() != nullptr ? *value.text() : ToJson(value));
  };
  if (const Value::Object* members = arguments.object()) {
    for (const auto& [name, value] : *members) add(name, value);
  } else if (!arguments.is_null()) {
    add("note", arguments);
  }
}

}  // namespace

std::optional<Event> EventOfSample(const Sample& sample, const Role& role) {
  std::optional<Event> event;
  if (const auto* command = std::get_if<Command>(&sample.payload)) {
    event = command->name == kBookmark ? Event(kBookmark)
                                       : Event("command").With("name", command->name);
    AddArguments(command->arguments, *event);
  } else if (const auto* link = std::get_if<LinkStatus>(&sample.payload)) {
    event = Event(link->connected ? "link_up" : "link_down");
    if (!link->detail.empty()) event->With("detail", link->detail);
  }
  if (event) event->subject.name = role.ToString();
  return event;
}

EventDigest::Kind& EventDigest::KindOf(const Event& event) {
  std::string name = ClipText(event.name);
  if (kinds_.size() >= kMostEventKinds && name != kBookmark && !kinds_.contains(name)) {
    name = kOtherKinds;
  }
  return kinds_.try_emplace(std::move(name), Kind{kinds_.size()}).first->second;
}

void EventDigest::Count(const Event& event) {
  Kind& kind = KindOf(event);
  ++kind.count;
  kind.bytes += RowBytes(event);
}

// Each kind gets an equal share, and what the rarer ones leave goes to the rest.
void EventDigest::ShareBudget() {
  std::vector<Kind*> kinds;
  for (auto& [name, kind] : kinds_) kinds.push_back(&kind);
  std::stable_sort(kinds.begin(), kinds.end(),
                   [](const Kind* a, const Kind* b) { return a->bytes < b->bytes; });
  double left = kEventBytes;
  for (size_t i = 0; i < kinds.size(); ++i) {
    const double share = std::min(kinds[i]->bytes, left / static_cast<double>(kinds.size() - i));
    kinds[i]->picker = {share, kinds[i]->bytes};
    left -= share;
  }
  shared_ = true;
}

void EventDigest::Add(Time time, const Event& event) {
  if (!shared_) ShareBudget();
  Kind& kind = KindOf(event);
  if (!kind.picker.Picks(RowBytes(event))) return;
  ++kind.kept;
  rows_.push_back(EventRow(time, kind.index, event));
}

Value EventDigest::Finish(std::vector<std::string>& thinned) && {
  Value::Array kinds(kinds_.size());
  for (const auto& [name, kind] : kinds_) {
    kinds[kind.index] = Value::Object{{"name", name}, {"count", kind.count}};
    if (kind.kept == kind.count) continue;
    thinned.push_back(Cat(kind.kept, " of the ", kind.count, " \"", name,
                          "\" events are listed, evenly chosen."));
  }
  return Value::Object{{"kinds", std::move(kinds)}, {"rows", std::move(rows_)}};
}

}  // namespace afield
