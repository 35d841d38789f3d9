// Eight trackers at 1 kHz each, over loopback UDP, into a recorded live run of four players. The
// delay is from just before a packet is sent until its tick has been stepped. The baseline is a
// bare loop that only wakes at each tick's end and empties the same sockets.
//
// AFIELD_BENCH_SECONDS sets the length, by default 30. It fails if a sample is lost.
#include <netinet/in.h>
#include <sys/socket.h>

#include <atomic>
#include <cmath>
#include <fstream>
#include <thread>

#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "harness/commands/program.h"
#include "harness/live/pacing.h"
#include "harness/live/station.h"
#include "io/trace/trace_reader.h"
#include "tests/support/built_in_games.h"
#include "tests/support/files.h"

namespace afield {
namespace {

constexpr size_t kTrackers = 8;
// A packet's number is in its position, which so moves at a walk. Number 0 only says hello.
constexpr double kCentimetresPerPacket = 0.1;
using OpentrackPacket = std::array<double, 6>;

struct Port {
  Descriptor socket{::socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0)};
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};

  Port() {
    socklen_t size = sizeof(address);
    auto* any = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket.get(), any, size) != 0 || getsockname(socket.get(), any, &size) != 0)
      std::abort();
  }
};
using Ports = std::array<Port, kTrackers>;

// Sends numbered packets, and is told of each that has reached a tick.
class Trackers {
 public:
  Trackers(const Ports& ports, int64_t packets)
      : packets_(packets), thread_([this, &ports] { Send(ports); }) {}
  ~Trackers() { thread_.join(); }

