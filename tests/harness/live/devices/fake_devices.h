// The far ends of ports and sockets, for a test to play a device with.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/devices/descriptor.h"
#include "tests/support/files.h"

namespace afield {

// One end of a stream of bytes.
class FakeLine {
 public:
  void Send(std::string_view bytes) const;
  // A few bytes at a time, with pauses, so that packets are cut everywhere.
  void Trickle(std::string_view bytes) const;
  // Reads until `text` has come. Returns all that was read.
  std::string Await(std::string_view text) const;
  void Close() { line_ = Descriptor(); }

 protected:
  Descriptor line_;
};

// A pseudo-terminal behind a link, as udev makes for a USB adapter.
class FakePort : public FakeLine {
 public:
  std::string path() const { return folder_.Path("ttyUSB0"); }
  void Plug();
  void Unplug();

 private:
  ScratchFolder folder_;
  Descriptor slave_;  // So that bytes wait for their reader.
};

// Refuses connections until it listens.
class FakeServer : public FakeLine {
 public:
  FakeServer();

  const std::string& address() const { return address_; }
  void Listen();
  // Listens, and takes the next client in place of the last.
  void Accept();

 private:
  Descriptor listener_;
  std::string address_;
};

// A free port on a loopback address that is this process's alone, for afield to listen on.
class FakeSender : public FakeLine {
 public:
  FakeSender();

  std::string address() const;
  void SendDatagram(std::string_view bytes) const;
  // Over TCP, once afield listens.
  void Connect();

 private:
  Descriptor socket_;
  uint16_t port_ = 0;
};

// On 127.0.0.1.
uint16_t FreeTcpPort();

}  // namespace afield
