#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/formats/decoder.h"

namespace afield {

// The base of formats made of lines, which may end in LF, CR LF or CR.
class LineDecoder : public Decoder {
 public:
  absl::Status Feed(std::string_view bytes, Readings& out) final;
  absl::Status Finish(Readings& out) final;

 protected:
  using Decoder::Decoder;

  // Lines count from 1, and come without their ending or a byte order mark. Blank ones are left
  // out.
  virtual absl::Status OnLine(std::string_view line, int64_t number, Readings& out) = 0;

 private:
  absl::Status EndLine(std::string_view last_piece, Readings& out);
  void Hold(std::string_view piece);

  std::string partial_;
  int64_t lines_ = 0;
  bool after_cr_ = false;
  bool too_long_ = false;
};

}  // namespace afield
