#include "io/import/import_format.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/input_file.h"
#include "io/base/links.h"
#include "io/base/text_encoding.h"
#include "io/formats/gnss/gpsd_decoder.h"
#include "io/formats/gnss/gpx_decoder.h"
#include "io/formats/jsonl_decoder.h"
#include "io/formats/program_decoder.h"
#include "io/formats/trackers/vrpn_decoder.h"
#include "io/formats/words.h"

namespace afield {
namespace {

constexpr uint64_t kProbeSize = 256 << 10;
// White space, and a byte order mark.
constexpr std::string_view kBlankBytes = " \t\r\n\xEF\xBB\xBF";

bool Mentions(const Probe& probe, std::string_view text) {
  return probe.text.find(text) != std::string::npos;
}

// Zeros at the end do not count, since a logger that loses power leaves them.
bool IsText(const Probe& probe) {
  const std::string_view start =
      std::string_view(probe.text)
          .substr(0, std::min<size_t>(probe.text.find_last_not_of('\0'), 4096));
  const auto controls = std::count_if(start.begin(), start.end(), [](char c) {
    return static_cast<unsigned char>(c) < ' ' && c != '\t' && c != '\n' && c != '\r';
  });
  return !probe.is_folder && static_cast<size_t>(controls) * 20 <= start.size();
}

bool MayBeTable(const Probe& probe) {
  const size_t start = probe.text.find_first_not_of(kBlankBytes);
  return IsText(probe) && probe.text.find_first_of("{<", start) != start;
}

// Opens a format that needs only its decoder.
template <std::unique_ptr<Decoder> (*kMake)(std::string), Encoding kEncoding, TimeOrder kOrder>
absl::StatusOr<OpenedInput> OpenWith(const Probe& probe, const FileSettings& /*settings*/) {
  AFIELD_ASSIGN_OR_RETURN(InputPart part, DecodedFile(probe.path, kEncoding,
                                                      [path = probe.path] { return kMake(path); }));
  return OpenedInput{.parts = {std::move(part)},
                     .order = kOrder,
                     .is_geographic = kOrder == TimeOrder::kAsReceived};
}

template <bool kIsTum>
absl::StatusOr<OpenedInput> OpenTable(const Probe& probe, const FileSettings& settings) {
  TableOptions options = TableOptionsOf(settings);
  options.is_tum = kIsTum;
  AFIELD_ASSIGN_OR_RETURN(InputPart part, TablePart(probe.path, options));
  return OpenedInput{{std::move(part)}};
}

absl::StatusOr<OpenedInput> OpenRtklib(const Probe& probe, const FileSettings& settings) {
  AFIELD_ASSIGN_OR_RETURN(OpenedInput input, OpenTable<false>(probe, settings));
  input.format = "rtklib";
  input.description = "RTKLIB solution";
  input.is_geographic = true;
  return input;
}

absl::StatusOr<OpenedInput> OpenExtraFormat(const std::string& path, const FileFormat& format) {
  if (!format.decode_line == !format.decode_bytes) {
    return BadInput("the format ", format.name, " needs either decode_line or decode_bytes.");
  }
  AFIELD_ASSIGN_OR_RETURN(
      InputPart part, DecodedFile(path, format.decode_line ? Encoding::kText : Encoding::kBinary,
                                  [path, format] { return MakeProgramDecoder(path, format); }));
  return OpenedInput{{std::move(part)}};
}

// The first that recognises a file has it. The table's decoder tells TUM from CSV.
const ImportFormat kFormats[] = {
    kRosBagFormat,
    kMeshFormat,
    {"vrpn", [](const Probe& probe) { return probe.bytes.starts_with(kVrpnCookie); },
     OpenWith<MakeVrpnDecoder, Encoding::kBinary, TimeOrder::kNearly>},
    {"gpx",
     [](const Probe& probe) {
       return Mentions(probe, "<gpx") || Mentions(probe, ":gpx ") || Mentions(probe, "<GPX");
     },
     OpenWith<MakeGpxDecoder, Encoding::kText, TimeOrder::kAsReceived>},
    {"jsonl",
     [](const Probe& probe) {
       return Mentions(probe, "{") && (Mentions(probe, "\"t_s\":") || Mentions(probe, "\"t_s\" :"));
     },
     OpenWith<MakeJsonlDecoder, Encoding::kText, TimeOrder::kSorted>},
    kNmeaFormat,
    {"gpsd",
     [](const Probe& probe) {
       return Mentions(probe, "\"class\"") &&
              (Mentions(probe, "\"TPV\"") || Mentions(probe, "\"VERSION\""));
     },
     OpenWith<MakeGpsdDecoder, Encoding::kText, TimeOrder::kAsReceived>},
    kSensorLoggerFormat,
    kEurocFormat,
    {"rtklib",
     [](const Probe& probe) {
       return Mentions(probe, "latitude(deg)") && Mentions(probe, "sdn(m)");
     },
     OpenRtklib},
    {"csv", MayBeTable, OpenTable<false>},
    {"tum", [](const Probe& /*probe*/) { return false; }, OpenTable<true>},
};

// What is known not to be a recording, or to hide one.
absl::Status RefuseByMagic(const Probe& probe) {
  constexpr std::pair<std::string_view, std::string_view> kRefusals[] = {
      {"PK\x03\x04", "it is a zip archive or a spreadsheet. Unpack it, or save the sheet as CSV."},
      {"\x1F\x8B", "it is compressed with gzip. Unpack it first."},
      {"\x28\xB5\x2F\xFD", "it is compressed with zstd. Unpack it first."},
      {"#ROSBAG V", "it is a ROS 1 bag. Convert it to a ROS 2 MCAP bag with rosbags-convert."},
      {"SQLite format 3",
       "it is an SQLite database. If it is a ROS 2 bag, make it MCAP with `ros2 bag convert`."},
  };
  for (const auto& [magic, refusal] : kRefusals) {
    if (probe.bytes.starts_with(magic)) return BadInput(probe.path, ": ", refusal);
  }
  if (!probe.is_folder && probe.text.find_first_not_of(kBlankBytes) == std::string::npos) {
    return BadInput(probe.path, ": it is empty. Check that the recording was saved.");
  }
  return absl::OkStatus();
}

// They are followed, since tools such as git-annex keep recordings that way.
void WarnOfLinks(const std::string& folder, OpenedInput& input) {
  std::vector<std::string> paths = input.other_paths;
  for (const InputPart& part : input.parts) paths.push_back(part.path);
  for (const std::string& path : paths) {
    if (!LeadsOutOf(folder, path)) continue;
    input.warnings.push_back(Cat(path, ": is a link to a file outside the folder, which was read. ",
                                 "Check it before you share the trace."));
  }
}

}  // namespace

absl::StatusOr<Probe> Probe::Of(const std::string& path) {
  Probe probe{path};
  std::error_code error;
  probe.is_folder = std::filesystem::is_directory(path, error);
  if (probe.is_folder) {
    for (std::filesystem::directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error)) {
      probe.entries.push_back(entry->path().filename());
    }
    if (error) {
      return BadInput(path, ": cannot be listed: ", error.message(), ". Check its permissions.");
    }
    std::sort(probe.entries.begin(), probe.entries.end());
    return probe;
  }
  AFIELD_ASSIGN_OR_RETURN(const InputFile file, InputFile::Open(path));
  probe.bytes.resize(std::min(file.size(), kProbeSize));
  AFIELD_RETURN_IF_ERROR(file.Read(0, probe.bytes).status());
  probe.text = Utf8Stream(probe.bytes).Convert(probe.bytes);
  return probe;
}

