#include "io/trace/trace_output.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/input_file.h"
#include "io/trace/mcap/mcap_bytes.h"
#include "io/trace/trace_reader.h"

namespace afield {
namespace {

absl::Status CheckCanBeMadeAgain(const std::string& path) {
  namespace fs = std::filesystem;
  const absl::StatusOr<TraceReader> old = TraceReader::Open(path);
  if (!old.ok()) return WouldBeLost(path, "is not a trace that afield can write again");
  const TraceHeader& header = old->header();
  if (header.synthetic) return absl::OkStatus();
  if (header.made_from.empty()) {
    return WouldBeLost(path, "is a live recording, or may be the only copy of its samples");
  }
  for (const fs::path& folder : {fs::path(), fs::path(path).parent_path()}) {
    const auto can_be_read_again = [&](const std::string& source) {
      std::error_code error;
      return (fs::is_regular_file(folder / source, error) ||
              fs::is_directory(folder / source, error)) &&
             !fs::equivalent(folder / source, path, error);
    };
    if (std::ranges::all_of(header.made_from, can_be_read_again) &&
        DigestOfRecordings(header.made_from, folder.string()) == header.made_from_digest) {
      return absl::OkStatus();
    }
  }
  return WouldBeLost(
      path, Cat("was made from ", absl::StrJoin(header.made_from, " and "),
                ", which is not here as it was. It may be the only copy of those samples"));
}

uint32_t DigestOfFile(const std::string& path) {
  constexpr uint64_t kEndBytes = 65'536;
  const absl::StatusOr<InputFile> file = InputFile::Open(path);
  if (!file.ok()) return 0;
  std::string end(static_cast<size_t>(std::min(kEndBytes, file->size())), '\0');
  uint32_t digest = Crc32(Cat(file->size()));
  for (const uint64_t offset : {uint64_t{0}, file->size() - end.size()}) {
    if (file->Read(offset, end).ok()) digest = Crc32(end, digest);
  }
  return digest;
}

}  // namespace

uint32_t DigestOfRecordings(std::span<const std::string> paths, const std::string& folder) {
  namespace fs = std::filesystem;
  uint32_t sum = 0;
  for (const std::string& name : paths) {
    const fs::path path = fs::path(folder) / name;
    std::error_code error;
    if (fs::is_regular_file(path, error)) sum += DigestOfFile(path.string());
    for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error)) {
      // The trace itself may be written in there.
      if (entry->is_regular_file(error) && entry->path().extension() != ".mcap" &&
          !entry->path().filename().string().starts_with('.')) {
        sum += DigestOfFile(entry->path().string());
      }
    }
  }
  return sum;
}

absl::Status CheckTraceName(const std::string& path) {
  constexpr absl::string_view kOtherFormats =
      " .nmea .ubx .pos .gpx .tcx .fit .kml .kmz .bag .db3 .vrpn .c3d .bvh .csv .tsv .tum .txt"
      " .json .jsonl .ndjson .geojson .xml .yaml .yml .xls .xlsx .parquet .osm .pbf .map .obj .ply"
      " .gltf .glb .stl .zip .tar .tgz .gz .bz2 .xz .zst .zstd .html .svg .png .jpg .jpeg .gif .mp4"
      " .webm .wav .pdf ";
  std::filesystem::path name(path);
  const std::string extension = absl::AsciiStrToLower(name.extension().string());
  if (!absl::StrContains(kOtherFormats, Cat(" ", extension, " ")) || TraceReader::Open(path).ok()) {
    return absl::OkStatus();
  }
  if (name.replace_extension().extension() != ".mcap") name += ".mcap";
  return BadInput(path, ": a trace is an MCAP file, and not ", extension, ". Name it ",
                  name.string(), ". To get other formats from a trace, use `export`.");
}

absl::StatusOr<OutputFile> CreateTraceFile(const Output& output,
                                           std::span<const std::string> inputs) {
  AFIELD_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Create({output.path, true}, {}, inputs));
  std::error_code error;
  if (!output.force && std::filesystem::is_regular_file(output.path, error) &&
      std::filesystem::file_size(output.path, error) > 0) {
    AFIELD_RETURN_IF_ERROR(CheckCanBeMadeAgain(output.path));
  }
  AFIELD_RETURN_IF_ERROR(CheckTraceName(output.path));
  return file;
}

}  // namespace afield
