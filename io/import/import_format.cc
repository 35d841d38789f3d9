#include "io/import/import_format.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/input_file.h"
#include "io/base/text_encoding.h"
#include "io/formats/archive.h"
#include "io/formats/gnss/fit_decoder.h"
#include "io/formats/gnss/gpsd_decoder.h"
#include "io/formats/gnss/gpx_decoder.h"
#include "io/formats/gnss/rtklib_decoder.h"
#include "io/formats/gnss/ubx_decoder.h"
#include "io/formats/jsonl_decoder.h"
#include "io/formats/program_decoder.h"
#include "io/formats/trackers/vrpn_decoder.h"
#include "io/formats/unread_formats.h"
#include "io/formats/words.h"
#include "io/import/packed_input.h"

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
    {"fit", [](const Probe& probe) { return BeginsAsFit(probe.bytes); },
     OpenWith<MakeFitDecoder, Encoding::kBinary, TimeOrder::kAsReceived>},
    kMeshFormat,
    {"vrpn", [](const Probe& probe) { return probe.bytes.starts_with(kVrpnCookie); },
     OpenWith<MakeVrpnDecoder, Encoding::kBinary, TimeOrder::kNearly>},
    {"gpx",
     [](const Probe& probe) {
       return Mentions(probe, "<gpx") || Mentions(probe, ":gpx ") || Mentions(probe, "<GPX");
     },
     OpenWith<MakeGpxDecoder, Encoding::kText, TimeOrder::kAsReceived>},
    {"tcx",
     [](const Probe& probe) {
       return absl::StrContains(Lowered(probe.text.substr(0, 4096)), "trainingcenterdatabase");
     },
     OpenWith<MakeTcxDecoder, Encoding::kText, TimeOrder::kAsReceived>},
    {"jsonl",
     [](const Probe& probe) {
       return Mentions(probe, "{") && (Mentions(probe, "\"t_s\":") || Mentions(probe, "\"t_s\" :"));
     },
     OpenWith<MakeJsonlDecoder, Encoding::kText, TimeOrder::kSorted>},
    {"rtklib", [](const Probe& probe) { return LooksLikeRtklib(probe.text); },
     OpenWith<MakeRtklibDecoder, Encoding::kText, TimeOrder::kAsReceived>},
    kProfileFormat,  // Some phones' tables have NMEA in them.
    kNmeaFormat,
    {"ubx", [](const Probe& probe) { return HasUbxMessage(probe.bytes); },
     OpenWith<MakeUbxDecoder, Encoding::kBinary, TimeOrder::kAsReceived>},
    {"gpsd",
     [](const Probe& probe) {
       return Mentions(probe, "\"class\"") &&
              (Mentions(probe, "\"TPV\"") || Mentions(probe, "\"VERSION\""));
     },
     OpenWith<MakeGpsdDecoder, Encoding::kText, TimeOrder::kAsReceived>},
    {"csv", MayBeTable, OpenTable<false>},
    {"tum", [](const Probe& /*probe*/) { return false; }, OpenTable<true>},
};

std::string FormatThatRecognises(const Probe& probe, std::span<const FileFormat> extra_formats) {
  for (const FileFormat& format : extra_formats) {
    if (!probe.is_folder && format.recognises &&
        format.recognises(format.decode_line ? ToUtf8(probe.bytes) : probe.bytes)) {
      return format.name;
    }
  }
  if (IsPacked(probe.bytes)) return "";
  const auto* found = std::ranges::find_if(
      kFormats, [&probe](const ImportFormat& format) { return format.recognises(probe); });
  return std::string(found != std::end(kFormats) ? found->name : "");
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

absl::Status RefuseUnknown(const Probe& probe, std::span<const FileFormat> extra_formats) {
  if (probe.is_folder) {
    return BadInput(probe.path,
                    ": it is a folder, but no app's export, data set or ROS 2 bag that "
                    "afield knows. Name the files in it.");
  }
  if (IsPacked(probe.bytes))
    return BadInput(probe.path, ": it holds another archive. Unpack it first.");
  if (IsText(probe)) {
    return BadInput(
        probe.path,
        ": it is JSON or XML, but not GPX, TCX, gpsd's reports or lines as `afield export` "
        "writes them. Convert it to one of those, or to CSV.");
  }
  return BadInput(
      probe.path, ": it is binary, and in no format that afield reads (",
      absl::StrJoin(ImportFormatNames(extra_formats), ", "),
      "). If it is a GNSS receiver's own protocol, `gpsdecode < FILE > out.json` converts it.");
}

absl::StatusOr<OpenedInput> OpenPlain(const Probe& probe, const FileSettings& settings,
                                      std::span<const FileFormat> extra_formats) {
  const std::string name =
      settings.format.empty() ? FormatThatRecognises(probe, extra_formats) : settings.format;
  for (const FileFormat& format : extra_formats) {
    if (format.name == name) return OpenExtraFormat(probe.path, format);
  }
  if (!probe.is_folder && probe.text.find_first_not_of(kBlankBytes) == std::string::npos) {
    return BadInput(probe.path, ": it is empty. Check that the recording was saved.");
  }
  // Any text passes for a table.
  if (settings.format.empty() && (name.empty() || name == "csv")) {
    AFIELD_RETURN_IF_ERROR(RefuseUnreadFormat(probe.path, probe.bytes, FileUse::kRecording));
  }
  for (const ImportFormat& format : kFormats) {
    if (format.name != name) continue;
    AFIELD_ASSIGN_OR_RETURN(OpenedInput input, format.open(probe, settings));
    if (probe.is_folder) WarnOfLinks(probe.path, input);
    return input;
  }
  return RefuseUnknown(probe, extra_formats);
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
  for (const char* profile : {"euroc", "sensor-logger"}) names.emplace_back(profile);
  std::sort(names.begin(), names.end());
  return names;
}

absl::StatusOr<OpenedInput> OpenInput(const std::string& path, const FileSettings& settings,
                                      std::span<const FileFormat> extra_formats) {
  AFIELD_ASSIGN_OR_RETURN(const Probe probe, Probe::Of(path));
  const PlainFormats formats{
      [&](const Probe& plain) { return FormatThatRecognises(plain, extra_formats); },
      [&](const Probe& plain) { return OpenPlain(plain, settings, extra_formats); }};
  // A program's own format may be a kind of zip.
  if (!IsPacked(probe.bytes) || !formats.name_of(probe).empty()) return formats.open(probe);
  AFIELD_RETURN_IF_ERROR(RefuseUnreadFormat(path, probe.bytes, FileUse::kRecording));
  return OpenPackedInput(path, formats);
}

TableOptions TableOptionsOf(const FileSettings& settings) {
  return {.columns = settings.columns,
          .time_unit = settings.time_unit,
          .quat_order = settings.quat_order,
          .needs_time = !settings.rate_hz,
          .keep_lengths = !settings.units.empty(),
          .axes = settings.axes,
          .euler = settings.euler,
          .angle_unit = settings.angle_unit,
          .epoch = settings.epoch,
          .dates = settings.dates};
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
