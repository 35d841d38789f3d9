// Zip, tar, gzip, bzip2, zstd and xz, through libarchive. What they hold is streamed into a private
// folder, so that every reader takes it as it takes any file or folder, in flat memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace afield {

// By the first bytes of a file.
bool IsPacked(std::string_view bytes);

// The folder is removed with this, so open what is needed first. Its limits hold for all that it
// unpacks together.
class Unpacker {
 public:
  explicit Unpacker(uint64_t most_bytes) : most_bytes_(most_bytes) {}
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;
  ~Unpacker();

  struct Contents {
    // A path that is there now, or a message about one, in terms of the packed file:
    // "export.zip/Location.csv", or "walk.gpx.gz".
    std::string Shown(std::string_view text) const;

    std::string packed_path;
    std::string root{};  // The folder, or the one file that was compressed.
    // Sorted. Links, hidden files, pictures and films are left out.
    std::vector<std::string> files{};
  };

  // A compressed file within an archive is unpacked too.
  absl::StatusOr<Contents> Unpack(const std::string& path);

 private:
  class Job;

  uint64_t most_bytes_;
  std::string folder_;
  int archives_ = 0;
  uint64_t packed_bytes_ = 0;
  uint64_t unpacked_bytes_ = 0;
};

}  // namespace afield
