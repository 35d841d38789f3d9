#include "core/base/status_macros.h"
#include "io/devices/byte_driver.h"
#include "io/devices/drivers.h"
#include "io/devices/serial_port.h"
#include "io/formats/gnss/nmea_decoder.h"

namespace afield {
namespace {

class NmeaProtocol final : public DeviceProtocol {
 public:
  // There is no baud rate over TCP.
  NmeaProtocol(bool checksum, std::optional<int> baud) : checksum_(checksum), baud_(baud) {}

  std::unique_ptr<Decoder> MakeDecoder() override {
    return MakeNmeaDecoder("", {.require_checksum = checksum_, .prompt = true});
  }

  std::string WhySilent(StreamId /*stream*/, const Symptoms& symptoms) const override {
    if (std::string why = baud_ ? WhyPortIsUseless(symptoms, *baud_) : ""; !why.empty()) {
      return symptoms.garbled ? why + " If the receiver sends a binary protocol, use gpsd." : why;
    }
    if (symptoms.bytes == 0)
      return "the server accepts the connection, but sends nothing. Check its receiver.";
    if (symptoms.report.skipped > 0) {
      return Cat("its sentences cannot be used.", FirstFault(symptoms.report),
                 " Check the cable or, if the receiver sends no checksums, add ?checksum=false.");
    }
    return "bytes come, but no GGA, RMC, GLL or GNS sentence. Check that it is a GNSS receiver, "
           "and switch one of those on.";
  }

 private:
  const bool checksum_;
  const std::optional<int> baud_;
};

}  // namespace

MadeDriver MakeNmeaDriver(DevicePlan& plan) {
  const DeviceUri& uri = plan.uris.front();
  AFIELD_ASSIGN_OR_RETURN(const bool checksum, uri.FlagOr("checksum", true));
  if (uri.port) {
    return MakeTcpDriver(plan, "the NMEA server",
                         std::make_unique<NmeaProtocol>(checksum, std::nullopt));
  }
  AFIELD_ASSIGN_OR_RETURN(const int baud, BaudOf(uri, 9600));
  return MakeSerialDriver(plan, baud, std::make_unique<NmeaProtocol>(checksum, baud));
}

}  // namespace afield
