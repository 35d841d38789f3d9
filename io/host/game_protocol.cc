#include "io/host/game_protocol.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/json.h"
#include "io/base/json_line.h"

namespace afield {
namespace {

constexpr size_t kLongestGameName = 80;

Value WithSortedKeys(const Value& value) {
  if (const Value::Array* items = value.array()) {
    Value::Array sorted;
    sorted.reserve(items->size());
    for (const Value& item : *items) sorted.push_back(WithSortedKeys(item));
    return sorted;
  }
  if (value.object() == nullptr) return value;
  Value::Object sorted;
  for (const auto& [key, member] : *value.object()) sorted.push_back({key, WithSortedKeys(member)});
  std::sort(sorted.begin(), sorted.end(),
            [](const auto& a, const auto& b) { return a.key < b.key; });
  return sorted;
}

// Whether a double, printed with that many significant digits, could give this integer. JavaScript
// prints a large one in its fewest digits, and then zeros.
bool IsADouble(std::string_view digits) {
  double number = 0;
  if (!absl::SimpleAtod(ForAbseil(digits), &number)) return true;
  const std::string_view significant = digits.substr(0, digits.find_last_not_of('0') + 1);
  std::string printed = absl::StrFormat("%.*e", static_cast<int>(significant.size()) - 1, number);
  std::erase(printed, '.');
  return printed.starts_with(significant);
}

// The first integer in valid JSON that is no double, or empty. A tree of values cannot tell.
std::string_view RoundedInteger(std::string_view json) {
  constexpr size_t kDigitsAlwaysExact = 15;
  const auto is_of_number = [](char c) {
    return absl::ascii_isdigit(static_cast<unsigned char>(c)) || c == '.' || c == 'e' || c == 'E';
  };
  bool in_text = false;
  for (size_t i = 0; i < json.size(); ++i) {
    if (json[i] == '"') in_text = !in_text;
    if (in_text && json[i] == '\\') ++i;
    if (in_text || !is_of_number(json[i])) continue;
    const size_t first = i;
    while (i + 1 < json.size() && is_of_number(json[i + 1])) ++i;
    const std::string_view digits = json.substr(first, i + 1 - first);
    if (digits.size() > kDigitsAlwaysExact && digits.find_first_of(".eE") == digits.npos &&
        !IsADouble(digits)) {
      return digits;
    }
  }
  return {};
}

absl::StatusOr<Value> ParseGameLine(std::string_view line) {
  const size_t first = line.find_first_not_of(" \t\xef\xbb\xbf");
  if (first == std::string_view::npos || line[first] != '{') {
    return BadInput("it is not a JSON object. Send all else to standard error.");
  }
  AFIELD_ASSIGN_OR_RETURN(Value document, ParseJson(line, "answer"));
  if (const std::string_view integer = RoundedInteger(line); !integer.empty()) {
    return BadInput(integer,
                    " would be rounded to 53 bits, which could hide a difference. Send such an "
                    "integer as text or, if it need not be exact, with a decimal point.");
  }
  return document;
}

std::string ReadGameName(const ValueReader& in) {
  std::string name = in.Text();
  if (in.Peek().text() != nullptr && (name.empty() || name.size() > kLongestGameName)) {
    in.Fail(Cat("must have 1 to ", kLongestGameName, " bytes."));
  }
  return name;
}

std::vector<std::string> ReadGameNames(const ValueReader& list) {
  std::vector<std::string> names;
  for (const ValueReader& item : list.Items()) names.push_back(ReadGameName(item));
  return names;
}

// JSON has one kind of number. Whole ones are counts, which are compared exactly.
EventField::Data ReadGameField(const ValueReader& in) {
  const Value& value = in.Peek();
  if (value.flag() != nullptr) return in.Flag();
  if (value.text() != nullptr) return in.Text();
  if (value.array() != nullptr) return in.Vector();
  if (value.number() == nullptr) {
    in.Unchecked();
    in.Fail("must be a number, text, true, false or [x, y, z].");
    return false;
  }
  const double number = in.Number();
  if (number == std::trunc(number) && std::abs(number) < 0x1p53)
    return static_cast<int64_t>(number);
  return number;
}

Event ReadGameEvent(const ValueReader& in) {
  Event event(ReadGameName(in["event"]));
  event.subject.name = in["subject"].TextOr("");
  event.object.name = in["object"].TextOr("");
  for (const auto& [key, field] : in.Members()) {
    if (key == "event" || key == "subject" || key == "object" || !field.present()) continue;
    event.fields.push_back({key, ReadGameField(field)});
  }
  std::sort(event.fields.begin(), event.fields.end(),
            [](const EventField& a, const EventField& b) { return a.name < b.name; });
  return event;
}

// Begins an item of an array, or with `key` a member of an object.
void BeginGameItem(std::string& line, std::string_view key = {}) {
  if (line.back() != '[' && line.back() != '{') line += ',';
  if (key.empty()) return;
  AppendJsonString(key, line);
  line += ':';
}

void AppendGamePose(const World& world, const Role& role, bool full, std::string& line) {
  const TrackedPose pose = world.PoseAt(role, world.now());
  BeginGameItem(line, role.ToString());
  JsonLine object(line);
  object.Vector("position_m", pose.world_from_body.position_m)
      .Rotation("quat_xyzw", pose.world_from_body.orientation)
      .Text("quality", NameOf(pose.quality));
  if (pose.has_position || pose.has_orientation) object.Seconds("age_s", pose.age.ns);
  if (full) {
    object.Text("position_quality", NameOf(pose.position_quality))
        .Text("orientation_quality", NameOf(pose.orientation_quality))
        .Vector("velocity_mps", pose.velocity_mps)
        .Vector("spin_radps", pose.spin_radps);
  }
  object.Close();
}

void AppendGameAxes(const World& world, std::span<const std::string> axes, std::string& line) {
  line += R"(,"axes":{)";
  for (const Role& role : world.roles()) {
    BeginGameItem(line, role.ToString());
    JsonLine object(line);
    for (const std::string& axis : axes) object.Any(axis, world.Axis(role, axis));
    object.Close();
  }
  line += '}';
}

void AppendGameCommands(const World& world, std::string& line) {
  Value::Array commands;
  for (const Sample& sample : world.samples()) {
    const auto* command = std::get_if<Command>(&sample.payload);
    const Role* role = command != nullptr ? world.RoleOf(sample.stream) : nullptr;
    if (role == nullptr) continue;
    commands.emplace_back(Value::Object{
        {"role", role->ToString()}, {"command", command->name}, {"arguments", command->arguments}});
  }
  if (!commands.empty()) line += Cat(R"(,"commands":)", ToJson(std::move(commands)));
}

}  // namespace

absl::StatusOr<Introduction> ReadIntroduction(std::string_view line) {
  AFIELD_ASSIGN_OR_RETURN(const Value document, ParseGameLine(line));
  const ValueReader in(document, "answer");
  Introduction game{.name = ReadGameName(in["name"]),
                    .revision = static_cast<uint32_t>(in["revision"].IntegerOr(1, {0, 1e9}))};
  for (const auto& [name, fields] : in["events"].Members()) {
    game.vocabulary.events.push_back({name, ReadGameNames(fields)});
  }
  game.vocabulary.actions = ReadGameNames(in["actions"]);
  game.vocabulary.axes = ReadGameNames(in["axes"]);
  game.vocabulary.role_parts = ReadGameNames(in["role_parts"]);
  game.vocabulary.entity_classes = ReadGameNames(in["entity_classes"]);
  game.full_poses = in["full_poses"].FlagOr(false);
  for (const auto& [key, value] : in["content"].Members()) {
    game.content[key] = WithSortedKeys(value.Unchecked());
  }
  game.content = WithSortedKeys(game.content);
  AFIELD_RETURN_IF_ERROR(in.Finish());
  game.whole = WithSortedKeys(document);
  return game;
}

absl::StatusOr<GameAnswer> ReadGameAnswer(std::string_view line, Tick tick) {
  AFIELD_ASSIGN_OR_RETURN(const Value document, ParseGameLine(line));
  const ValueReader in(document, "answer");
  GameAnswer answer;
  for (const ValueReader& event : in["events"].Items())
    answer.events.push_back(ReadGameEvent(event));
  if (const ValueReader state = in["state"]; state.present()) {
    answer.state = WithSortedKeys(state.Unchecked());
    if (answer.state->object() == nullptr)
      state.Fail(R"(must be an object, such as {"score": 1}.)");
  }
  if (const ValueReader echo = in["tick"]; echo.IntegerOr(tick) != tick) {
    echo.Fail(Cat("is not ", tick, ", so the answers are out of step."));
  }
  AFIELD_RETURN_IF_ERROR(in.Finish());
  return answer;
}

std::string GreetingLine(TickRate rate, uint64_t seed, const Value& more) {
  Value greeting =
      Value::Object{{std::string(kGameProtocolKey), 1}, {"rate_hz", rate.hz}, {"seed", seed}};
  if (more.object() != nullptr) {
    for (const auto& [key, value] : *more.object()) greeting[key] = value;
  }
  return ToJson(greeting) + "\n";
}

void WriteTickLine(const World& world, std::span<const Event> events, const Introduction& game,
                   std::string& line) {
  line.clear();
  JsonLine(line).Integer("tick", world.tick()).Seconds("t_s", world.now().ns);
  line += R"(,"poses":{)";
  const std::span<const Role> roles = world.roles();
  // Player 1 is always there.
  if (std::find(roles.begin(), roles.end(), Role{}) == roles.end()) {
    AppendGamePose(world, Role{}, game.full_poses, line);
  }
  for (const Role& role : roles) AppendGamePose(world, role, game.full_poses, line);
  line += R"(},"actions":[)";
  for (const Action& action : world.actions()) {
    BeginGameItem(line);
    JsonLine(line)
        .Text("role", action.role.ToString())
        .Text("action", action.name)
        .Flag("pressed", action.pressed)
        .Seconds("t_s", action.time.ns)
        .Close();
  }
  line += R"(],"events":[)";
  for (const Event& event : events) {
    BeginGameItem(line);
    JsonLine object(line);
    object.Text("event", event.name).Text("subject", event.subject.name);
    object.Text("object", event.object.name);
    for (const EventField& field : event.fields) {
      object.Any(field.name, std::visit([](const auto& data) { return Value(data); }, field.value));
    }
    object.Close();
  }
  line += ']';
  if (!game.vocabulary.axes.empty()) AppendGameAxes(world, game.vocabulary.axes, line);
  AppendGameCommands(world, line);
  line += "}\n";
}

}  // namespace afield
