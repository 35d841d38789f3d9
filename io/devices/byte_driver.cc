#include "io/devices/byte_driver.h"

#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <functional>
#include <utility>

#include "core/base/status_macros.h"
#include "io/devices/conversation.h"
#include "io/devices/serial_port.h"
#include "io/devices/sockets.h"

namespace afield {
namespace {

constexpr Duration kFirstReopening = Seconds(5);
// A device that resets when it is opened may take this long to start.
constexpr Duration kSlowestReopening = Seconds(40);

enum class Medium : uint8_t { kPort, kConnection, kDatagrams };

class ByteDriver final : public DeviceDriver {
 public:
  using Opener = std::function<absl::StatusOr<Descriptor>(DeviceLink&)>;

  ByteDriver(const DevicePlan& plan, Medium medium, Opener open,
             std::unique_ptr<DeviceProtocol> protocol)
      : streams_(plan.streams.size()),
        medium_(medium),
        open_(std::move(open)),
        protocol_(std::move(protocol)) {}

  absl::Status Serve(DeviceLink& link) override {
    for (Duration limit = kFirstReopening;; limit = std::min(limit + limit, kSlowestReopening)) {
      AFIELD_ASSIGN_OR_RETURN(const Descriptor line, open_(link));
      Conversation conversation(*protocol_, link, streams_);
      Greet(line);
      const absl::Status status = Listen(line, conversation, limit, link);
      conversation.Flush();
      if (absl::IsDeadlineExceeded(status)) continue;
      // A server that soon hangs up is never silent for long enough to be diagnosed.
      const bool hung_up = medium_ == Medium::kConnection && absl::IsUnavailable(status);
      const std::string why = hung_up ? conversation.WhyFruitless() : "";
      if (why.empty()) return status;
      return absl::UnavailableError(Cat("the connection was lost with nothing usable: ", why));
    }
  }

 private:
  // It is far smaller than an empty buffer, and a failure shows when the line is read.
  void Greet(const Descriptor& line) const {
    const std::string greeting = protocol_->Greeting();
    if (greeting.empty()) return;
    [[maybe_unused]] const ssize_t sent =
        medium_ == Medium::kPort ? write(line.get(), greeting.data(), greeting.size())
                                 : send(line.get(), greeting.data(), greeting.size(), MSG_NOSIGNAL);
  }

  absl::Status Listen(const Descriptor& line, Conversation& conversation, Duration silence_limit,
                      DeviceLink& link) {
    pollfd readable{.fd = line.get(), .events = POLLIN};
    DropWatch drops;
    while (link.Wait({&readable, 1}, conversation.patience())) {
      if (readable.revents != 0) {
        const ssize_t size = read(line.get(), buffer_.data(), buffer_.size());
        const bool try_again = size < 0 && (errno == EAGAIN || errno == EINTR);
        if (size > 0) {
          const std::string_view bytes(buffer_.data(), static_cast<size_t>(size));
          AFIELD_RETURN_IF_ERROR(conversation.Hear(bytes, link.Now()));
        } else if (medium_ != Medium::kDatagrams && (!try_again || readable.revents != POLLIN)) {
          return absl::UnavailableError(medium_ == Medium::kPort
                                            ? "it was unplugged. Plug it in again."
                                            : "the connection was lost. Check the server.");
        }
      }
      conversation.Tend();
      if (medium_ == Medium::kDatagrams) {
        TellOfDrops(line, drops, link);
      } else if (conversation.dead_for() > silence_limit) {
        return absl::DeadlineExceededError("");
      }
    }
    return absl::OkStatus();
  }

  struct DropWatch {
    uint32_t told = 0;
    Time next{};
  };

  void TellOfDrops(const Descriptor& line, DropWatch& watch, DeviceLink& link) const {
    const Time now = link.Now();
    if (now < watch.next) return;
    watch.next = now + Seconds(1);
    const uint32_t dropped = DatagramsDropped(line);
    if (std::exchange(watch.told, dropped) == dropped) return;
    for (StreamId stream = 0; stream < streams_; ++stream) {
      link.Note(stream, Cat(dropped,
                            " datagrams came faster than the run could take them, and "
                            "were lost. Lower the rate, or the machine's load."));
    }
  }

  const size_t streams_;
  const Medium medium_;
  const Opener open_;
  const std::unique_ptr<DeviceProtocol> protocol_;
  std::vector<char> buffer_ = std::vector<char>(65536);
};

}  // namespace

std::unique_ptr<DeviceDriver> MakeSerialDriver(const DevicePlan& plan, int baud,
                                               std::unique_ptr<DeviceProtocol> protocol) {
  const PortAccess access =
      protocol->Greeting().empty() ? PortAccess::kRead : PortAccess::kReadWrite;
  auto open = [path = plan.uris.front().path, baud, access](DeviceLink& /*link*/) {
    return OpenSerialPort(path, baud, access);
  };
  return std::make_unique<ByteDriver>(plan, Medium::kPort, std::move(open), std::move(protocol));
}

std::unique_ptr<DeviceDriver> MakeTcpDriver(const DevicePlan& plan, std::string server,
                                            std::unique_ptr<DeviceProtocol> protocol) {
  auto open = [where = HostAndPort::Of(plan.uris.front()), name = std::move(server)](
                  DeviceLink& link) { return ConnectTcp(where, name, link); };
  return std::make_unique<ByteDriver>(plan, Medium::kConnection, std::move(open),
                                      std::move(protocol));
}

std::unique_ptr<DeviceDriver> MakeUdpDriver(const DevicePlan& plan,
                                            std::unique_ptr<DeviceProtocol> protocol) {
  auto open = [where = HostAndPort::Of(plan.uris.front())](DeviceLink& link) {
    return ListenUdp(where, link);
  };
  return std::make_unique<ByteDriver>(plan, Medium::kDatagrams, std::move(open),
                                      std::move(protocol));
}

std::string WhyPortIsUseless(const Symptoms& symptoms, int baud) {
  if (symptoms.bytes == 0) {
    return "the port is open, but no byte comes. Check the device's power and wiring, and that "
           "this is its port.";
  }
  if (!symptoms.garbled) return "";
  return Cat("the bytes that come are not text, so the baud rate is probably not ", baud,
             ". Try ?baud=", baud == 115200 ? "9600" : "115200", ", 38400, 57600 or 4800.");
}

std::string WhyNoDatagram(const DeviceUri& uri, std::string_view sender) {
  const HostAndPort where = HostAndPort::Of(uri);
  return Cat("no datagram has come to ", where.ToString(), ". Point ", sender, " there. ",
             where.is_loopback() ? "To hear another machine, listen on 0.0.0.0 instead."
                                 : "Check any firewall.");
}

}  // namespace afield
