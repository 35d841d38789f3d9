#include "io/trace/bookmarks.h"

#include <algorithm>

#include "afield/utf8.h"
#include "io/base/json.h"
#include "io/trace/trace_reader.h"

namespace afield {
namespace {

constexpr size_t kMostBookmarks = 10'000;
constexpr size_t kLongestNoteBytes = 1000;

std::string NoteOf(const Value& arguments) {
  const Value* note = arguments.Find("note");
  const Value& shown = note != nullptr ? *note : arguments;
  if (shown.is_null() || shown == Value(Value::Object{})) return "";
  std::string text = shown.text() != nullptr ? *shown.text() : ToJson(shown);
  std::replace(text.begin(), text.end(), '\n', ' ');
  return std::string(ClipUtf8(text, kLongestNoteBytes));
}

}  // namespace

std::optional<Bookmark> BookmarkOf(const Sample& sample) {
  const auto* command = std::get_if<Command>(&sample.payload);
  if (command == nullptr || command->name != kBookmarkCommand) return std::nullopt;
  return Bookmark{sample.arrival, sample.stream, NoteOf(command->arguments)};
}

std::vector<Bookmark> ReadBookmarks(const TraceReader& trace) {
  std::vector<Bookmark> bookmarks;
  TraceCursor cursor = trace.Read({.samples = true, .on_loss = OnLoss::kSkip});
  while (const TraceRecord* record = bookmarks.size() < kMostBookmarks ? cursor.Next() : nullptr) {
    if (auto bookmark = BookmarkOf(std::get<Sample>(*record))) {
      bookmarks.push_back(*std::move(bookmark));
    }
  }
  return bookmarks;
}

}  // namespace afield
