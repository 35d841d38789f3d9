#include "io/devices/phone/logger_seat.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/status_macros.h"
#include "io/base/json.h"
#include "io/formats/json_keys.h"
#include "io/formats/table/table_decoder.h"
#include "io/formats/words.h"

namespace afield {
namespace {

constexpr size_t kMessagesRemembered = 1024;
constexpr size_t kMostPushedValues = 32;
constexpr size_t kPushesForAllSensors = 3;  // They start one after another.
constexpr Duration kShortestPushTimeout = Seconds(5);
constexpr Duration kShortestWaitForPush = Milliseconds(100);

// The table for a sensor's file, in an export whose Metadata.csv tells of that platform.
const ProfileTable* LoggerTable(const std::string& file, std::string_view platform) {
  const std::string metadata = SpacedWords(platform == "ios-standardised" ? "ios true" : platform);
  for (const ProfileTable& table : PhoneProfile().tables) {
    if (!table.file.empty() && table.IsForFile(file) && table.beside_text.Passes(metadata)) {
      return &table;
    }
  }
  return nullptr;
}

// An iPhone's orientation has a frame of its own, and so a stream of its own.
PhoneStreams::Sensor SensorOfTable(const ProfileTable& table) {
  const std::string& axes = table.form.conventions.axes;
  return {Cat(table.device, axes.empty() ? "" : "-", axes)};
}

// A push does not name its platform, but only Android has the total acceleration. An iPhone's
// gravity has the other sign unless it is standardised, and whoever has just pressed Record has the
// screen or the top of the phone upward. Empty if it cannot be told.
std::string PlatformOf(const std::set<std::string>& files, const Value::Object* gravity,
                       std::string_view user_agent) {
  const std::string agent = Lowered(user_agent);
  const bool is_apple = agent.find("darwin") != agent.npos || agent.find("cfnetwork") != agent.npos;
  if (files.contains("totalacceleration.csv") || agent.find("okhttp") != agent.npos) {
    return "android";
  }
  if (gravity == nullptr) return is_apple || !files.contains("orientation.csv") ? "" : "android";
  double upward_mps2 = 0;
  for (const auto& [axis, value] : *gravity) {
    if (axis != "x" && value.number() != nullptr) upward_mps2 += *value.number();
  }
  if (std::abs(upward_mps2) < 3) return "";
  return upward_mps2 < 0 ? "ios" : is_apple ? "ios-standardised" : "android";
}

}  // namespace

absl::StatusOr<LoggerSeat> LoggerSeat::Plan(DevicePlan& plan, StreamId seat) {
  AFIELD_ASSIGN_OR_RETURN(PhoneStreams streams, PhoneStreams::Plan(plan, seat));
  for (const ProfileTable& table : PhoneProfile().tables) {
    const std::string& axes = table.form.conventions.axes;
    if (axes.empty()) continue;
    streams.Settle(SensorOfTable(table).name + "/*", Value::Object{{"axes", axes}}, plan.rig);
  }
  LoggerSeat made(std::move(streams));
  const DeviceUri& uri = plan.uris[seat];
  AFIELD_ASSIGN_OR_RETURN(made.given_platform_,
                          uri.Choice("platform", "android ios ios-standardised"));
  AFIELD_ASSIGN_OR_RETURN(made.wants_location_,
                          uri.FlagOr("location", plan.streams[seat].role.part == "head"));
  return made;
}

LoggerSeat::Rows LoggerSeat::RowsOf(const Value& push) const {
  Rows rows;
  for (const Value& entry : *push.Find("payload")->array()) {
    JsonKeys keys(entry);
    const std::string file = Lowered(keys.Text("name").value_or("")) + ".csv";
    const double time_ns = keys.Number("time").value_or(-1);
    const Value* values = keys.Find("values");
    if (!(time_ns >= 0 && time_ns < 9e18) || values == nullptr || values->object() == nullptr ||
        values->object()->size() > kMostPushedValues) {
      continue;
    }
    const Time time{static_cast<int64_t>(time_ns)};  // As a double, it is good to 128 ns.
    if (rows.contains(file) ||
        (file.find_first_of("_ /") == file.npos && LoggerTable(file, "android") != nullptr)) {
      rows[file].push_back({time, values->object()});
    }
  }
  if (!wants_location_) rows.erase("location.csv");
  for (auto& [file, list] : rows) {
    std::stable_sort(list.begin(), list.end(), [](auto& a, auto& b) { return a.time < b.time; });
  }
  return rows;
}

absl::Status LoggerSeat::Take(std::string_view body, std::string_view user_agent, Time now,
                              DeviceLink& link) {
  // The app does not send a push again, and tells its user of a refusal only once.
  const auto too_fast = [&] {
    constexpr std::string_view kWhy =
        "pushes are being refused, and are lost: afield takes 100 pushes and 10,000 readings a "
        "second. Lower the sampling rate, or lengthen the batch period. For a finished recording, "
        "use afield import.";
    link.Note(streams_.own(), kWhy);
    return absl::ResourceExhaustedError(Cat("afield: ", kWhy));
  };
  if (!pushes_.Take(now)) return too_fast();
  absl::StatusOr<Value> push = ParseJson(body, "");
  const Value* payload = push.ok() ? push->Find("payload") : nullptr;
  if (payload == nullptr || payload->array() == nullptr) {
    return BadInput("This is not a push from Sensor Logger, which is JSON with a payload.");
  }
  const Rows rows = RowsOf(*push);
  size_t count = 0;
  Duration length;
  for (const auto& [file, list] : rows) {
    count += list.size();
    length = std::max(length, list.back().time - list.front().time);
  }
  if (!rows_.Take(now, static_cast<double>(count))) return too_fast();
  // The app's "Test Push" has no readings, and must not end another's recording.
  if (count == 0) {
    if (!heard_) {
      link.Down(streams_.own(),
                "the app is heard, but pushes no sensor that afield uses. Record, with Location, "
                "Gyroscope, Magnetometer and Gravity switched on.");
    }
    return absl::OkStatus();
  }

  JsonKeys keys(*push);
  const std::string device = keys.Text("deviceId").value_or("");
  const std::string session = keys.Text("sessionId").value_or("");
  if (heard_ && device != recording_.device) {
    return absl::PermissionDeniedError(
        "Another phone is feeding this role. Stop it, or give afield a URI for each phone.");
  }
  if (device != recording_.device || session != recording_.session || recording_.files.empty()) {
    DeliverEarly(link).IgnoreError();
    recording_ = {device, session, given_platform_};
    streams_.ForgetHold();
  }
  usual_gap_ = heard_ ? now - *heard_ : usual_gap_;
  heard_ = now;
  link.Up(streams_.own());
  const std::optional<double> number = keys.Number("messageId");
  std::set<double>& seen = recording_.messages;
  const bool overtakes = number && !seen.empty() && *number > *seen.rbegin() + 1;
  if (number) {
    if (!seen.insert(*number).second) return absl::OkStatus();
    if (seen.size() > kMessagesRemembered) seen.erase(seen.begin());
  }
  for (const auto& [file, list] : rows) recording_.files.insert(file);
  if (recording_.platform.empty()) {
    const auto gravity = rows.find("gravity.csv");
    recording_.platform = PlatformOf(
        recording_.files, gravity != rows.end() ? gravity->second[0].values : nullptr, user_agent);
  }
  // An IMU that misses a batch misses its turn, so one push may wait for the one before it. Errors
  // of a push that has waited are those of the next.
  std::optional<Early>& early = recording_.early;
  if (early && !(number && *number < early->number)) DeliverEarly(link).IgnoreError();
  if (overtakes) {
    const Duration wait = Seconds(1.75 * length.seconds());
    early = {std::move(*push), *number,
             now + std::clamp(wait, kShortestWaitForPush, kLongestWaitForPush)};
    return absl::OkStatus();
  }
  const absl::Status status = Deliver(rows, link);
  return early && seen.contains(early->number - 1) ? DeliverEarly(link) : status;
}

absl::Status LoggerSeat::DeliverEarly(DeviceLink& link) {
  const std::optional<Early> early = std::exchange(recording_.early, std::nullopt);
  return early ? Deliver(RowsOf(early->push), link) : absl::OkStatus();
}

absl::Status LoggerSeat::Deliver(const Rows& rows, DeviceLink& link) {
  struct Pushed {
    Reading reading;
    const ProfileTable* table;
    bool plays;
    StreamId stream = 0;
  };
  const auto is_there = [this](const std::string& file) { return recording_.files.contains(file); };
  const std::vector<std::string> unread = FilesNotPreferred(PhoneProfile(), is_there);
  const std::string& platform = recording_.platform;
  std::string_view trouble;
  std::vector<Pushed> pushed;
  std::set<std::string> used;
  for (const std::string& file : recording_.files) {
    const ProfileTable& table = *LoggerTable(file, platform);
    if (std::ranges::count(unread, file) > 0) continue;
    if (!table.refusal.empty() || (platform.empty() && &table != LoggerTable(file, "ios"))) {
      trouble =
          "the frame of this phone's readings is not known. Switch on Gyroscope, Magnetometer and "
          "Gravity, and start recording with the screen upward, or add ?platform= to the URI.";
      continue;
    }
    used.insert(SensorOfTable(table).name);
    const auto found = rows.find(file);
    if (found == rows.end()) continue;
    Time& newest = recording_.newest[file];
    for (Reading& reading : Decode(file, table, found->second)) {
      // Pushes can overtake one another.
      const bool plays = reading.time >= newest;
      newest = std::max(newest, reading.time.value_or(newest));
      pushed.push_back({std::move(reading), &table, plays});
    }
  }
  for (const ProfileTable& table : PhoneProfile().tables) {
    if (const std::string name = SensorOfTable(table).name; !used.contains(name)) {
      streams_.Retire(name, link);
    }
  }
  std::stable_sort(pushed.begin(), pushed.end(),
                   [](auto& a, auto& b) { return a.reading.time < b.reading.time; });
  Vec3 up;
  for (const Pushed& one : pushed) {
    const std::string& axes = one.table->form.conventions.axes;
    up += UpIn(one.reading.payload, axes.empty() ? "enu" : std::string_view(axes));
  }
  streams_.NoteUp(up);
  // Streams are opened first, so that a push arrives as one. The tracker would take the instant
  // between two parts for the usual gap, and then lose the phone before each push.
  for (auto& [reading, table, plays, stream] : pushed) {
    const PhoneStreams::Sensor sensor = SensorOfTable(*table);
    const bool turns = !std::holds_alternative<GnssFix>(reading.payload);
    stream = plays ? streams_.StreamOf(sensor, turns, link) : streams_.BacklogOf(sensor, link);
    link.Up(stream);
  }
  const Time arrival = link.Now();
  for (Pushed& one : pushed) {
    link.Deliver({one.stream, arrival, one.reading.time, std::move(one.reading.payload)});
  }
  const bool is_levelled =
      is_there("gravity.csv") || is_there("totalacceleration.csv") || is_there("orientation.csv");
  if (!is_levelled && is_there("gyroscope.csv") &&
      recording_.messages.size() >= kPushesForAllSensors) {
    link.Note(streams_.own(),
              "the app pushes nothing that says which way is up, so the phone's aim is not known. "
              "Record with Gyroscope, Magnetometer and Gravity switched on.");
  }
  if (trouble.empty()) {
    streams_.Retire("motion", link);
    return absl::OkStatus();
  }
  streams_.Down({"motion"}, trouble, link);
  return absl::FailedPreconditionError(Cat("afield: ", trouble));
}

Readings LoggerSeat::Decode(const std::string& file, const ProfileTable& table,
                            std::span<const Row> rows) {
  Table& open = recording_.tables[file];
  Readings readings;
  for (const Row& row : rows) {
    std::string header;
    std::string cells;
    for (const auto& [name, value] : *row.values) {
      const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
      if (value.number() == nullptr || !std::ranges::all_of(name, is_letter)) continue;
      header += Cat(header.empty() ? "" : ",", name);
      if (!cells.empty()) cells += ',';
      AppendJsonNumber(*value.number(), cells);
    }
    if (!open.decoder || header != open.header) {
      open = {header, MakeTableDecoder(file, {.needs_time = false, .form = table.form})};
      cells = Cat(header, "\n", cells);
    }
    const size_t before = readings.size();
    if (!open.decoder->Feed(cells + "\n", readings).ok() || !open.decoder->Flush(readings).ok()) {
      open.decoder.reset();
    }
    for (Reading& reading : std::span(readings).subspan(before)) reading.time = row.time;
  }
  return readings;
}

void LoggerSeat::Review(Time now, DeviceLink& link) {
  if (recording_.early && now >= recording_.early->due) DeliverEarly(link).IgnoreError();
  if (!heard_ || now - *heard_ < std::max(kShortestPushTimeout, usual_gap_ + usual_gap_)) return;
  heard_.reset();
  streams_.AllDown(
      "the pushes have stopped. Check that the app is recording with a short batch period, and "
      "that the phone is on this network.",
      link);
}

}  // namespace afield
