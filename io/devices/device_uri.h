// What the drivers share in reading a DeviceUri.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "afield/device.h"

namespace afield {

// The pieces between the separators, without blanks around them. Empty pieces are left out.
std::vector<std::string> SplitList(std::string_view list, char separator);

}  // namespace afield
