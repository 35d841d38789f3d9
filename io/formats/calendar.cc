#include "io/formats/calendar.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "absl/strings/str_format.h"
#include "io/formats/numbers.h"
#include "io/formats/words.h"

namespace afield {
namespace {

// Reads digits and marks from the front of a text.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  // -1 if there are too few digits.
  int Digits(size_t fewest, size_t most) {
    int value = 0;
    size_t count = 0;
    for (; count < most && count < rest_.size() && IsDigit(rest_[count]); ++count) {
      value = value * 10 + (rest_[count] - '0');
    }
    rest_.remove_prefix(count);
    return count < fewest ? -1 : value;
  }
  bool Take(std::string_view any_of) {
    if (rest_.empty() || any_of.find(rest_.front()) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }
  Duration Fraction() {
    int64_t ns = 0;
    for (int64_t unit = kNanosecondsPerSecond / 10; !rest_.empty() && IsDigit(rest_.front());
         unit /= 10) {
      ns += unit * Digits(1, 1);
    }
    return {ns};
  }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

std::optional<Duration> ScanTimeOfDay(DateScanner& scanner) {
  int hour = scanner.Digits(1, 2);
  const size_t fewest = scanner.Take(":") ? 1 : 2;
  const int minute = scanner.Digits(fewest, 2);
  scanner.Take(":");
  const int second = scanner.Digits(fewest, 2);
  if (std::min({hour, minute, second}) < 0 || hour > 23 || minute > 59 || second > 60) {
    return std::nullopt;
  }
  const Duration fraction = scanner.Take(".,")  ? scanner.Fraction()
                            : scanner.Take(":") ? Milliseconds(scanner.Digits(0, 3))
                                                : Duration{};
  if (const std::string half = Lowered(Trimmed(scanner.rest())); half == "am" || half == "pm") {
    hour = hour % 12 + (half == "pm" ? 12 : 0);
    scanner = DateScanner("");
  }
  return Seconds(hour * 3600 + minute * 60 + second) + fraction;
}

// How far ahead of UTC "Z", "+02", "-0330" or "+05:30" is.
std::optional<Duration> ParseZone(std::string_view text) {
  if (IsAmong(Lowered(text), "z utc gmt")) return Duration{};
  DateScanner scanner(text);
  if (!scanner.Take("+-")) return std::nullopt;
  const int hours = scanner.Digits(2, 2);
  scanner.Take(":");
  const int minutes = scanner.rest().empty() ? 0 : scanner.Digits(2, 2);
  if (hours < 0 || hours > 14 || minutes < 0 || minutes > 59 || !scanner.rest().empty()) {
    return std::nullopt;
  }
  return Seconds((text.front() == '-' ? -60 : 60) * (hours * 60 + minutes));
}

}  // namespace

std::optional<Time> MidnightOf(int year, int month, int day) {
  if (year < 1700 || year > 2250 || month < 1 || month > 12 || day < 1 || day > 31) {
    return std::nullopt;
  }
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return Time{std::chrono::sys_days(date).time_since_epoch().count() * kDay.ns};
}

Time NearestAt(Duration time_of_day, Time reference) {
  int64_t ahead = (time_of_day.ns - reference.ns % kDay.ns + kDay.ns) % kDay.ns;
  if (ahead > kDay.ns / 2) ahead -= kDay.ns;
  return reference + Duration{ahead};
}

std::optional<Duration> ParseTimeOfDay(std::string_view text) {
  if (text.find(':') == std::string_view::npos) return std::nullopt;
  DateScanner scanner(text);
  const std::optional<Duration> time = ScanTimeOfDay(scanner);
  return scanner.rest().empty() ? time : std::nullopt;
}

std::optional<Time> ParseDate(std::string_view text, DateOrder order) {
  const bool year_last = text.find_first_of("-/.") <= 2;
  if (text.find('.') <= 2) order = DateOrder::kDayFirst;
  DateScanner scanner(text);
  const int first = year_last ? scanner.Digits(1, 2) : scanner.Digits(4, 4);
  const bool marked = scanner.Take("-/.");
  const int middle = scanner.Digits(marked ? 1 : 2, 2);
  if (scanner.Take("-/.") != marked) return std::nullopt;
  const int last = year_last ? scanner.Digits(4, 4) : scanner.Digits(marked ? 1 : 2, 2);
  if (!scanner.rest().empty()) return std::nullopt;
  if (!year_last) return MidnightOf(first, middle, last);
  if (order == DateOrder::kUnknown && first != middle) return std::nullopt;
  return order == DateOrder::kDayFirst ? MidnightOf(last, middle, first)
                                       : MidnightOf(last, first, middle);
}

std::optional<Timestamp> ParseTimestamp(std::string_view text, DateOrder order) {
  // Some loggers put an underscore or a slash after the date.
  size_t split = text.find_first_of("Tt _");
  if (text.size() > 10 && text[10] == '/') split = 10;
  if (split == std::string_view::npos) return std::nullopt;
  const std::optional<Time> midnight = ParseDate(text.substr(0, split), order);
  DateScanner scanner(Trimmed(text.substr(split + 1)));
  const std::optional<Duration> time_of_day = ScanTimeOfDay(scanner);
  if (!midnight || !time_of_day) return std::nullopt;
  const Time local = *midnight + *time_of_day;
  if (scanner.rest().empty()) return Timestamp{local, false};
  const std::optional<Duration> zone = ParseZone(Trimmed(scanner.rest()));
  if (!zone) return std::nullopt;
  return Timestamp{local - *zone, true};
}

std::string FormatUtc(Time time) {
  const int64_t ns = (time.ns % kDay.ns + kDay.ns) % kDay.ns;
  const int64_t days = time.ns / kDay.ns - (time.ns % kDay.ns < 0 ? 1 : 0);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  const int64_t s = ns / kNanosecondsPerSecond;
  std::string text =
      absl::StrFormat("%04d-%02u-%02uT%02d:%02d:%02d.%09d", static_cast<int>(date.year()),
                      static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                      s / 3600, s / 60 % 60, s % 60, ns % kNanosecondsPerSecond);
  for (int i = 0; i < 2 && text.ends_with("000"); ++i) text.resize(text.size() - 3);
  return text + "Z";
}

Time UtcFromGps(Time gps) {
  // The months, as yyyymm, that began after a leap second (IERS Bulletin C).
  constexpr std::array kLeapMonths = {198107, 198207, 198307, 198507, 198801, 199001,
                                      199101, 199207, 199307, 199407, 199601, 199707,
                                      199901, 200601, 200901, 201207, 201507, 201701};
  for (size_t leaps = kLeapMonths.size(); leaps > 0; --leaps) {
    const int month = kLeapMonths[leaps - 1];
    const Time utc = gps - Seconds(static_cast<double>(leaps));
    if (utc >= MidnightOf(month / 100, month % 100, 1)) return utc;
  }
  return gps;
}

}  // namespace afield
