// One connection to a device that sends bytes: decodes them, and explains their absence.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/base/clock.h"
#include "io/devices/device_protocol.h"

namespace afield {

// One connection's bytes, made into samples. It also watches the streams, and takes one that falls
// silent down with the likely cause.
class Conversation {
 public:
  Conversation(DeviceProtocol& protocol, DeviceLink& link, size_t streams);

  // An error means that the connection is of no more use.
  absl::Status Hear(std::string_view bytes, Time arrival);
  // To be called after each wait, which should last no longer than `patience`.
  void Tend();
  Duration patience();
  // Delivers the whole readings that the decoder still holds.
  void Flush();

  // For how long no byte has come, if every stream is down. Otherwise zero.
  Duration dead_for();
  // The first stream's likely trouble, if bytes have come but no reading. Otherwise empty.
  std::string WhyFruitless() const;

 private:
  // Its times are of the machine's clock.
  struct Vigil {
    Time last_reading{};
    Duration last_gap{};
    bool heard = false;
    bool steady = false;  // It has given a kind of reading that comes without pause.
    bool down = false;
    std::string excuse{};  // The decoder's reason for its silence.
  };

  void Dispatch();
  void Pass(StreamId stream, const Reading& reading);
  std::string WhyUnheard(StreamId stream) const;
  void CheckSilence(StreamId stream, Time now);
  void TellOfFaults(Time now);

  DeviceProtocol& protocol_;
  DeviceLink& link_;
  std::unique_ptr<Decoder> decoder_;
  SystemClock clock_;
  std::vector<Vigil> vigils_;  // By stream.
  Readings readings_;
  std::vector<StreamId> targets_;

  int64_t bytes_ = 0;
  double garble_ = 0;  // The share of the latest bytes that are not text.
  Time last_bytes_;
  Time last_arrival_;  // Of those bytes, in the run's time.
  bool flushed_ = true;
  Time next_check_;
  std::optional<int64_t> skips_told_;  // Missing until something has been understood.
  size_t warnings_told_ = 0;
  Time next_complaint_;
};

// "3 messages could not be used, as at byte 88: ...".
std::string DamageRemark(const DecodeReport& report);

}  // namespace afield
