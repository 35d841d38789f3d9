// A kind of device of your own, for `live`, `join` and `doctor`. Each device has a thread to
// itself, so it is served by plain blocking code, which cannot hold up a tick.
#pragma once

#include <poll.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/role.h"
#include "afield/sample.h"
#include "afield/text.h"
#include "afield/value.h"

namespace afield {

// [ROLE=]SCHEME:[//HOST[:PORT]][PATH][?NAME=VALUE&...]. Every error begins with the URI.
struct DeviceUri {
  // Checks the form alone. Whether the scheme exists is for the table of schemes to say.
  static absl::StatusOr<DeviceUri> Parse(std::string_view argument);

  // `known` is a list with spaces between. The error suggests the nearest name.
  absl::Status CheckParameters(std::string_view known) const;
  // Null if it is not given.
  const std::string* Find(std::string_view parameter) const;
  std::string TextOr(std::string_view parameter, std::string_view fallback) const;
  absl::StatusOr<double> NumberOr(std::string_view parameter, double fallback, Range range) const;
  absl::StatusOr<int> IntegerOr(std::string_view parameter, int fallback, Range range) const;
  absl::StatusOr<bool> FlagOr(std::string_view parameter, bool fallback) const;
  // One of `choices`, a list with spaces between. Empty if it is not given.
  absl::StatusOr<std::string> Choice(std::string_view parameter, std::string_view choices) const;

  template <typename... Pieces>
  absl::Status Mistake(const Pieces&... pieces) const {
    return BadInput(text, ": ", pieces...);
  }

  std::string text;  // As it was typed, without the role. It names the stream.
  std::optional<Role> role{};
  std::string scheme{};  // In lower case.
  std::string host{};    // Without an IPv6 address's brackets.
  std::optional<uint16_t> port{};
  std::string path{};  // Percent signs are decoded, here and in the parameters.
  std::vector<std::pair<std::string, std::string>> parameters{};
};

// A driver's way to the run, for use on the device's thread alone.
class DeviceLink {
 public:
  DeviceLink() = default;
  DeviceLink(const DeviceLink&) = delete;
  DeviceLink& operator=(const DeviceLink&) = delete;
  virtual ~DeviceLink() = default;

  // The run's time, to be taken as soon as bytes have been read. It may stand still, so timeouts
  // go by the machine's clock.
  virtual Time Now() = 0;
  // As poll(2), but it also ends when the run does, and then returns false. Drivers wait nowhere
  // else for long.
  virtual bool Wait(std::span<pollfd> descriptors, Duration timeout) = 0;
  bool Sleep(Duration duration) { return Wait({}, duration); }

  // Adds a stream to those of the URIs, which are numbered from zero.
  virtual StreamId Declare(StreamDeclaration declaration) = 0;
  // Queues it for the tick that covers its arrival, after Up if the stream was not. Waits while the
  // queue is full.
  virtual void Deliver(Sample sample) = 0;

  // Each of these becomes a LinkStatus sample, unless it would repeat the last. Their text gives
  // the cause and the remedy, but not the URI.

  // Needed only where silence is no fault, as for a gamepad.
  virtual void Up(StreamId stream) = 0;
  virtual void Down(StreamId stream, std::string_view why) = 0;
  // Tells of something amiss on a stream that is still up.
  virtual void Note(StreamId stream, std::string_view remark) = 0;
};

struct DeviceKind {
  std::string_view scheme;        // In lower case: "glove".
  std::string_view example;       // For help: "glove:///dev/ttyACM0".
  std::string_view parameters{};  // Those that a URI may give, with spaces between.
  std::string_view default_part = "head";
  // Opens the device, and delivers to stream 0 for as long as that works. An error takes the stream
  // down, with its message as the reason, and this is soon called again. OK means that the device
  // has ended for good, or that Wait has returned false.
  std::function<absl::Status(const DeviceUri& uri, DeviceLink& link)> serve{};
};

}  // namespace afield
