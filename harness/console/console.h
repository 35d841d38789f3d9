#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "afield/value.h"
#include "io/base/warn.h"

namespace afield {

// Results go to standard output, and all else to standard error. Control characters from users'
// files are shown as escapes, so that they cannot command the terminal.
class Console {
 public:
  Console(std::FILE* out, std::FILE* err);

  // With --json, a command's result is one object and Say prints nothing.
  bool json = false;

  // A line of the result, for people.
  void Say(std::string_view line);
  // The result, for programs. Prints nothing without --json.
  void Result(const Value& object);
  // Bytes of the result, as they are.
  absl::Status Write(std::string_view bytes);
  // Fails if any of the result could not be written.
  absl::Status Flush();

  void Warning(std::string_view message);
  void Error(std::string_view message);
  Warn warner() {
    return [this](std::string_view message) { Warning(message); };
  }
  // Replaces the last such line, and shows only on a terminal.
  void Progress(std::string_view line);
  bool shows_progress() const { return terminal_; }

 private:
  void Print(std::FILE* file, std::string_view prefix, std::string_view text);

  std::FILE* out_;
  std::FILE* err_;
  bool terminal_;
  bool progress_shown_ = false;
};

// Makes every line after the first begin with two more spaces.
std::string Hanging(std::string_view text);
// "47 min 33 s"
std::string HumanDuration(double seconds);
// "1 trace", "2 traces"
std::string Counted(int64_t count, std::string_view noun);

}  // namespace afield