std::vector<std::string> ImportFormatNames(std::span<const FileFormat> extra_formats) {
  std::vector<std::string> names;
  for (const FileFormat& format : extra_formats) names.push_back(format.name);
  for (const ImportFormat& format : kFormats) names.emplace_back(format.name);
  std::sort(names.begin(), names.end());
  return names;
}

absl::StatusOr<OpenedInput> OpenInput(const std::string& path, const FileSettings& settings,
                                      std::span<const FileFormat> extra_formats) {
  AFIELD_ASSIGN_OR_RETURN(const Probe probe, Probe::Of(path));
  for (const FileFormat& format : extra_formats) {
    const bool is_known = !probe.is_folder && format.recognises &&
                          format.recognises(format.decode_line ? ToUtf8(probe.bytes) : probe.bytes);
    if (settings.format.empty() ? is_known : format.name == settings.format) {
      return OpenExtraFormat(path, format);
    }
  }
  AFIELD_RETURN_IF_ERROR(RefuseByMagic(probe));
  for (const ImportFormat& format : kFormats) {
    if (settings.format.empty() ? format.recognises(probe) : format.name == settings.format) {
      AFIELD_ASSIGN_OR_RETURN(OpenedInput input, format.open(probe, settings));
      if (probe.is_folder) WarnOfLinks(path, input);
      return input;
    }
  }
  if (probe.is_folder) {
    return BadInput(path,
                    ": it is a folder, but not from Sensor Logger, EuRoC or a ROS 2 MCAP bag. "
                    "Name the files in it.");
  }
  if (IsText(probe)) {
    return BadInput(path,
                    ": it is JSON or XML, but not GPX, gpsd's reports or lines as `afield export` "
                    "writes them. Convert it to one of those, or to CSV.");
  }
  return BadInput(
      path, ": it is binary, and in no format that afield reads (",
      absl::StrJoin(ImportFormatNames(extra_formats), ", "),
      "). If it is a GNSS receiver's own protocol, gpsdecode turns it into gpsd's JSON.");
}

TableOptions TableOptionsOf(const FileSettings& settings) {
  return {.columns = settings.columns,
          .time_unit = settings.time_unit,
          .quat_order = settings.quat_order,
          .needs_time = !settings.rate_hz,
          .keep_lengths = !settings.units.empty(),
          .y_up = IsAmong(settings.axes, "opengl unity")};
}

absl::StatusOr<InputPart> TablePart(const std::string& path, const TableOptions& options) {
  return DecodedFile(path, Encoding::kText,
                     [path, options] { return MakeTableDecoder(path, options); });
}

std::string_view FileName(std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  return path.substr(path.rfind('/') + 1);
}

}  // namespace afield
