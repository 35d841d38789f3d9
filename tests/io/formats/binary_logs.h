// Synthetic UBX and FIT, laid out field by field from their specifications, and archives.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

namespace afield {

// Little-endian, as the machines that run the tests are.
class LittleBytes {
 public:
  explicit LittleBytes(size_t size) : bytes_(size, '\0') {}
  template <typename... Numbers>
  LittleBytes& At(size_t offset, Numbers... numbers) {
    ((std::memcpy(&bytes_.at(offset), &numbers, sizeof(numbers)), offset += sizeof(numbers)), ...);
    return *this;
  }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

inline std::string Ubx(char group, char id, const LittleBytes& payload) {
  const std::string body =
      std::string{group, id} +
      LittleBytes(2).At(0, static_cast<uint16_t>(payload.bytes().size())).bytes() + payload.bytes();
  unsigned a = 0;
  unsigned b = 0;
  for (const char c : body) b += a += static_cast<uint8_t>(c);
  return "\xB5\x62" + body + static_cast<char>(a) + static_cast<char>(b);
}

// In GPS week 2303, it is 2024-03-01T12:00:00Z.
inline constexpr int32_t kNoonWeekMs = 475'218'000;
inline constexpr int64_t kNoonNs = 1'709'294'400'000'000'000;

// So many seconds after that, 1.4 m further north for each from 10 N, 20 E, and 60 m up.
inline std::string NavPvt(int second, char type = 3, int flags = 1) {
  return Ubx(1, 7,
             LittleBytes(92)
                 .At(0, kNoonWeekMs + 1000 * second, uint16_t{2024}, '\3', '\1', '\14', '\0',
                     static_cast<char>(second), '\7')
                 .At(20, type, static_cast<char>(flags), '\0', '\14', 200'000'000,
                     100'000'000 + 125 * second, 60'000, 50'000, 1500, 2500)
                 .At(60, 1400, 9'000'000));
}

inline std::string Fit(const std::string& messages) {
  std::string file = LittleBytes(12)
                         .At(0, '\14', '\20', uint16_t{2100},
                             static_cast<uint32_t>(messages.size()), '.', 'F', 'I', 'T')
                         .bytes() +
                     messages;
  // By the protocol's table of nibbles.
  constexpr unsigned kTable[] = {0x0000, 0xCC01, 0xD801, 0x1400, 0xF001, 0x3C00, 0x2800, 0xE401,
                                 0xA001, 0x6C00, 0x7800, 0xB401, 0x5000, 0x9C01, 0x8801, 0x4400};
  unsigned crc = 0;
  for (const char c : file) {
    for (const unsigned nibble : {static_cast<uint8_t>(c) % 16U, static_cast<uint8_t>(c) / 16U}) {
      crc = crc >> 4 ^ kTable[crc % 16] ^ kTable[nibble];
    }
  }
  return file + LittleBytes(2).At(0, static_cast<uint16_t>(crc)).bytes();
}

// Local type 0: a record of time, latitude, longitude, altitude and speed.
inline std::string FitRecordDefinition() {
  return {"\x40\0\0\x14\0\5\xFD\4\x86\0\4\x85\1\4\x85\2\2\x84\6\2\x84", 21};
}

// At 45 S, 90 E, 50 m up and 1.4 m/s, so many seconds after that noon.
inline std::string FitRecord(int second, int32_t latitude = -(1 << 29)) {
  return LittleBytes(17)
      .At(1, 1'078'228'800 + second, latitude, 1 << 30, uint16_t{2750}, uint16_t{1400})
      .bytes();
}

using ArchiveFiles = std::vector<std::pair<std::string, std::string>>;

// By libarchive's names: "zip", "ustar" or "raw", and "gzip", "bzip2", "zstd", "xz" or none.
inline std::string Archived(const ArchiveFiles& files, const char* format,
                            const char* filter = nullptr) {
  std::string bytes;
  archive* out = archive_write_new();
  archive_write_set_format_by_name(out, format);
  if (filter != nullptr) archive_write_add_filter_by_name(out, filter);
  archive_write_set_bytes_in_last_block(out, 1);
  archive_write_open(
      out, &bytes, nullptr,
      [](archive*, void* to, const void* data, size_t size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
        return static_cast<la_ssize_t>(size);
      },
      nullptr);
  for (const auto& [name, contents] : files) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, static_cast<la_int64_t>(contents.size()));
    archive_write_header(out, entry);
    archive_write_data(out, contents.data(), contents.size());
    archive_entry_free(entry);
  }
  archive_write_free(out);
  return bytes;
}

inline std::string Compressed(const std::string& contents, const char* filter) {
  return Archived({{"data", contents}}, "raw", filter);
}

}  // namespace afield
