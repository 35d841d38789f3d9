// VRPN: a log file, or the bytes that a server sends over TCP.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "io/formats/decoder.h"

namespace afield {

inline constexpr std::string_view kVrpnCookie = "vrpn: ver. ";

// Gives poses, button edges and axes. A device's buttons, axes and first sensor are the channel
// "Wand0", and its other sensors "Wand0/1" and so on. A message stamped zero takes the time of the
// one before it.
std::unique_ptr<Decoder> MakeVrpnDecoder(std::string origin);

// What a server has shown of its devices.
struct VrpnRoster {
  // A server also describes its own parts, and any name that some client has asked for.
  std::set<std::string> described{};
  std::set<std::string> with_poses{};
  std::set<std::string> with_controls{};  // Buttons or analogs, which may rightly be silent.
  // It describes only the types of message that its devices have.
  bool has_trackers = false;
  bool has_analogs = false;
};

// The same for a connection, where a message stamped zero has no time. A sensor gives orientations
// alone while its position has only ever been zero. `roster` must outlive it.
std::unique_ptr<Decoder> MakeLiveVrpnDecoder(std::string origin, VrpnRoster& roster);

}  // namespace afield
