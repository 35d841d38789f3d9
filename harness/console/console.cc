#include "harness/console/console.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "afield/text.h"
#include "afield/time.h"
#include "io/base/json.h"
#include "io/base/text_encoding.h"

namespace afield {

Console::Console(std::FILE* out, std::FILE* err)
    : out_(out), err_(err), terminal_(isatty(fileno(err)) != 0) {}

void Console::Print(std::FILE* file, std::string_view prefix, std::string_view text) {
  if (progress_shown_) Progress("");
  const std::string line = Cat(prefix, Printable(text), "\n");
  std::fwrite(line.data(), 1, line.size(), file);
  std::fflush(file);
}

void Console::Say(std::string_view line) {
  if (!json) Print(out_, "", line);
}

void Console::Result(const Value& object) {
  if (json) Write(ToJson(object) + "\n").IgnoreError();  // Flush reports it.
}

absl::Status Console::Write(std::string_view bytes) {
  if (progress_shown_) Progress("");
  return std::fwrite(bytes.data(), 1, bytes.size(), out_) == bytes.size() ? absl::OkStatus()
                                                                          : Flush();
}

absl::Status Console::Flush() {
  if (progress_shown_) Progress("");
  if (std::fflush(out_) == 0 && std::ferror(out_) == 0) return absl::OkStatus();
  return absl::UnavailableError(Cat("standard output cannot be written: ", std::strerror(errno),
                                    ". Check where it is redirected to."));
}

void Console::Warning(std::string_view message) { Print(err_, "warning: ", message); }

void Console::Error(std::string_view message) { Print(err_, "error: ", message); }

void Console::Progress(std::string_view line) {
  if (!terminal_) return;
  std::fputs(Cat("\r\x1b[K", Printable(line)).c_str(), err_);
  std::fflush(err_);
  progress_shown_ = !line.empty();
}

std::string Hanging(std::string_view text) {
  return absl::StrReplaceAll(ForAbseil(text), {{"\n", "\n  "}});
}

std::string HumanDuration(double seconds) {
  if (seconds < 120) return absl::StrFormat("%.4g s", seconds);
  const int64_t whole = SaturatingCast(seconds + 0.5);
  if (whole < 7200) return Cat(whole / 60, " min ", whole % 60, " s");
  return Cat(whole / 3600, " h ", whole / 60 % 60, " min");
}

std::string Counted(int64_t count, std::string_view noun) {
  return Cat(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace afield
