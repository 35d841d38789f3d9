#include "io/devices/device_thread.h"

#include <gmock/gmock.h>

#include <functional>

namespace afield {
namespace {

class ScriptedDriver final : public DeviceDriver {
 public:
  using Script = std::function<absl::Status(DeviceLink&)>;
  explicit ScriptedDriver(Script script) : script_(std::move(script)) {}
  absl::Status Serve(DeviceLink& link) override { return script_(link); }

 private:
  Script script_;
};

constexpr Time kForEver{INT64_MAX};

struct DeviceBench {
  explicit DeviceBench(ScriptedDriver::Script script)
      : thread(std::make_unique<ScriptedDriver>(std::move(script)), {{"fake:"}}) {
    thread.Start(clock);
  }
  std::vector<Sample> TakeAll() {
    std::vector<Sample> samples;
    while (thread.has_more()) {
      thread.Take(kForEver, samples);
      usleep(1000);
    }
    return samples;
  }

  SystemClock clock;
  DeviceThread thread;
};

TEST(DeviceThread, RetriesAndTellsOfEachChangeOnce) {
  int calls = 0;
  DeviceBench bench([&calls](DeviceLink& link) {
    if (++calls < 3) return absl::UnavailableError("absent");
    link.Deliver({.payload = ButtonEdge{}});
    return absl::OkStatus();
  });
  std::vector<Payload> payloads;
  for (const Sample& sample : bench.TakeAll()) payloads.push_back(sample.payload);
  EXPECT_TRUE(payloads ==
              (std::vector<Payload>{StreamDeclaration{"fake:"}, LinkStatus{false, "absent"},
                                    LinkStatus{true}, ButtonEdge{}}));
}

TEST(DeviceThread, AFloodWaitsInABoundedQueueAndLosesNothing) {
  constexpr uint32_t kFlood = DeviceThread::kCapacity + 5000;
  std::atomic<uint32_t> delivered = 0;
  DeviceBench bench([&delivered](DeviceLink& link) {
    for (; delivered < kFlood; ++delivered) link.Deliver({.payload = ButtonEdge{delivered}});
    return absl::OkStatus();
  });
  // The declaration and the link's status are queued too.
  while (delivered < DeviceThread::kCapacity - 2) usleep(1000);
  usleep(30'000);
  EXPECT_EQ(delivered, DeviceThread::kCapacity - 2);
  const std::vector<Sample> samples = bench.TakeAll();
  ASSERT_EQ(samples.size(), kFlood + 2);
  for (uint32_t i = 0; i < kFlood; ++i) {
    ASSERT_EQ(std::get<ButtonEdge>(samples[i + 2].payload).button, i);
  }
}

TEST(DeviceThread, AStuckDeviceHoldsUpNeitherATickNorTheEnd) {
  std::atomic<bool> stuck = false;
  DeviceBench bench([&stuck](DeviceLink& link) {
    link.Deliver({.arrival = Time{50}, .payload = ButtonEdge{}});
    stuck = true;
    while (link.Sleep(Seconds(86400))) continue;
    return absl::OkStatus();
  });
  while (!stuck) usleep(1000);
  std::vector<Sample> samples;
  bench.thread.Take(Time{50}, samples);
  EXPECT_EQ(samples.size(), 1U) << "Only the declaration is due.";
  bench.thread.Take(Time{51}, samples);
  EXPECT_EQ(samples.size(), 3U);
}

}  // namespace
}  // namespace afield
