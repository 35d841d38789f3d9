#include "io/trace/trace_totals.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "core/base/number_text.h"
#include "io/trace/mcap/mcap_writer.h"

namespace afield {
namespace {

constexpr size_t kMostBookmarks = 10'000;
constexpr std::string_view kEventPrefix = "event/";

// Takes a number that is not negative off the text, with the space after it.
template <typename T>
bool TakeOne(std::string_view& text, T& number) {
  const std::optional<T> taken = text.starts_with('-') ? std::nullopt : TakeNumber<T>(text);
  if (!taken || !(text.empty() || text.starts_with(' '))) return false;
  text.remove_prefix(std::min<size_t>(text.size(), 1));
  number = *taken;
  return true;
}

template <typename... Numbers>
bool TakeAll(std::string_view& text, Numbers&... numbers) {
  return (TakeOne(text, numbers) && ...);
}

// Keys are in order, so streams and bookmarks come in theirs.
bool DecodeEntry(std::string_view key, std::string_view text, uint64_t messages,
                 TraceTotals& totals) {
  if (key == "counts") {
    uint64_t counted = 0;
    return TakeAll(text, counted, totals.ticks, totals.hashed_ticks, totals.samples, totals.events,
                   totals.checkpoints, totals.frames) &&
           counted == messages;
  }
  if (key == "last_hash") return TakeAll(text, totals.last_hash.emplace());
  if (key.starts_with(kEventPrefix)) {
    return TakeAll(text, totals.event_counts[std::string(key.substr(kEventPrefix.size()))]);
  }
  if (key.starts_with("stream/")) {
    StreamTotals& stream = totals.streams.emplace_back();
    return TakeAll(text, stream.samples, stream.first.ns, stream.last.ns, stream.longest_gap.ns);
  }
  if (key.starts_with("bookmark/")) {
    Bookmark& bookmark = totals.bookmarks.emplace_back();
    if (!TakeAll(text, bookmark.time.ns, bookmark.stream)) return false;
    bookmark.note = text;
    return bookmark.time <= Time{} + kMaxTraceDuration;
  }
  return true;
}

}  // namespace

void TraceTotals::Add(const Sample& sample) {
  if (std::holds_alternative<EndOfRun>(sample.payload)) return;
  if (sample.stream >= streams.size()) streams.resize(sample.stream + 1);
  if (!sample.is_data()) return;
  ++samples;
  StreamTotals& stream = streams[sample.stream];
  if (stream.samples++ == 0) stream.first = stream.last = sample.arrival;
  stream.longest_gap = std::max(stream.longest_gap, sample.arrival - stream.last);
  stream.last = sample.arrival;
  if (std::holds_alternative<Command>(sample.payload) && bookmarks.size() < kMostBookmarks) {
    if (auto bookmark = BookmarkOf(sample)) bookmarks.push_back(*std::move(bookmark));
  }
}

void TraceTotals::Add(const Event& event) {
  ++events;
  ++event_counts[event.name];
}

std::optional<McapMap> EncodeTotals(const TraceTotals& totals, uint64_t messages) {
  McapMap record{
      {"counts", Cat(messages, " ", totals.ticks, " ", totals.hashed_ticks, " ", totals.samples,
                     " ", totals.events, " ", totals.checkpoints, " ", totals.frames)}};
  if (totals.last_hash) record["last_hash"] = Cat(*totals.last_hash);
  for (const auto& [name, count] : totals.event_counts)
    record[Cat(kEventPrefix, name)] = Cat(count);
  for (size_t i = 0; i < totals.streams.size(); ++i) {
    const StreamTotals& stream = totals.streams[i];
    record[absl::StrFormat("stream/%05d", i)] =
        Cat(stream.samples, " ", stream.first.ns, " ", stream.last.ns, " ", stream.longest_gap.ns);
  }
  for (size_t i = 0; i < totals.bookmarks.size(); ++i) {
    const Bookmark& bookmark = totals.bookmarks[i];
    record[absl::StrFormat("bookmark/%05d", i)] =
        Cat(bookmark.time.ns, " ", bookmark.stream, " ", bookmark.note);
  }
  constexpr size_t kBytesOfLengths = 2 * sizeof(uint32_t);
  size_t bytes = kTotalsMetadataName.size() + kBytesOfLengths;
  for (const auto& [key, text] : record) {
    if (ValidUtf8(key) != key || ValidUtf8(text) != text) return std::nullopt;
    bytes += key.size() + text.size() + kBytesOfLengths;
  }
  if (bytes > kMaxMcapMetadataBytes) return std::nullopt;
  return record;
}

std::optional<TraceTotals> DecodeTotals(const McapMap& record, uint64_t messages) {
  TraceTotals totals;
  for (const auto& [key, text] : record) {
    if (!DecodeEntry(key, text, messages, totals)) return std::nullopt;
  }
  if (!record.contains("counts")) return std::nullopt;
  return totals;
}

}  // namespace afield
