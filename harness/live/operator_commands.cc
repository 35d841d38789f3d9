#include "harness/live/operator_commands.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "afield/device.h"
#include "afield/text.h"
#include "core/base/number_text.h"
#include "io/formats/words.h"
#include "io/trace/bookmarks.h"

namespace afield {
namespace {

constexpr std::string_view kRecentreCommand = "recentre";
constexpr Duration kTimeToDeclare = Seconds(3);

class ButtonsAsCommands final : public Source {
 public:
  ButtonsAsCommands(std::unique_ptr<Source> source, std::vector<CommandButton> buttons, Warn warn)
      : source_(std::move(source)), buttons_(std::move(buttons)), warn_(std::move(warn)) {}

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    polled_.clear();
    const absl::Status status = source_->Poll(until, seen, polled_);
    for (Sample& sample : polled_) {
      if (const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
        parts_[sample.stream] = declaration->role.part;
      }
      const auto* edge = std::get_if<ButtonEdge>(&sample.payload);
      if (const CommandButton* bound = edge != nullptr ? Find(sample.stream, *edge) : nullptr) {
        if (!edge->pressed) continue;
        sample.payload = Command{bound->command};
      }
      samples.push_back(std::move(sample));
    }
    if (warn_ && until > Time{} + kTimeToDeclare) WarnOfIdleButtons(std::exchange(warn_, nullptr));
    return status;
  }
  bool has_more() const override { return source_->has_more(); }

 private:
  void WarnOfIdleButtons(const Warn& warn) const {
    for (const CommandButton& bound : buttons_) {
      const auto has_part = [&bound](const auto& stream) { return stream.second == bound.part; };
      if (std::any_of(parts_.begin(), parts_.end(), has_part)) continue;
      warn(Cat("--button: no device has the role ", bound.part, ", so nothing gives its ",
               bound.command, ". Write ", bound.part, "= before the device's URI."));
    }
  }

  const CommandButton* Find(StreamId stream, const ButtonEdge& edge) {
    for (const CommandButton& bound : buttons_) {
      if (bound.button == edge.button && bound.part == parts_[stream]) return &bound;
    }
    return nullptr;
  }

  std::unique_ptr<Source> source_;
  std::vector<CommandButton> buttons_;
  Warn warn_;  // Until it has been used.
  std::map<StreamId, std::string> parts_;
  std::vector<Sample> polled_;
};

class OperatorSource final : public Source {
 public:
  OperatorSource(int player, RunSignals& signals, int terminal, People people)
      : player_(player), signals_(signals), terminal_(terminal), people_(std::move(people)) {}

  absl::Status Poll(Time until, const Simulation& /*seen*/, std::vector<Sample>& samples) override {
    const auto give_for = [&](int player, std::string_view name, Value arguments) {
      const Time arrival = until - Duration{1};
      const auto [stream, is_new] =
          streams_.try_emplace(player, static_cast<StreamId>(streams_.size()));
      if (is_new) {
        const std::string stream_name =
            player == player_ ? "operator" : Cat("operator/player", player);
        samples.push_back(
            {stream->second, arrival, {}, StreamDeclaration{stream_name, {player, "head"}}});
      }
      samples.push_back(
          {stream->second, arrival, {}, Command{std::string(name), std::move(arguments)}});
    };
    const auto give = [&](std::string_view name, Value arguments) {
      give_for(player_, name, std::move(arguments));
    };
    for (const auto& [player, has_trigger] : std::exchange(people_, {})) {
      give_for(player, "attend", has_trigger ? Value() : Value(Value::Object{{"trigger", false}}));
    }
    if (signals_.TakeBookmark()) give(kBookmarkCommand, {});
    if (signals_.TakeRecentre()) give(kRecentreCommand, {});
    if (const std::optional<std::string> note = ReadLine()) {
      give(kBookmarkCommand, note->empty() ? Value() : Value(Value::Object{{"note", *note}}));
    }
    return absl::OkStatus();
  }
  bool has_more() const override { return false; }

 private:
  // A terminal has nothing to read until Enter is pressed, and then gives one line at a time.
  std::optional<std::string> ReadLine() const {
    pollfd typed{terminal_, POLLIN, 0};
    if (terminal_ < 0 || poll(&typed, 1, 0) != 1) return std::nullopt;
    // A job in the background would be stopped for reading.
    if (const pid_t front = tcgetpgrp(terminal_); front > 0 && front != getpgrp()) {
      return std::nullopt;
    }
    std::array<char, 4096> line{};
    const ssize_t count = read(terminal_, line.data(), line.size());
    if (count <= 0 || line[static_cast<size_t>(count - 1)] != '\n') return std::nullopt;
    return std::string(absl::StripAsciiWhitespace({line.data(), static_cast<size_t>(count)}));
  }

  int player_;
  RunSignals& signals_;
  int terminal_;
  People people_;  // Until they have been announced.
  std::map<int, StreamId> streams_;
};

// No tracker's protocol says whether a sensor has buttons, and a game must not wait for a press
// that cannot come. It learns of such a trigger when that is first pulled.
bool HasTrigger(const DeviceUri& uri) {
  if (IsAmong(uri.scheme, "gamepad mouse phone")) return true;
  if (uri.scheme != "imu" || uri.role.value_or(Role{}).part != "gun") return false;
  const std::string columns = uri.TextOr("columns", "");
  return columns.find("trigger") != columns.npos || columns.find("fire") != columns.npos;
}

}  // namespace

People PeopleWith(const std::vector<std::string>& devices, int player) {
  People people;
  for (const std::string& argument : devices) {
    const absl::StatusOr<DeviceUri> uri = DeviceUri::Parse(argument);
    if (!uri.ok() || uri->scheme == "file") continue;
    const int named = uri->role.value_or(Role{}).player;
    if (named > 0) people[named == 1 ? player : named] |= HasTrigger(*uri);
  }
  return people;
}

absl::StatusOr<CommandButton> CommandButton::Parse(std::string_view text) {
  const absl::Status refusal = BadInput(
      "\"", text, "\" is not ROLE:NUMBER=COMMAND. Write gun:2=bookmark or gun:3=recentre.");
  const size_t equals = text.find('=');
  const size_t colon = text.rfind(':', equals);
  if (equals == std::string_view::npos || colon == std::string_view::npos) return refusal;
  const absl::StatusOr<Role> role = Role::Parse(text.substr(0, colon));
  if (!role.ok()) return role.status();
  if (role->part != text.substr(0, colon)) {
    return BadInput("\"", text, "\" names a player. Write the role without one: ", role->part, ".");
  }
  CommandButton bound{role->part, 0, std::string(text.substr(equals + 1))};
  if (!ParseInto(text.substr(colon + 1, equals - colon - 1), bound.button)) return refusal;
  if (bound.command != kBookmarkCommand && bound.command != kRecentreCommand) return refusal;
  return bound;
}

std::unique_ptr<Source> WithCommandButtons(std::unique_ptr<Source> source,
                                           std::vector<CommandButton> buttons, Warn warn) {
  if (buttons.empty()) return source;
  return std::make_unique<ButtonsAsCommands>(std::move(source), std::move(buttons),
                                             std::move(warn));
}

std::unique_ptr<Source> MakeOperatorSource(int player, RunSignals& signals, int terminal,
                                           People people) {
  return std::make_unique<OperatorSource>(player, signals, terminal, std::move(people));
}

}  // namespace afield
