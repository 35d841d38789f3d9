#include "io/trace/mcap/mcap_bytes.h"

#include <libdeflate.h>

#include <utility>

namespace afield {

uint32_t Crc32(std::string_view bytes, uint32_t crc_so_far) {
  // libdeflate takes a null pointer as a request for the initial value.
  if (bytes.empty()) return crc_so_far;
  return libdeflate_crc32(crc_so_far, bytes.data(), bytes.size());
}

McapMap McapParser::Map() {
  McapMap map;
  McapParser entries(Text());
  while (!entries.rest().empty()) {
    const std::string_view key = entries.Text();
    map.emplace(key, entries.Text());
  }
  ok_ = ok_ && entries.ok();
  return map;
}

std::optional<McapChunkHead> ParseMcapChunkHead(std::string_view content) {
  content = content.substr(0, McapChunkHead::kMaxBytes);
  McapParser parser(content);
  McapChunkHead head{parser.Take<uint64_t>(), parser.Take<uint64_t>(),    parser.Take<uint64_t>(),
                     parser.Take<uint32_t>(), std::string(parser.Text()), parser.Take<uint64_t>()};
  if (!parser.ok()) return std::nullopt;
  head.head_bytes = content.size() - parser.rest().size();
  return head;
}

void McapCatalogue::Add(const McapRecord& record) {
  McapParser parser(record.content);
  const auto id = parser.Take<uint16_t>();
  if (record.opcode == McapOpcode::kSchema && id != 0) {
    McapSchema schema{std::string(parser.Text()), std::string(parser.Text()),
                      std::string(parser.Text())};
    if (parser.ok()) schemas.try_emplace(id, std::move(schema));
  } else if (record.opcode == McapOpcode::kChannel) {
    McapChannel channel{id, parser.Take<uint16_t>(), std::string(parser.Text()),
                        std::string(parser.Text()), parser.Map()};
    if (parser.ok()) channels.try_emplace(id, std::move(channel));
  }
}

void AppendMcapField(std::string& out, std::string_view text) {
  AppendMcapField(out, static_cast<uint32_t>(text.size()));
  out.append(text);
}

void AppendMcapField(std::string& out, const McapMap& map) {
  std::string entries;
  for (const auto& [key, value] : map) {
    AppendMcapField(entries, key);
    AppendMcapField(entries, value);
  }
  AppendMcapField(out, entries);
}

}  // namespace afield
