// Saving a picture, for `render`.
#pragma once

#include <string>

#include "io/trace/picture.h"

namespace afield::frontend {

// The bytes of a PNG file.
std::string EncodePng(const Picture& picture);

}  // namespace afield::frontend
