// How the libraries warn, without knowing whether a terminal, a JSON report or a test is listening.
#pragma once

#include <functional>
#include <string_view>

namespace afield {

// Tells the user something that does not stop the work. The message names the place and the cause,
// and has no prefix or newline.
using Warn = std::function<void(std::string_view message)>;

}  // namespace afield
