#include "io/trace/bookmarks.h"

#include <algorithm>

#include "afield/utf8.h"
#include "io/base/json.h"

namespace afield {
namespace {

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

}  // namespace afield
