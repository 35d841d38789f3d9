// One seat's end of the page's protocol, with no socket in it. README.md lists the messages.
//
// Every sample has a number, and the page keeps it until it hears that the number has come. So
// messages may be lost, repeated or overtaken, and each sample is still recorded once. One that is
// late goes to a backlog stream, where it moves nobody and fires nothing.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "io/devices/phone/phone_streams.h"
#include "io/net/token_bucket.h"

namespace afield {

class PageSeat {
 public:
  static constexpr size_t kLargestMessageBytes = 128 << 10;
  static constexpr size_t kMostSamplesInMessage = 256;
  // As far back as a shot can be judged.
  static constexpr Duration kLatest = Milliseconds(500);
  // So that the link is blamed before any sensor is.
  static constexpr Duration kLongestSilence = Milliseconds(1250);

  // `run` tells a page that has outlived one run from a page of this one.
  static absl::StatusOr<PageSeat> Plan(DevicePlan& plan, StreamId seat, std::string run);

  // A message that the gate has admitted. `now` is the machine's time. An error means that nothing
  // was taken; if it is PermissionDenied, its text is for the page, which must stay away.
  absl::Status Take(const Value& message, Time now, DeviceLink& link);
  // What the page is told, several times a second.
  Value Status(Time now) const;

  bool IsSilent(Time now) const { return present_ && now - heard_ > kLongestSilence; }
  void Leave(DeviceLink& link);

 private:
  struct Source {
    int64_t newest = -1;  // The number of the last sample that was played.
    std::set<uint32_t> pressed{};
    std::string trouble{};
  };

  explicit PageSeat(PhoneStreams streams) : streams_(std::move(streams)) {}

  // `page_now` is the present by the page's clock. An error gives the cause alone.
  absl::Status TakeSample(const Value& object, Duration page_now, Time now, DeviceLink& link);
  // False if it has come before.
  bool NoteNumber(int64_t number);
  void TakeTroubles(const Value& message, DeviceLink& link);
  PhoneStreams::Sensor SensorOf(std::string_view source) const;

  PhoneStreams streams_;
  Role role_;
  std::string run_;
  bool wants_location_ = false;
  bool feeds_gun_ =
      false;  // A headset's controllers are left out where another phone has the role.
  bool feeds_hand_ = false;
  TokenBucket messages_{500, 1000};
  TokenBucket samples_{3000, 6000};
  TokenBucket bookmarks_{2, 50};
  Time heard_;
  bool present_ = false;

  // Of the page that has the seat.
  std::string page_;
  std::map<int64_t, int64_t> have_;  // Runs of numbers: from the first to one past the last.
  std::map<std::string, Source, std::less<>> sources_;
  double hold_ = 0;
  double dropped_ = 0;
};

}  // namespace afield
