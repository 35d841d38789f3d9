#pragma once

#include <string_view>

namespace afield {

// Whether a UDP datagram holds only what an EnetTransport sends: ENet's control commands and
// unsequenced packets. ENet acts on the rest before anything is authenticated. It keeps reliable
// packets that come out of order, and 1.3.17 sets aside up to 128 KB for each one in fragments.
bool IsPlainEnetDatagram(std::string_view datagram);

}  // namespace afield
