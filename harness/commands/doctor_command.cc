#include <algorithm>

#include "afield/program.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/console/subcommand.h"
#include "io/devices/devices.h"
#include "io/devices/stream_health.h"
#include "io/formats/measurements.h"

namespace afield {
namespace {

// The time since it was made.
class Stopwatch final : public Clock {
 public:
  Time Now() override { return Time{} + (clock_.Now() - start_); }
  void SleepUntil(Time time) override { clock_.SleepUntil(start_ + (time - Time{})); }

 private:
  SystemClock clock_;
  const Time start_ = clock_.Now();
};

template <typename T>
Value ValueOrNull(const std::optional<T>& value) {
  return value ? Value(*value) : Value();
}

Value HealthAsJson(const StreamHealth& health) {
  Value fix;
  if (health.fix) {
    fix = Value::Object{{"kind", NameOf(health.fix->kind)},
                        {"satellites", ValueOrNull(health.fix->satellites)},
                        {"hdop", ValueOrNull(health.fix->hdop)},
                        {"horizontal_sigma_m", ValueOrNull(health.fix->horizontal_sigma_m)}};
  }
  return Value::Object{{"name", health.name},
                       {"role", health.role.ToString()},
                       {"ok", health.state == StreamState::kWorking},
                       {"state", NameOf(health.state)},
                       {"kind", health.kind},
                       {"samples", health.samples},
                       {"rate_hz", ValueOrNull(health.rate_hz)},
                       {"jitter_s", ValueOrNull(health.jitter_s)},
                       {"gaps", health.gaps},
                       {"longest_gap_s", health.longest_gap.seconds()},
                       {"disconnections", health.disconnections},
                       {"fix", std::move(fix)},
                       {"trouble", health.trouble.empty() ? Value() : Value(health.trouble)}};
}

class DoctorCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags
        .Texts("URI", "URI", uris_,
               Cat("Devices, each optionally after its role: ",
                   ExampleUris(flags.program().devices), "."))
        .required = true;
    flags.Number("--duration", "S", {0.1, 86400}, duration_s_,
                 "Listen for this long. A silent device's cause shows after 3 s.");
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    Value rig;
    AFIELD_ASSIGN_OR_RETURN(
        const std::unique_ptr<Devices> devices,
        Devices::Open(uris_, rig, call.console.warner(), call.games.program().devices));
    const std::vector<StreamHealth> report = Listen(*devices, call.console);

    Value::Array streams;
    int64_t failing = 0;
    for (const StreamHealth& health : report) {
      if (health.state != StreamState::kWorking) ++failing;
      streams.push_back(HealthAsJson(health));
      call.console.Say(Cat(health.role.ToString(), "  ", health.name));
      call.console.Say(Cat("  ", DescribeHealth(health)));
      if (health.trouble.empty()) continue;
      call.console.Say(Cat(health.state == StreamState::kWorking ? "  note: " : "  likely cause: ",
                           health.trouble));
    }
    call.console.Say(failing == 0 ? "Ready: every stream works."
                                  : Cat("Not ready: ", failing, " of ",
                                        Counted(std::ssize(report), "stream"), " in trouble."));
    call.console.Result(Value::Object{{"ok", failing == 0}, {"streams", std::move(streams)}});
    return failing == 0 ? Verdict::kPassed : Verdict::kFailed;
  }

 private:
  std::vector<StreamHealth> Listen(Devices& devices, Console& console) const {
    Stopwatch clock;
    HealthMonitor monitor;
    const Time end = Time{} + Seconds(duration_s_);
    std::vector<Sample> samples;
    Time now;
    devices.Start(clock);
    while (now < end && devices.has_more()) {
      clock.SleepUntil(std::min(now + Milliseconds(100), end));
      now = clock.Now();
      do {
        samples.clear();
        devices.Poll(now, samples);
        for (const Sample& sample : samples) monitor.Add(sample);
      } while (!samples.empty());
      if (console.shows_progress()) console.Progress(HealthLine(monitor.Report(now)));
    }
    devices.Stop();
    return monitor.Report(now);
  }

  std::vector<std::string> uris_;
  double duration_s_ = 5;
};

}  // namespace

std::unique_ptr<Subcommand> MakeDoctorCommand() { return std::make_unique<DoctorCommand>(); }

}  // namespace afield
