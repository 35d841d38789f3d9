// Moments that someone marked during a run. Each is a command sample.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "afield/sample.h"

namespace afield {

class TraceReader;

inline constexpr std::string_view kBookmarkCommand = "bookmark";

struct Bookmark {
  Time time{};
  StreamId stream = 0;
  std::string note{};  // Its arguments as one line of text, or empty.
};

std::optional<Bookmark> BookmarkOf(const Sample& sample);
// The first 10,000, in order.
std::vector<Bookmark> ReadBookmarks(const TraceReader& trace);

}  // namespace afield
