#include "io/trace/trace_loss.h"

#include "absl/strings/str_format.h"
#include "afield/text.h"

namespace afield {
namespace {

// To the millisecond, however long the run.
std::string SecondsText(Time time) {
  std::string text = absl::StrFormat("%.3f", time.seconds());
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text + " s";
}

}  // namespace

std::string_view TraceLoss::KindName() const {
  switch (kind) {
    case Kind::kNeverClosed:
      return "never_closed";
    case Kind::kCut:
      return "cut";
    case Kind::kDamaged:
      return "damaged";
    case Kind::kBadRecord:
      return "bad_record";
    case Kind::kMissing:
      break;
  }
  return "missing";
}

std::string TraceLoss::ToString() const {
  const std::string place = end_byte > begin_byte + 1
                                ? Cat("bytes ", begin_byte, " to ", end_byte - 1, ": ", cause)
                                : Cat("byte ", begin_byte, ": ", cause);
  if (!span) return Cat(place, "; no part of the run is lost there");
  const std::string from = SecondsText(span->from);
  if (!span->to) return Cat(place, "; whatever came after ", from, " is lost");
  const std::string to = SecondsText(*span->to);
  if (from == to) return Cat(place, "; part of the run is lost at ", from);
  return Cat(place, "; the run is lost from ", from, " to ", to);
}

}  // namespace afield
