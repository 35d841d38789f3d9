// MCAP's primitives: little-endian integers, and text, maps and records behind their sizes.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "io/trace/mcap/mcap_records.h"

namespace afield {

static_assert(std::endian::native == std::endian::little);

enum class McapOpcode : uint8_t {
  kInvalid = 0x00,
  kHeader = 0x01,
  kFooter = 0x02,
  kSchema = 0x03,
  kChannel = 0x04,
  kMessage = 0x05,
  kChunk = 0x06,
  kMessageIndex = 0x07,
  kChunkIndex = 0x08,
  kStatistics = 0x0b,
  kMetadata = 0x0c,
  kMetadataIndex = 0x0d,
  kSummaryOffset = 0x0e,
  kDataEnd = 0x0f,
};

inline constexpr uint64_t kMcapPrefixBytes = 9;  // The opcode and the size.
inline constexpr uint64_t kMcapDataEndBytes = kMcapPrefixBytes + 4;
inline constexpr uint64_t kMcapFooterBytes = kMcapPrefixBytes + 20;
// The most that a chunk may hold, and so the most that one can make a reader allocate.
inline constexpr uint64_t kMaxMcapBlockBytes = uint64_t{256} << 20;

uint32_t Crc32(std::string_view bytes, uint32_t crc_so_far = 0);

// Takes fields from the front of some bytes. Past their end it gives zeros and ok() is false.
class McapParser {
 public:
  explicit McapParser(std::string_view bytes) : rest_(bytes) {}

  template <typename T>
  T Take() {
    T value{};
    const std::string_view bytes = Bytes(sizeof(T));
    if (ok_) std::memcpy(&value, bytes.data(), sizeof(T));
    return value;
  }
  std::string_view Bytes(uint64_t count) {
    ok_ = ok_ && count <= rest_.size();
    const std::string_view bytes = rest_.substr(0, ok_ ? count : 0);
    rest_.remove_prefix(ok_ ? count : rest_.size());
    return bytes;
  }
  // Also the entries of a map or an array.
  std::string_view Text() { return Bytes(Take<uint32_t>()); }
  McapMap Map();

  bool ok() const { return ok_; }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

struct McapRecord {
  McapOpcode opcode = McapOpcode::kInvalid;
  std::string_view content{};
};

inline McapRecord TakeRecord(McapParser& parser) {
  const auto opcode = parser.Take<McapOpcode>();
  return {opcode, parser.Bytes(parser.Take<uint64_t>())};
}

// From a record's content. Nothing if that is too short.
inline std::optional<McapMessage> ParseMcapMessage(std::string_view content) {
  McapParser parser(content);
  // Braces evaluate in order.
  const McapMessage message{parser.Take<uint16_t>(), parser.Take<uint32_t>(),
                            parser.Take<uint64_t>(), parser.Take<uint64_t>(), parser.rest()};
  return parser.ok() ? std::optional(message) : std::nullopt;
}

// The fields of a Chunk record that come before its records.
struct McapChunkHead {
  static constexpr uint64_t kMaxBytes = 72;

  uint64_t first_time_ns = 0;
  uint64_t last_time_ns = 0;
  uint64_t uncompressed_bytes = 0;
  uint32_t crc = 0;
  std::string compression{};
  uint64_t stored_bytes = 0;
  uint64_t head_bytes = 0;
};
std::optional<McapChunkHead> ParseMcapChunkHead(std::string_view content);

// The schemas and channels that a file has defined.
struct McapCatalogue {
  // Ignores other records, and all but the first of an id.
  void Add(const McapRecord& record);

  std::map<uint16_t, McapSchema> schemas;
  std::map<uint16_t, McapChannel> channels;
};

// Appends fields. Text goes behind its u32 size, which also serves for maps and arrays.
template <std::unsigned_integral T>
void AppendMcapField(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof(T));
}
void AppendMcapField(std::string& out, std::string_view text);
void AppendMcapField(std::string& out, const McapMap& map);

// Bytes that are appended as they are.
struct McapRaw {
  std::string_view bytes;
};
inline void AppendMcapField(std::string& out, McapRaw raw) { out.append(raw.bytes); }

template <typename... Fields>
void AppendMcapRecord(std::string& out, McapOpcode opcode, const Fields&... fields) {
  const size_t start = out.size();
  out.append(kMcapPrefixBytes, static_cast<char>(opcode));
  (AppendMcapField(out, fields), ...);
  const uint64_t size = out.size() - start - kMcapPrefixBytes;
  std::memcpy(out.data() + start + 1, &size, sizeof(size));
}

}  // namespace afield
