#include <algorithm>
#include <cerrno>
#include <list>
#include <map>
#include <set>
#include <utility>

#include "core/base/status_macros.h"
#include "io/base/clock.h"
#include "io/devices/conversation.h"
#include "io/devices/drivers.h"
#include "io/devices/sockets.h"
#include "io/formats/jsonl_decoder.h"

namespace afield {
namespace {

constexpr uint16_t kJsonlPort = 7400;
constexpr size_t kMostClients = 16;
// Lines that are this far ahead of the clock are a recording, and no live feed.
constexpr Duration kFarAhead = Seconds(1);
// For how long the first lines of standard input are held, to see which they are.
constexpr Duration kTimeToJudge = Milliseconds(200);
constexpr size_t kMostLinesToJudge = 65536;

// Standard input, or one client.
struct JsonlFeed {
  Descriptor socket{};
  std::unique_ptr<Decoder> decoder = MakeJsonlDecoder("");
  std::set<StreamId> streams{0};
  std::string opening{};             // Its first few bytes.
  std::optional<Duration> offset{};  // From its first line's time to that line's arrival.
  Readings readings{};               // Not yet delivered.
  Time arrival{};                    // Of the newest bytes.
  bool ended = false;
  bool told_of_haste = false;
  int64_t skips_told = 0;
  Time next_complaint{};
};

// From the first that has a time to the last. Missing if none has.
std::optional<Duration> SpanOf(const Readings& readings) {
  const auto has_time = [](const Reading& reading) { return reading.time.has_value(); };
  const auto first = std::find_if(readings.begin(), readings.end(), has_time);
  if (first == readings.end()) return std::nullopt;
  const auto last = std::find_if(readings.rbegin(), readings.rend(), has_time);
  return last->time.value_or(Time{}) - first->time.value_or(Time{});
}

class JsonlDriver final : public DeviceDriver {
 public:
  // With nowhere to listen, it reads standard input.
  JsonlDriver(const StreamDeclaration& first, std::optional<HostAndPort> where,
              std::optional<bool> paced)
      : name_(first.name),
        main_(first.role),
        where_(std::move(where)),
        pace_was_given_(paced.has_value()),
        paced_(paced) {
    streams_[main_] = 0;
  }

  absl::Status Serve(DeviceLink& link) override {
    if (where_) return ServeClients(*where_, link);
    JsonlFeed feed;
    pollfd readable{.fd = STDIN_FILENO, .events = POLLIN};
    while (!feed.ended && link.Wait({&readable, 1}, Seconds(1))) {
      if (readable.revents == 0) continue;
      Read(STDIN_FILENO, feed, link);
      if (!paced_ && SpanOf(feed.readings)) JudgePace(readable, feed, link);
      DeliverReadings(feed, link);
    }
    return absl::OkStatus();
  }

 private:
  // A recording comes all at once, or as fast as it is read. A live feed does not.
  void JudgePace(pollfd& readable, JsonlFeed& feed, DeviceLink& link) {
    const auto is_far_ahead = [&feed] { return SpanOf(feed.readings) > kFarAhead; };
    SystemClock clock;
    const Time deadline = clock.Now() + kTimeToJudge;
    while (!feed.ended && !is_far_ahead() && feed.readings.size() < kMostLinesToJudge &&
           clock.Now() < deadline && link.Wait({&readable, 1}, deadline - clock.Now())) {
      if (readable.revents != 0) Read(readable.fd, feed, link);
    }
    paced_ = feed.ended || is_far_ahead();
    if (!is_far_ahead()) return;
    link.Up(0);
    link.Note(0,
              "the lines are a recording, and are played at the pace of their t_s. For a live "
              "feed, add ?pace=false.");
  }

  absl::Status ServeClients(const HostAndPort& where, DeviceLink& link) {
    AFIELD_ASSIGN_OR_RETURN(const Descriptor listener, ListenTcp(where, link));
    const std::string nobody =
        Cat("no program is connected. Have one send lines over TCP to ", where.ToString(), ".");
    link.Down(0, nobody);
    std::list<JsonlFeed> clients;
    std::vector<pollfd> waited;
    for (;;) {
      waited.clear();
      for (const JsonlFeed& client : clients) waited.push_back({client.socket.get(), POLLIN, 0});
      waited.push_back({listener.get(), POLLIN, 0});
      if (!link.Wait(waited, Seconds(1))) return absl::OkStatus();

      auto client = clients.begin();
      for (size_t i = 0; i + 1 < waited.size(); ++i) {
        if (waited[i].revents != 0) {
          Read(waited[i].fd, *client, link);
          DeliverReadings(*client, link);
        }
        if (!client->ended) {
          ++client;
          continue;
        }
        const std::set<StreamId> streams = std::move(client->streams);
        client = clients.erase(client);
        for (const StreamId stream : streams) {
          const auto feeds = [stream](const JsonlFeed& other) {
            return other.streams.contains(stream);
          };
          if (std::none_of(clients.begin(), clients.end(), feeds)) link.Down(stream, nobody);
        }
      }
      if (waited.back().revents == 0) continue;
      Descriptor socket = AcceptClient(listener);
      if (!socket.is_open()) {
        link.Sleep(Milliseconds(10));
      } else if (clients.size() < kMostClients) {
        if (clients.empty()) link.Down(0, "a program is connected, but has sent no whole line.");
        clients.push_back({std::move(socket)});
      }
    }
  }

