#pragma once

#include <string>

namespace afield {

// Whether a link takes `path`, which seems to be in `folder` or below, to a file elsewhere.
bool LeadsOutOf(const std::string& folder, const std::string& path);

}  // namespace afield
