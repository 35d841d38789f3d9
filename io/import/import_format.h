// The formats that can be imported, and how each is known.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "io/formats/table/table_decoder.h"
#include "io/import/file_settings.h"
#include "io/import/recording.h"

namespace afield {

inline constexpr uint64_t kLargestUnpackedRecording = uint64_t{64} << 30;

// The start of a file, or a folder.
struct Probe {
  static absl::StatusOr<Probe> Of(const std::string& path);

  std::string path;
  bool is_folder = false;
  std::vector<std::string> entries{};  // The names in a folder, sorted.
  std::string bytes{};
  std::string text{};  // The bytes, in UTF-8 if they were in a wider encoding.
};

// What is to be made of a time that is earlier than the one before it.
enum class TimeOrder : uint8_t {
  kAsReceived,  // The file's order is the truth, so the clock has stepped.
  kNearly,      // Messages may have overtaken one another. Beyond that, the clock has stepped.
  kSorted,      // Rows may be a little out of order. Beyond that, the file is refused.
};

struct OpenedInput {
  std::vector<InputPart> parts;
  std::string format{};       // If it is not the decoder's.
  std::string description{};  // The same.
  TimeOrder order = TimeOrder::kSorted;
  bool is_z_up = false;                    // The format says so.
  bool is_geographic = false;              // Units and axes mean nothing for it.
  std::string usual_axes{};                // For the rig, unless the user gives some.
  std::string topics{};                    // Lists those that --topic can name.
  std::vector<std::string> other_paths{};  // Read besides those of the parts.
  std::vector<std::string> warnings{};
};

// `open` opens every file that it will read: one from an archive has no name afterwards.
struct ImportFormat {
  std::string_view name;
  bool (*recognises)(const Probe& probe);
  absl::StatusOr<OpenedInput> (*open)(const Probe& probe, const FileSettings& settings);
};

// In the format that the settings name, or else in the first that recognises it.
absl::StatusOr<OpenedInput> OpenInput(const std::string& path, const FileSettings& settings,
                                      std::span<const FileFormat> extra_formats);

// For the formats' own use.
TableOptions TableOptionsOf(const FileSettings& settings);
absl::StatusOr<InputPart> TablePart(const std::string& path, const TableOptions& options);
std::string_view FileName(std::string_view path);

extern const ImportFormat kMeshFormat;
extern const ImportFormat kNmeaFormat;
extern const ImportFormat kProfileFormat;
extern const ImportFormat kRosBagFormat;

}  // namespace afield
