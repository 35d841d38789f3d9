// The ASCII records of a Polhemus Fastrak, and of InterSense's IS-300, IS-600 and IS-900.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/formats/decoder.h"

namespace afield {

inline constexpr int kMostFastrakStations = 12;

struct FastrakOptions {
  // Each station's output list, by the station's number. Others have the default list: 2, 4, 1.
  std::map<int, std::vector<int>> items{};
  // Otherwise the unit is the one in the tracker's status reply, or failing that the inch.
  std::optional<double> metres_per_unit{};
};

// Whether the decoder can read records with this output list. An error gives the cause alone.
absl::Status CheckFastrakItems(std::span<const int> items);

// Each station is a channel, named by its number. Poses are in north-east-down axes, and time
// stamps are taken as milliseconds.
std::unique_ptr<Decoder> MakeFastrakDecoder(std::string origin, FastrakOptions options = {});

}  // namespace afield
