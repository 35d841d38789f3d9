// What tells one device that sends bytes from another.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "io/devices/device_driver.h"
#include "io/formats/decoder.h"

namespace afield {

// What has come over a connection on which a stream gives nothing.
struct Symptoms {
  const DecodeReport& report;
  int64_t bytes = 0;
  bool garbled = false;  // Much of the latest is not text.
};

class DeviceProtocol {
 public:
  DeviceProtocol() = default;
  DeviceProtocol(const DeviceProtocol&) = delete;
  DeviceProtocol& operator=(const DeviceProtocol&) = delete;
  virtual ~DeviceProtocol() = default;

  // For each connection, with an empty origin. A LinkStatus that it gives takes its stream down or,
  // if connected, explains the silence that may follow.
  virtual std::unique_ptr<Decoder> MakeDecoder() = 0;
  // Sent as a connection begins.
  virtual std::string Greeting() const { return ""; }
  // After this long with no bytes, the decoder is flushed.
  virtual Duration pause() const { return Milliseconds(250); }

  // Appends the streams that the reading is for.
  virtual void Route(const Channel& /*channel*/, const Reading& /*reading*/, DeviceLink& /*link*/,
                     std::vector<StreamId>& streams) {
    streams.push_back(0);
  }
  // Whether the stream's device is known to be there, though it has given no reading.
  virtual bool IsPresent(StreamId /*stream*/) const { return false; }
  // The likely cause and the remedy, in words that stay the same while the cause does.
  virtual std::string WhySilent(StreamId stream, const Symptoms& symptoms) const = 0;
};

// A decoder's or an importer's message, in terms of a URI: it has no file's name to begin with, and
// parameters where they have options.
std::string InUriTerms(std::string_view message);

// " The first fault is at line 3: ...", or nothing.
std::string FirstFault(const DecodeReport& report);

}  // namespace afield