  void Read(int fd, JsonlFeed& feed, DeviceLink& link) {
    const ssize_t size = read(fd, buffer_.data(), buffer_.size());
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) return;
    feed.arrival = link.Now();
    feed.ended = size <= 0;
    const std::string_view bytes(buffer_.data(), static_cast<size_t>(std::max<ssize_t>(size, 0)));
    // Any web page can make a browser post lines to a local port.
    if (feed.opening.size() < 5) feed.opening += bytes.substr(0, 5 - feed.opening.size());
    if (where_ && feed.opening == "POST ") {
      feed.ended = true;
    } else if (feed.ended) {
      feed.decoder->Finish(feed.readings).IgnoreError();
    } else {
      feed.decoder->Feed(bytes, feed.readings).IgnoreError();
    }
  }

  void DeliverReadings(JsonlFeed& feed, DeviceLink& link) {
    const Time arrival = feed.arrival;
    // The first stream stands for the connection, even if every line is another role's.
    if (!feed.readings.empty()) link.Up(0);
    for (Reading& reading : feed.readings) Deliver(std::move(reading), arrival, feed, link);
    feed.readings.clear();
    const DecodeReport& report = feed.decoder->report();
    if (report.skipped > feed.skips_told && (arrival >= feed.next_complaint || feed.ended)) {
      feed.skips_told = report.skipped;
      feed.next_complaint = arrival + Seconds(10);
      if (report.channels.empty()) {
        link.Down(0, Cat("no line can be used.", FirstFault(report)));
      } else {
        link.Note(0, DamageRemark(report));
      }
    }
  }

  void Deliver(Reading reading, Time arrival, JsonlFeed& feed, DeviceLink& link) {
    const std::optional<StreamId> stream =
        StreamOf(feed.decoder->report().channels[reading.channel].role.value_or(Role{}), link);
    if (!stream) return link.Note(0, "there are too many roles, and the new ones are ignored.");
    feed.streams.insert(*stream);
    Sample sample{.stream = *stream, .arrival = arrival, .payload = std::move(reading.payload)};
    if (reading.time) {
      sample.device_time = *reading.time - reading.age;
      if (!feed.offset) feed.offset = arrival - *reading.time;
      const Time due = *reading.time + *feed.offset;
      if (paced_.value_or(false)) {
        sample.arrival = std::max(arrival, due);
      } else if (!pace_was_given_ && due - arrival > kFarAhead &&
                 !std::exchange(feed.told_of_haste, true)) {
        link.Note(0,
                  "lines come faster than their t_s. To play them in real time, add ?pace=true.");
      }
    } else if (reading.age != Duration{} && !feed.offset) {
      sample.device_time = arrival - reading.age;
    }
    link.Deliver(std::move(sample));
  }

  // The URI's role replaces the head, and gives its player to the lines of the first.
  std::optional<StreamId> StreamOf(Role role, DeviceLink& link) {
    if (role == Role{}) return 0;
    if (role.player == 1) role.player = main_.player;
    if (const auto known = streams_.find(role); known != streams_.end()) return known->second;
    if (streams_.size() == DecodeReport::kMaxChannels) return std::nullopt;
    return streams_[role] =
               link.Declare({Cat(name_, "#", role.ToString()), role, DeviceClock::kFree});
  }

  const std::string name_;
  const Role main_;
  const std::optional<HostAndPort> where_;
  const bool pace_was_given_;
  std::optional<bool> paced_;
  std::map<Role, StreamId> streams_;
  std::vector<char> buffer_ = std::vector<char>(65536);
};

}  // namespace

MadeDriver MakeJsonlDriver(DevicePlan& plan) {
  const DeviceUri& uri = plan.uris.front();
  std::optional<bool> paced;
  if (uri.Find("pace") != nullptr) {
    AFIELD_ASSIGN_OR_RETURN(paced, uri.FlagOr("pace", false));
  }
  std::optional<HostAndPort> where;
  if (uri.path != "-" && uri.host != "-") {
    if (uri.path.size() > 1 || (!uri.port && !uri.host.empty() &&
                                uri.host.find_first_not_of("0123456789") == uri.host.npos)) {
      return uri.Mistake("write jsonl:- for standard input, jsonl://127.0.0.1:7400 to listen, or ",
                         "file:///PATH to play a file.");
    }
    where = {uri.host.empty() ? "127.0.0.1" : uri.host, uri.port.value_or(kJsonlPort)};
  }
  plan.adds_streams = true;
  return std::make_unique<JsonlDriver>(plan.streams.front(), std::move(where), paced);
}

}  // namespace afield
