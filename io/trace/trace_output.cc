#include "io/trace/trace_output.h"

#include <filesystem>

#include "afield/text.h"
#include "core/base/status_macros.h"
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
  const auto holds_it = [&path](const fs::path& source) {
    std::error_code error;
    return fs::exists(source, error) && !fs::equivalent(source, path, error);
  };
  for (const std::string& source : header.made_from) {
    if (source != kWithheldName && !holds_it(source) &&
        !holds_it(fs::path(path).parent_path() / source)) {
      return WouldBeLost(path,
                         Cat("was made from ", source,
                             ", which is not here. It may be the only copy of those samples"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<OutputFile> CreateTraceFile(const Output& output,
                                           std::span<const std::string> inputs) {
  AFIELD_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Create({output.path, true}, {}, inputs));
  std::error_code error;
  if (!output.force && std::filesystem::is_regular_file(output.path, error) &&
      std::filesystem::file_size(output.path, error) > 0) {
    AFIELD_RETURN_IF_ERROR(CheckCanBeMadeAgain(output.path));
  }
  return file;
}

}  // namespace afield
