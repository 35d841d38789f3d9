#include "io/formats/line_decoder.h"

#include <algorithm>
#include <utility>

#include "core/base/status_macros.h"
#include "io/formats/words.h"

namespace afield {
namespace {

// Enough for a scan patch in JSON.
constexpr size_t kLongestLine = size_t{16} << 20;

}  // namespace

absl::Status LineDecoder::Feed(std::string_view bytes, Readings& out) {
  const char* feed = bytes.data() + std::min(bytes.find('\n'), bytes.size());
  while (!bytes.empty()) {
    if (std::exchange(after_cr_, false) && bytes.front() == '\n') {
      bytes.remove_prefix(1);
      continue;
    }
    // The search for a line feed is not repeated, since there may be none.
    if (feed < bytes.data()) feed = bytes.data() + std::min(bytes.find('\n'), bytes.size());
    const std::string_view before_feed(bytes.data(), feed);
    const size_t length = std::min(before_feed.find('\r'), before_feed.size());
    if (length == bytes.size()) {
      Hold(bytes);
      break;
    }
    after_cr_ = bytes[length] == '\r';
    AFIELD_RETURN_IF_ERROR(EndLine(bytes.substr(0, length), out));
    bytes.remove_prefix(length + 1);
  }
  return absl::OkStatus();
}

absl::Status LineDecoder::Finish(Readings& out) {
  AFIELD_RETURN_IF_ERROR(EndLine({}, out));
  return Flush(out);
}

void LineDecoder::Hold(std::string_view piece) {
  too_long_ = too_long_ || partial_.size() + piece.size() > kLongestLine;
  if (!too_long_) partial_ += piece;
}

absl::Status LineDecoder::EndLine(std::string_view last_piece, Readings& out) {
  ++lines_;
  std::string_view line = last_piece;
  if (!partial_.empty()) {
    Hold(last_piece);
    line = partial_;
  }
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  // A logger that loses power leaves zeros, and DOS ends a file with control-Z.
  while (line.ends_with('\0') || line.ends_with('\x1A')) line.remove_suffix(1);

  absl::Status status;
  if (std::exchange(too_long_, false)) {
    report_.Skip(lines_, "the line is longer than 16 MB");
  } else if (!Trimmed(line).empty()) {
    status = OnLine(line, lines_, out);
  }
  partial_.clear();
  return status;
}

}  // namespace afield