  void Heard(size_t tracker, int64_t number) {
    greeted_ |= 1U << tracker;
    if (number == 0) return;
    ++heard_;
    const Duration delay =
        clock_.Now() - Time{sent_ns_[static_cast<size_t>(number) % sent_ns_.size()]};
    ++delays_[std::min(static_cast<size_t>(delay.ns / 10'000), delays_.size() - 1)];
  }
  // Half a second after the last packet.
  bool done() const { return done_; }
  int64_t sent() const { return packets_ * static_cast<int64_t>(kTrackers); }
  int64_t lost() const { return sent() - heard_; }

  void Print(const char* name) const {
    absl::PrintF("%-12s %9d %6d %8.2f %8.2f %9.2f %8.2f\n", name, sent(), lost(), DelayMs(0.5),
                 DelayMs(0.99), DelayMs(0.999), DelayMs(1));
  }

 private:
  void Send(const Ports& ports) {
    const Descriptor sender(socket(AF_INET, SOCK_DGRAM, 0));
    Time due = clock_.Now();
    for (int64_t number = 0; number <= packets_; number += greeted_ == (1U << kTrackers) - 1) {
      clock_.SleepUntil(due = due + Milliseconds(1));
      const OpentrackPacket packet{0, 0, static_cast<double>(number) * kCentimetresPerPacket,
                                   30 * std::sin(static_cast<double>(number) / 500)};
      sent_ns_[static_cast<size_t>(number) % sent_ns_.size()] = clock_.Now().ns;
      for (const Port& port : ports) {
        sendto(sender.get(), packet.data(), sizeof(packet), 0,
               reinterpret_cast<const sockaddr*>(&port.address), sizeof(port.address));
      }
    }
    clock_.SleepUntil(clock_.Now() + Milliseconds(500));
    done_ = true;
  }

  double DelayMs(double share) const {
    int64_t count = 0;
    size_t bin = 0;
    while (bin < delays_.size() &&
           static_cast<double>(count) < share * static_cast<double>(heard_)) {
      count += delays_[bin++];
    }
    return static_cast<double>(bin) / 100;
  }

  const int64_t packets_;
  SystemClock clock_;
  std::vector<std::atomic<int64_t>> sent_ns_ = std::vector<std::atomic<int64_t>>(16384);
  std::vector<int64_t> delays_ = std::vector<int64_t>(100'000);  // For each 10 microseconds.
  int64_t heard_ = 0;
  std::atomic<unsigned> greeted_ = 0;
  std::atomic<bool> done_ = false;
  std::thread thread_;
};

int64_t NumberAt(double distance_cm) { return std::llround(distance_cm / kCentimetresPerPacket); }

void Baseline(int64_t packets) {
  const Ports ports;
  Trackers trackers(ports, packets);
  SystemClock clock;
  const Time start = clock.Now();
  for (Tick tick = 0; !trackers.done(); ++tick) {
    clock.SleepUntil(start + (TickRate{}.EndOf(tick) - Time{}));
    for (size_t i = 0; i < kTrackers; ++i) {
      for (OpentrackPacket packet; recv(ports[i].socket.get(), &packet, sizeof(packet), 0) > 0;) {
        trackers.Heard(i, NumberAt(packet[2]));
      }
    }
  }
  trackers.Print("baseline");
}

std::optional<int64_t> NumberOf(const Sample& sample) {
  const auto* pose = std::get_if<PoseSample>(&sample.payload);
  return pose == nullptr ? std::nullopt : std::optional(NumberAt(Length(pose->position_m) * 100));
}

class Listener final : public Sink {
 public:
  explicit Listener(Trackers& trackers) : trackers_(trackers) {}

  absl::Status OnInputs(Tick /*tick*/, std::span<const Sample> samples) override {
    samples_ = samples;
    return absl::OkStatus();
  }
  absl::Status OnTick(const Simulation& /*simulation*/) override {
    for (const Sample& sample : samples_) {
      if (const auto number = NumberOf(sample)) trackers_.Heard(sample.stream, *number);
    }
    return absl::OkStatus();
  }

 private:
  Trackers& trackers_;
  std::span<const Sample> samples_;
};

double ResidentMb() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

// Whether the trace has every packet of every tracker, in order.
bool IsAllRecorded(const std::string& path, int64_t packets) {
  const TraceReader trace = TraceReader::Open(path).value();
  std::array<int64_t, kTrackers> last{};
  int64_t in_order = 0;
  TraceCursor cursor = trace.Read({.samples = true});
  while (const TraceRecord* record = cursor.Next()) {
    const auto& sample = std::get<Sample>(*record);
    if (const auto number = NumberOf(sample)) {
      in_order += *number == std::exchange(last.at(sample.stream), *number) + 1;
    }
  }
  absl::PrintF("recorded in order: %d, in %.1f MB\n", in_order,
               static_cast<double>(trace.size_bytes()) / 1e6);
  return trace.Verify().empty() && in_order == packets * static_cast<int64_t>(kTrackers);
}

bool Live(int64_t packets) {
  const ScratchFolder folder;
  LiveOptions options{.record = folder.Path("run.mcap"), .headless = true};
  Ports ports;
  for (size_t i = 0; i < kTrackers; ++i) {
    options.devices.push_back(Cat("player", i / 2 + 1, i % 2 == 0 ? "/head" : "/gun",
                                  "=opentrack://127.0.0.1:", ntohs(ports[i].address.sin_port)));
    ports[i].socket = Descriptor();
  }
  const GameCatalog games = BuiltInGames();
  Console console(stdout, stderr);
  const Invocation call{games, console, {"live_bench"}, "afield"};
  Document rig;
  auto devices = Devices::Open(options.devices, rig.value, console.warner()).value();
  std::unique_ptr<Station> station;
  PreparedRun prepared = PrepareRun(games, games.FindLevel("roam").value(), rig, 1).value();
  Run& run = prepared.run;
  station = Station::Open(call, options, std::move(devices), run.setup()).value();
  if (!AddSources(station->TakeSources(), {}, prepared).ok() || !station->Record(run).ok()) {
    return false;
  }

  Trackers trackers(ports, packets);
  Listener listener(trackers);
  std::vector<double> resident_mb;  // After each tenth of the run.
  const auto frame = [&](Time now) {
    if (now.ns / 1'000'000 * 10 / packets > std::ssize(resident_mb))
      resident_mb.push_back(ResidentMb());
    return station->Frame(run.simulation(), now) && !trackers.done();
  };
  if (!PlayInRealTime(run, {station.get(), &listener}, station->clock(), frame).ok()) return false;
  trackers.Print("afield live");
  absl::PrintF("two ticks are %.2f ms\nresident MB after each tenth:", 2e3 * run.rate().period_s());
  for (const double mb : resident_mb) absl::PrintF(" %.2f", mb);
  absl::PrintF("\n");
  return station->Finish(prepared) == Verdict::kPassed && IsAllRecorded(options.record, packets) &&
         trackers.lost() == 0;
}

}  // namespace
}  // namespace afield

int main() {  // NOLINT(bugprone-exception-escape): ending there is right for a benchmark.
  const char* seconds = std::getenv("AFIELD_BENCH_SECONDS");
  const int64_t packets =
      std::max<int64_t>(seconds != nullptr ? std::atoll(seconds) : 30, 1) * 1000;
  absl::PrintF("%-12s %9s %6s %8s %8s %9s %8s\n", "loop", "samples", "lost", "p50_ms", "p99_ms",
               "p99.9_ms", "max_ms");
  afield::Baseline(std::min<int64_t>(packets, 30'000));
  return afield::Live(packets) ? 0 : 1;
}
