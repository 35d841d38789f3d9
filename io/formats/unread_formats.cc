#include "io/formats/unread_formats.h"

#include <algorithm>
#include <optional>
#include <string>

#include "afield/text.h"
#include "io/base/text_encoding.h"

namespace afield {
namespace {

using std::string_view_literals::operator""sv;

struct UnreadFormat {
  std::string_view begins;
  std::string_view mentions;  // Near the start.
  std::string_view name;
  std::string_view remedy;
  std::optional<FileUse> use{};  // If it is refused so only for one.
};

constexpr std::string_view kSheetRemedy =
    "Save the sheet as CSV, or run `soffice --headless --convert-to csv FILE`.";
constexpr std::string_view kCloudRemedy =
    "Export a mesh from the app that made it, or make one with MeshLab's Screened Poisson filter.";
constexpr std::string_view kGisRemedy =
    "Convert it with `ogr2ogr -t_srs EPSG:4326 out.geojson FILE`.";
constexpr std::string_view kUsdRemedy =
    "Import it in Blender and export glTF, or export OBJ from the app that made it.";
constexpr std::string_view kBspRemedy =
    "Give the .map that it was compiled from, or make one with ericw-tools' `bsputil --decompile "
    "FILE`.";

// The first that fits is the one.
constexpr UnreadFormat kUnreadFormats[] = {
    // What is there in place of the file.
    {"version https://git-lfs", "", "a Git LFS pointer, and not the file itself",
     "Fetch the file with `git lfs pull`."},
    {"<!DOCTYPE html", "", "a web page", "Download the file itself, by its raw link."},
    {"<!doctype html", "", "a web page", "Download the file itself, by its raw link."},
    {"7z\xBC\xAF", "", "a 7-Zip archive", "Unpack it with `7z x FILE`."},
    {"Rar!\x1A", "", "a RAR archive", "Unpack it with `unrar x FILE`."},

    // Tables and arrays.
    {"PK", "xl/w", "an Excel workbook", kSheetRemedy},
    {"PK", "xl/_rels", "an Excel workbook", kSheetRemedy},
    {"PK", "opendocument.spreadsheet", "an OpenDocument spreadsheet", kSheetRemedy},
    {"\xD0\xCF\x11\xE0", "", "an Excel 97 workbook, or another Office file", kSheetRemedy},
    {"PAR1", "", "a Parquet table", "Convert it with `duckdb -csv -c \"from 'FILE'\" > out.csv`."},
    {"MATLAB ", "MAT-file", "a MATLAB file",
     "Load it, and save the table with `writetable` or `writematrix`."},
    {"\x93NUMPY", "", "a NumPy array",
     "Save it with `numpy.savetxt(\"out.csv\", numpy.load(FILE), delimiter=\",\")`."},
    {"\x89HDF", "", "an HDF5 file",
     "Save a data set with `h5dump -d NAME -y -w 0 -o out.csv FILE`."},

    // Motion capture, robots and headsets.
    {"HIERARCHY", "ROOT", "a BVH skeleton",
     "Convert it with bvhtoolbox's `bvh2csv -p FILE`, and name the head's columns with --columns."},
    {"\x02\x50", "", "C3D motion capture",
     "Convert it with py-c3d's `c3d2csv FILE`, or export CSV from the capture software.",
     FileUse::kRecording},
    {"#ROSBAG V", "", "a ROS 1 bag",
     "Convert it to ROS 2 with `rosbags-convert --src FILE --dst FOLDER`."},
    {"ULog\x01\x12\x35", "", "a PX4 ULog", "Convert it with pyulog's `ulog2csv FILE`."},
    {"\xA3\x95\x80", "FMT", "an ArduPilot log", "Convert it with pymavlink's `mavtogpx.py FILE`."},
    {"XDF:", "", "a Lab Streaming Layer recording",
     "Load it with `pyxdf.load_xdf`, and save a stream as CSV."},
    {"VisionRe", "", "a VRS recording",
     "Give the trajectory CSV that Project Aria's tools make of it."},
    {"\0\0\0"sv, "ftyp", "a video",
     "If it has a GPS track, save that with `exiftool -ee -p gpx.fmt FILE > out.gpx`."},

    // Receivers and tracks.
    {"  ", "RINEX VERSION / TYPE", "RINEX, which has raw measurements and no positions",
     "Solve them with RTKLIB's `rnx2rtkp -p 0 -o out.pos OBSERVATIONS NAVIGATION`."},
    {"$@", "", "Septentrio's SBF", "Convert it to NMEA or GPX with SBF Converter, from RxTools.",
     FileUse::kRecording},
    {"A", "\nHFDTE", "an IGC flight log",
     "Convert it with `gpsbabel -i igc -f FILE -o gpx -F out.gpx`."},
    {"<", "<kml", "KML", "Convert it with `gpsbabel -i kml -f FILE -o gpx -F out.gpx`.",
     FileUse::kRecording},
    {"{", "\"coordinates\"", "GeoJSON",
     "For a track, run `gpsbabel -i geojson -f FILE -o gpx -F out.gpx`. For buildings, use `afield "
     "level`.",
     FileUse::kRecording},
    {"<", "<osm", "an OpenStreetMap map, and not a recording", "Use `afield level`.",
     FileUse::kRecording},

    // Rooms and maps.
    {"ply", "property float f_dc_0", "a Gaussian splat, which has no surface", kCloudRemedy},
    {"ply", "property uint packed_position", "a Gaussian splat, which has no surface",
     kCloudRemedy},
    {"LASF", "", "a LAS point cloud", kCloudRemedy},
    {"ASTM-E57", "", "an E57 point cloud", kCloudRemedy},
    {"# .PCD", "", "a PCD point cloud", kCloudRemedy},
    {"PK", ".usdc", "a USDZ scene", kUsdRemedy},
    {"PK", ".usda", "a USDZ scene", kUsdRemedy},
    {"PXR-USDC", "", "a USD scene", kUsdRemedy},
    {"#usda", "", "a USD scene", kUsdRemedy},
    {"\x1D\0\0\0"sv, "", "a compiled Quake map", kBspRemedy, FileUse::kMap},
    {"BSP2", "", "a compiled Quake map", kBspRemedy},
    {"\0\0\x27\x0A"sv, "", "a shapefile", kGisRemedy},
    {"SQLite format 3", "GPKG", "a GeoPackage", kGisRemedy},
    {"<", "<kml", "KML", kGisRemedy, FileUse::kMap},
    {"\xFF\xE0\x04o5", "", "OpenStreetMap's o5m",
     "Convert it with `osmium cat FILE -o out.osm.pbf`."},
    {"<", "<gpx", "a GPX track, and not a map", "Use `afield import`.", FileUse::kMap},
};

}  // namespace

absl::Status RefuseUnreadFormat(std::string_view path, std::string_view bytes, FileUse use) {
  bytes = bytes.substr(0, 4096);
  const std::string utf8 = ToUtf8(bytes);
  const std::string_view text =
      std::string_view(utf8).substr(std::min(utf8.find_first_not_of("\r\n"), utf8.size()));
  for (const UnreadFormat& format : kUnreadFormats) {
    for (const std::string_view start : {bytes, text}) {
      if (format.use.value_or(use) == use && start.starts_with(format.begins) &&
          start.find(format.mentions) != start.npos) {
        return BadInput(path, ": it is ", format.name, ". ", format.remedy);
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace afield
