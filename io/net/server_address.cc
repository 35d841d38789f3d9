#include "io/net/server_address.h"

#include <arpa/inet.h>
#include <netdb.h>

#include <cstring>

#include "afield/text.h"
#include "core/base/number_text.h"

namespace afield {

absl::StatusOr<ServerAddress> ServerAddress::Resolve(std::string_view text) {
  const size_t colon = text.rfind(':');
  const std::string host(colon == text.npos ? "" : text.substr(0, colon));
  const std::string_view port = colon == text.npos ? text : text.substr(colon + 1);
  if (host.find("://") != host.npos) {
    return BadInput("\"", text, "\" is a URI. The server's address is HOST:PORT, as in ",
                    "127.0.0.1:7777, and comes before any device's.");
  }
  if (host.find_first_of(":[") != host.npos) {
    return BadInput("\"", text, "\": matches are not served over IPv6. Give an IPv4 address.");
  }
  ServerAddress address{INADDR_LOOPBACK};
  if (!ParseInto(port, address.port)) {
    return BadInput(
        "\"", text,
        "\" does not end in a port up to 65535. Write HOST:PORT, as in 127.0.0.1:7777.");
  }
  if (host.empty()) return address;

  in_addr ip{};
  if (inet_pton(AF_INET, host.c_str(), &ip) != 1) {
    // The resolver would read "192.168.1" as 192.168.0.1, and "0" as every address.
    if (inet_aton(host.c_str(), &ip) != 0 || host.find_first_not_of("0123456789.") == host.npos) {
      return BadInput("\"", host, "\" is not an IPv4 address. Write four numbers from 0 to 255.");
    }
    const addrinfo wanted{.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM};
    addrinfo* found = nullptr;
    if (const int error = getaddrinfo(host.c_str(), nullptr, &wanted, &found); error != 0) {
      return BadInput("\"", host, "\": ", gai_strerror(error),
                      ". Check the name, or give the machine's IPv4 address.");
    }
    sockaddr_in first{};
    std::memcpy(&first, found->ai_addr, sizeof first);
    freeaddrinfo(found);
    ip = first.sin_addr;
  }
  address.ip = ntohl(ip.s_addr);
  return address;
}

std::string ServerAddress::ToString() const {
  return Cat(ip >> 24, ".", ip >> 16 & 255, ".", ip >> 8 & 255, ".", ip & 255, ":", port);
}

}  // namespace afield
