// Moments that someone marked during a run. Each is a command sample.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "afield/sample.h"

namespace afield {

inline constexpr std::string_view kBookmarkCommand = "bookmark";

struct Bookmark {
  Time time{};
  StreamId stream = 0;
  std::string note{};  // Its arguments as one line of text, or empty.

  bool operator==(const Bookmark&) const = default;
};

std::optional<Bookmark> BookmarkOf(const Sample& sample);

}  // namespace afield
