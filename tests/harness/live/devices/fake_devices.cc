#include "tests/harness/live/devices/fake_devices.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <gtest/gtest.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <termios.h>

#include <array>
#include <csignal>

#include "afield/text.h"

namespace afield {
namespace {

constexpr int kPatienceMs = 60'000;

uint32_t OwnLoopback() { return 0x7F800000 | static_cast<uint32_t>(getpid()); }

struct Ipv4 {
  Ipv4(uint32_t host, uint16_t port)
      : in{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(host)}} {}
  sockaddr* get() { return reinterpret_cast<sockaddr*>(&in); }
  std::string ToString() const { return Cat(inet_ntoa(in.sin_addr), ":", ntohs(in.sin_port)); }

  sockaddr_in in;
};

uint16_t BindAnyPort(const Descriptor& socket, uint32_t host) {
  Ipv4 address(host, 0);
  socklen_t size = sizeof(address.in);
  EXPECT_EQ(bind(socket.get(), address.get(), size), 0);
  getsockname(socket.get(), address.get(), &size);
  return ntohs(address.in.sin_port);
}

Descriptor TcpSocket() {
  Descriptor tcp(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  setsockopt(tcp.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
  return tcp;
}

bool BecomesReadable(const Descriptor& descriptor) {
  pollfd readable{.fd = descriptor.get(), .events = POLLIN};
  return poll(&readable, 1, kPatienceMs) == 1;
}

}  // namespace

void FakeLine::Send(std::string_view bytes) const {
  std::signal(SIGPIPE, SIG_IGN);
  while (!bytes.empty()) {
    const ssize_t sent = write(line_.get(), bytes.data(), bytes.size());
    ASSERT_GT(sent, 0);
    bytes.remove_prefix(static_cast<size_t>(sent));
  }
}

void FakeLine::Trickle(std::string_view bytes) const {
  for (size_t size = 1; !bytes.empty(); size = size % 7 + 1) {
    Send(bytes.substr(0, size));
    bytes.remove_prefix(std::min(size, bytes.size()));
    usleep(300);
  }
}

std::string FakeLine::Await(std::string_view text) const {
  std::string heard;
  for (char c = 0; !heard.ends_with(text); heard += c) {
    if (BecomesReadable(line_) && read(line_.get(), &c, 1) == 1) continue;
    ADD_FAILURE() << "Waited for " << text << ", and heard only " << heard;
    break;
  }
  return heard;
}

void FakePort::Plug() {
  line_ = Descriptor(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  std::array<char, 64> name{};
  ASSERT_EQ(unlockpt(line_.get()), 0);
  ASSERT_EQ(ptsname_r(line_.get(), name.data(), name.size()), 0);
  slave_ = Descriptor(open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC));
  termios raw{};
  tcgetattr(slave_.get(), &raw);
  cfmakeraw(&raw);
  tcsetattr(slave_.get(), TCSANOW, &raw);
  ASSERT_EQ(symlink(name.data(), path().c_str()), 0);
}

void FakePort::Unplug() {
  unlink(path().c_str());
  Close();
  slave_ = Descriptor();
}

FakeServer::FakeServer()
    : listener_(TcpSocket()),
      address_(Ipv4(INADDR_LOOPBACK, BindAnyPort(listener_, INADDR_LOOPBACK)).ToString()) {}

void FakeServer::Listen() { ASSERT_EQ(listen(listener_.get(), 4), 0); }

void FakeServer::Accept() {
  Listen();
  ASSERT_TRUE(BecomesReadable(listener_));
  line_ = Descriptor(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
}

FakeSender::FakeSender()
    : socket_(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)),
      port_(BindAnyPort(TcpSocket(), OwnLoopback())) {
  // So that it is never given the port that it sends to.
  BindAnyPort(socket_, INADDR_LOOPBACK);
}

std::string FakeSender::address() const { return Ipv4(OwnLoopback(), port_).ToString(); }

void FakeSender::SendDatagram(std::string_view bytes) const {
  Ipv4 to(OwnLoopback(), port_);
  EXPECT_EQ(sendto(socket_.get(), bytes.data(), bytes.size(), 0, to.get(), sizeof(to.in)),
            std::ssize(bytes));
}

void FakeSender::Connect() {
  Ipv4 to(OwnLoopback(), port_);
  for (int waited_ms = 0; waited_ms < kPatienceMs; waited_ms += 5) {
    line_ = TcpSocket();
    if (connect(line_.get(), to.get(), sizeof(to.in)) == 0) return;
    usleep(5000);
  }
  FAIL() << "Nothing listens on " << address();
}

uint16_t FreeTcpPort() { return BindAnyPort(TcpSocket(), INADDR_LOOPBACK); }

}  // namespace afield
