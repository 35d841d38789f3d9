// Dates and times of day. A dated Time counts from 1970 and has no leap seconds.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "afield/time.h"

namespace afield {

inline constexpr Duration kDay = Seconds(86400);

// Whether a clock's reading is late enough, from 1980 on, to be a date and not a running time.
constexpr bool IsDated(Time time) { return time >= Time{} + Seconds(315'532'800); }

// Fails for a day that does not exist, or that nanoseconds cannot reach.
std::optional<Time> MidnightOf(int year, int month, int day);

// The moment with that time of day which is within 12 hours of `reference`.
Time NearestAt(Duration time_of_day, Time reference);

// For dates such as 01/02/2024, which nations read differently.
enum class DateOrder : uint8_t { kUnknown, kDayFirst, kMonthFirst };

// From "hh:mm:ss", with any fraction after a point or a comma or milliseconds after a colon, and
// any AM or PM.
std::optional<Duration> ParseTimeOfDay(std::string_view text);
// From "2024-03-14", "2024/03/14" or "14.03.2024". "14/03/2024" needs its order.
std::optional<Time> ParseDate(std::string_view text, DateOrder order = DateOrder::kUnknown);

struct Timestamp {
  Time time{};
  bool has_zone = false;  // If so, it has been applied, and the time is UTC.
};

// From ISO 8601, or a date and a time of day with a space between them.
std::optional<Timestamp> ParseTimestamp(std::string_view text,
                                        DateOrder order = DateOrder::kUnknown);

// "2024-03-14T02:15:30.200Z", with more digits where there are any.
std::string FormatUtc(Time time);

// From a date and time of day on the GPS timescale, which runs ahead by the leap seconds since
// 1980.
Time UtcFromGps(Time gps);

}  // namespace afield
