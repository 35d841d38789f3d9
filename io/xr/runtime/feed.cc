#include "io/xr/runtime/feed.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "io/base/json.h"
#include "io/xr/axes.h"
#include "io/xr/replay_terms.h"

namespace afield::xr {
namespace {

// The run's time 0. OpenXR's times must be positive.
constexpr XrTime kFirstTime = 1'000'000'000;
constexpr XrDuration kKeptHistory = 1'000'000'000;
constexpr XrDuration kLongestPrediction = 100'000'000;
// An app that has not been asking is not told of presses that were over this long ago.
constexpr XrDuration kStalePress = 100'000'000;

const Value& MemberOf(const Value& object, std::string_view key) {
  static const Value kNothing;
  const Value* member = object.Find(key);
  return member != nullptr ? *member : kNothing;
}

double NumberIn(const Value& value) { return value.number() != nullptr ? *value.number() : 0; }
bool IsText(const Value& value, std::string_view text) {
  return value.text() != nullptr && *value.text() == text;
}
XrTime TimeIn(const Value& object) {
  return kFirstTime + std::llround(NumberIn(MemberOf(object, "t_s")) * 1e9);
}

Quat NumbersIn(const Value& list) {
  std::array<double, 4> numbers{};
  for (size_t i = 0; list.array() != nullptr && i < std::min<size_t>(list.array()->size(), 4);
       ++i) {
    numbers[i] = NumberIn((*list.array())[i]);
  }
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}
Vec3 VectorIn(const Value& list) {
  const Quat numbers = NumbersIn(list);
  return {numbers.x, numbers.y, numbers.z};
}

std::string RoleOfPart(std::string_view part) { return std::string("player1/").append(part); }

// While either half is tracked, the other is valid too: it is the last known, or assumed.
Whereabouts WhereaboutsIn(const Value& pose) {
  if (pose.is_null()) return {{}, {}, {}, false, false, false};
  const bool placed = !IsText(MemberOf(pose, "position_quality"), "lost");
  const bool turned = !IsText(MemberOf(pose, "orientation_quality"), "lost");
  return {ToXrAxes(
              Pose{VectorIn(MemberOf(pose, "position_m")), NumbersIn(MemberOf(pose, "quat_xyzw"))}),
          placed ? ToXrAxes(VectorIn(MemberOf(pose, "velocity_mps"))) : Vec3{},
          turned ? ToXrAxes(VectorIn(MemberOf(pose, "spin_radps"))) : Vec3{},
          placed || turned,
          placed,
          turned};
}

}  // namespace

std::optional<Feed> Feed::FromEnvironment() {
  const char* socket = std::getenv(kSocketVariable);
  const char* introduction = std::getenv(kIntroductionVariable);
  struct stat file {};
  if (socket == nullptr || introduction == nullptr || fstat(std::atoi(socket), &file) != 0 ||
      !S_ISSOCK(file.st_mode)) {
    std::fputs(
        "afield's OpenXR runtime has nothing to play. Start the app with `afield xr replay`, and "
        "not through a launcher that closes its descriptors.\n",
        stderr);
    return std::nullopt;
  }
  Feed feed;
  feed.socket_ = std::atoi(socket);
  feed.introduction_ = introduction;
  feed.now_ = kFirstTime;
  return feed;
}

std::optional<Value> Feed::Exchange(const std::string& answer) {
  for (std::string_view rest = answer; !rest.empty();) {
    const ssize_t count = send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return std::nullopt;
    rest.remove_prefix(static_cast<size_t>(std::max<ssize_t>(count, 0)));
  }
  size_t end = 0;
  while ((end = received_.find('\n')) == std::string::npos) {
    std::array<char, 8192> buffer;
    const ssize_t count = read(socket_, buffer.data(), buffer.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return std::nullopt;
    if (count > 0) received_.append(buffer.data(), static_cast<size_t>(count));
  }
  absl::StatusOr<Value> line = ParseJson(std::string_view(received_).substr(0, end), "");
  received_.erase(0, end + 1);
  return line.ok() ? std::optional(*std::move(line)) : std::nullopt;
}

void Feed::Advance() {
  std::optional<Value> line;
  if (!std::exchange(started_, true)) {
    const double rate_hz = NumberIn(MemberOf(Exchange("").value_or(Value()), "rate_hz"));
    period_ = std::llround(1e9 / std::max(rate_hz, 1.0));
    line = Exchange(introduction_ + "\n");
  } else if (!ended_) {
    TakeAppEvents();
    line = Exchange(events_.empty() ? "{}\n" : R"({"events":[)" + events_ + "]}\n");
  }
  events_.clear();
  ended_ = !line;
  now_ = line ? TimeIn(*line) : now_ + period_;
  if (line) TakeTick(*line);
}

// afield judges these lines, as it does any answer.
void Feed::TakeAppEvents() {
  std::array<char, 4096> buffer;
  for (ssize_t count = 0; (count = read(kEventsReader, buffer.data(), buffer.size())) > 0;) {
    app_lines_.append(buffer.data(), static_cast<size_t>(count));
  }
  size_t begin = 0;
  for (size_t end = 0; (end = app_lines_.find('\n', begin)) != std::string::npos; begin = end + 1) {
    std::string_view line = std::string_view(app_lines_).substr(begin, end - begin);
    if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    events_.append(events_.empty() ? "" : ",").append(line);
  }
  app_lines_.erase(0, begin);
}

void Feed::Raise(const Value& event) {
  TakeAppEvents();
  events_.append(events_.empty() ? "" : ",").append(ToJson(event));
}

void Feed::TakeTick(const Value& line) {
  const Value& poses = MemberOf(line, "poses");
  FedTick tick{std::llround(NumberIn(MemberOf(line, "tick"))) + 1, now_};
  tick.bodies[0] = WhereaboutsIn(MemberOf(poses, "player1/head"));
  for (size_t hand = 0; hand < kHands.size(); ++hand) {
    const Value& aim = MemberOf(poses, RoleOfPart(kHands[hand].part));
    const Value& grip = MemberOf(poses, RoleOfPart(kHands[hand].grip_part));
    hands_[hand].present = !aim.is_null() || !grip.is_null();
    tick.bodies[1 + hand] = WhereaboutsIn(aim.is_null() ? grip : aim);
    tick.bodies[3 + hand] = grip.is_null() ? tick.bodies[1 + hand] : WhereaboutsIn(grip);
  }
  ticks_.push_back(tick);
  while (ticks_.front().time < now_ - kKeptHistory) ticks_.pop_front();
  TakeControls(line);
}

void Feed::TakeControls(const Value& line) {
  const Value::Array* actions = MemberOf(line, "actions").array();
  for (size_t hand = 0; hand < kHands.size(); ++hand) {
    const std::string role = RoleOfPart(kHands[hand].part);
    const Value& axes = MemberOf(MemberOf(line, "axes"), role);
    for (size_t axis = 0; axis < kAxes.size(); ++axis) {
      hands_[hand].axes[axis] = NumberIn(MemberOf(axes, kAxes[axis]));
      hands_[hand].ever_moved[axis] |= hands_[hand].axes[axis] != 0;
    }
    for (size_t button = 0; actions != nullptr && button < kActions.size(); ++button) {
      std::deque<FedEdge>& edges = edges_[hand][button];
      for (const Value& action : *actions) {
        if (!IsText(MemberOf(action, "role"), role) ||
            !IsText(MemberOf(action, "action"), kActions[button])) {
          continue;
        }
        const bool pressed = MemberOf(action, "pressed") == Value(true);
        if (pressed == (edges.empty() ? hands_[hand].held[button] : edges.back().pressed)) continue;
        DropStalePresses(edges);
        edges.push_back({pressed, TimeIn(action)});
      }
    }
  }
}

void Feed::DropStalePresses(std::deque<FedEdge>& edges) const {
  while (edges.size() >= 2 && edges[1].time < now_ - kStalePress) {
    edges.erase(edges.begin(), edges.begin() + 2);
  }
}

const std::array<SyncedHand, 2>& Feed::Sync() {
  for (size_t hand = 0; hand < kHands.size(); ++hand) {
    for (size_t button = 0; button < kActions.size(); ++button) {
      std::deque<FedEdge>& edges = edges_[hand][button];
      DropStalePresses(edges);
      if (edges.empty()) continue;
      hands_[hand].held[button] = edges.front().pressed;
      hands_[hand].held_since[button] = edges.front().time;
      edges.pop_front();
    }
  }
  return hands_;
}

int64_t Feed::FrameAt(XrTime time) const {
  const auto found = std::find_if(ticks_.rbegin(), ticks_.rend(), [&](const FedTick& tick) {
    return std::abs(tick.time - time) <= period_ / 2;
  });
  return found != ticks_.rend() ? found->frame : 0;
}

Whereabouts Feed::Locate(FedBody body, XrTime time) const {
  if (ticks_.empty()) return WhereaboutsIn({});
  const auto index = static_cast<size_t>(body);
  const auto after = std::partition_point(ticks_.begin(), ticks_.end(),
                                          [time](const FedTick& tick) { return tick.time < time; });
  if (after == ticks_.end()) {
    Whereabouts ahead = ticks_.back().bodies[index];
    const double s =
        static_cast<double>(std::min(time - ticks_.back().time, kLongestPrediction)) / 1e9;
    ahead.pose = {ahead.pose.position_m + ahead.velocity_mps * s,
                  Quat::FromRotationVector(ahead.spin_radps * s) * ahead.pose.orientation};
    return ahead;
  }
  Whereabouts between = after->bodies[index];
  if (after->time == time || after == ticks_.begin()) return between;
  const FedTick& before = *std::prev(after);
  if (!before.bodies[index].valid) return before.bodies[index];
  const double share =
      static_cast<double>(time - before.time) / static_cast<double>(after->time - before.time);
  between.pose = Interpolate(before.bodies[index].pose, between.pose, share);
  return between;
}

}  // namespace afield::xr
