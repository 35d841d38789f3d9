// Opens the URIs that `live`, `join` and `doctor` are given, each with its driver and thread.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/device.h"
#include "afield/source.h"
#include "afield/value.h"
#include "io/base/clock.h"
#include "io/base/warn.h"

namespace afield {

class DeviceDriver;
class DeviceThread;
struct Vocabulary;

// The devices of a live run, as one source. Polling it only takes what their threads have queued.
class Devices final : public Source {
 public:
  // From [ROLE=]URI. Refuses mistakes in those, and touches no device. What the URIs and their
  // protocols say of axes and units is stored in `rig`, with which the run must then be made.
  static absl::StatusOr<std::unique_ptr<Devices>> Open(std::span<const std::string> arguments,
                                                       Value& rig, const Warn& warn,
                                                       std::span<const DeviceKind> own = {});
  ~Devices() override;

  // `clock` gives the run's time, to any thread, until Stop.
  void Start(Clock& clock);
  // Closes the devices, and waits for their threads.
  void Stop();

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override;
  void Poll(Time until, std::vector<Sample>& samples);
  // False once all have ended for good, as only logs and standard input do.
  bool has_more() const override;

  // For those that give more than samples, as a camera gives frames. They run on other threads.
  std::vector<DeviceDriver*> drivers() const;

 private:
  struct Member {
    std::unique_ptr<DeviceThread> thread;
    std::vector<StreamId> streams{};  // From the device's numbers to this source's.
  };

  Devices();
  void Introduce(const Vocabulary& vocabulary);

  bool introduced_ = false;
  std::vector<Member> members_;
  StreamId stream_count_ = 0;
};

// "gpsd://127.0.0.1:2947, nmea:///dev/ttyUSB0?baud=9600, ...", for a command's help.
std::string ExampleUris(std::span<const DeviceKind> own = {});

}  // namespace afield
