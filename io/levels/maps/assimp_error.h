#pragma once

#include <string>
#include <string_view>

#include "afield/text.h"

namespace afield {

// The cause and the remedy, from what Assimp said of a file that it could not read.
inline std::string ExplainAssimpError(std::string_view error) {
  if (error.find("bad_alloc") != std::string_view::npos) {
    return "it needs more memory than there is, or than the limit of 4 GiB. Simplify it.";
  }
  return Cat(error.substr(0, error.find_last_not_of(".\n") + 1), ". Export it again.");
}

}  // namespace afield
