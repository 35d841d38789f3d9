// A file format of your own for `afield import`. You say how to recognise a file, and turn each of
// its records into samples. Roles, units, axes, clocks and the checks of docs/importing.md then
// apply as they do to any format.
//
//   FileFormat steps{
//       .name = "steps",
//       .recognises = [](std::string_view start) { return start.starts_with("STEP "); },
//       .decode_line = [](std::string_view line, std::vector<FileSample>& out) {
//         double t_s = 0, x_m = 0;
//         if (std::sscanf(std::string(line).c_str(), "STEP %lf %lf", &t_s, &x_m) != 2) {
//           return BadInput("it is not STEP TIME X");
//         }
//         out.push_back({Time{} + Seconds(t_s), PoseSample{{x_m, 0, 1.7}}});
//         return absl::OkStatus();
//       }};
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/sample.h"
#include "afield/time.h"

namespace afield {

struct FileSample {
  Time time{};           // On the recorder's clock: since 1970, if it knows the date.
  Payload payload{};     // In the file's own axes and units.
  std::string device{};  // In a file that has several. A name such as "left" chooses the role.
};

// Set one of the two decoders. A file is read several times, each with a fresh copy of the decoder,
// so a mutable lambda may keep state in what it captures by value.
struct FileFormat {
  std::string name;  // As --format spells it.
  // From the first 256 kB of a file. It is asked before the built-in formats are.
  std::function<bool(std::string_view start)> recognises{};
  // Takes each line that is not blank, in UTF-8 and without its ending. An error skips the line,
  // and is shown with the line's number.
  std::function<absl::Status(std::string_view line, std::vector<FileSample>& out)> decode_line{};
  // Takes the record that `bytes` begins with, and returns its length, or zero if the record is not
  // whole yet. A record may have 16 MB. An error refuses the file.
  std::function<absl::StatusOr<size_t>(std::string_view bytes, std::vector<FileSample>& out)>
      decode_bytes{};
};

}  // namespace afield
