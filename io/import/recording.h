// A file that is being read from its start, as readings.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "io/formats/decoder.h"

namespace afield {

class Recording {
 public:
  Recording() = default;
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  virtual ~Recording() = default;

  // Appends the readings of the next few kilobytes, which may be none. False once it has appended
  // the last.
  virtual absl::StatusOr<bool> Read(Readings& out) = 0;
  virtual const DecodeReport& report() = 0;
};

// One file of an input, which is more than one only if the input is a folder.
struct InputPart {
  std::string path;
  // Each call starts again, and gives the same readings even if the file has grown.
  std::function<std::unique_ptr<Recording>()> open{};
  std::string device{};  // Names its unnamed channel. Parts of one device make one stream.
};

enum class Encoding : uint8_t { kBinary, kText };

using DecoderFactory = std::function<std::unique_ptr<Decoder>()>;

// Text in UTF-16 or UTF-32 reaches the decoder as UTF-8.
absl::StatusOr<InputPart> DecodedFile(const std::string& path, Encoding encoding,
                                      DecoderFactory make_decoder);

}  // namespace afield
