// A command of your own. It declares its flags, and prints through the console, so that it has the
// help, the --json and the exit status of any other. docs/programs.md has an example.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/geodesy.h"
#include "afield/output.h"
#include "afield/value.h"

namespace afield {

class GameCatalog;
struct Program;

struct Flag {
  std::string names;       // "-o,--output", or "TRACE" for a positional argument.
  std::string value_name;  // Empty for a switch.
  std::string help;
  // Takes one value. The error gives the cause and remedy, and the parser adds the flag's name.
  std::function<absl::Status(const std::string&)> take;
  bool required = false;
  bool repeated = false;
};

// Each function binds a flag to a variable, which keeps its value if the flag is not given.
class Flags {
 public:
  explicit Flags(const Program& program) : program_(program) {}

  Flag& Custom(std::string names, std::string value_name, std::string help,
               std::function<absl::Status(const std::string&)> take);
  Flag& Switch(std::string names, bool& on, std::string help);
  Flag& Text(std::string names, std::string value_name, std::string& text, std::string help);
  Flag& Texts(std::string names, std::string value_name, std::vector<std::string>& texts,
              std::string help);
  Flag& Choice(std::string names, std::vector<std::string> choices, std::string& choice,
               std::string help);
  Flag& Number(std::string names, std::string value_name, Range range, double& number,
               std::string help);
  Flag& Number(std::string names, std::string value_name, Range range,
               std::optional<double>& number, std::string help);
  Flag& Integer(std::string names, Range range, int64_t& number, std::string help);
  Flag& Place(std::string names, std::optional<Geodetic>& place, std::string help);

  // Those that many commands have.
  void Trace(std::string& path);
  // -o, which is required unless `optional`, and --force.
  void Writes(std::string value_name, Output& output, std::string help, bool optional = false);
  void Force(bool& force);
  void Seed(uint64_t& seed);

  const std::vector<Flag>& list() const { return list_; }
  // Whose command is being declared.
  const Program& program() const { return program_; }

 private:
  const Program& program_;
  std::vector<Flag> list_;
};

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
  std::function<void(std::string_view)> warner() {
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

// "1 trace", "2 traces"
std::string Counted(int64_t count, std::string_view noun);

struct Invocation {
  const GameCatalog& games;  // For the engine's own commands.
  Console& console;
  std::vector<std::string> arguments;  // As they were typed, after the program's bare name.
  std::string program;                 // As it was typed, for commands that the user is shown.
};

// The exit status. A command that returns an error gets kRefused, and has the error printed for it.
enum class Verdict : uint8_t { kPassed = 0, kFailed = 1, kRefused = 2 };

class Subcommand {
 public:
  Subcommand() = default;
  Subcommand(const Subcommand&) = delete;
  Subcommand& operator=(const Subcommand&) = delete;
  virtual ~Subcommand() = default;

  virtual void Declare(Flags& flags) = 0;
  virtual absl::StatusOr<Verdict> Execute(const Invocation& call) = 0;
};

struct SubcommandEntry {
  std::string_view name;
  std::string_view summary;
  std::string_view example;  // Its arguments.
  std::unique_ptr<Subcommand> (*make)();
  bool takes_json = true;
};

// For SubcommandEntry::make.
template <typename Kind>
std::unique_ptr<Subcommand> MakeCommand() {
  return std::make_unique<Kind>();
}

}  // namespace afield
