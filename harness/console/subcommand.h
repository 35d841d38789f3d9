#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "harness/console/console.h"
#include "harness/console/flags.h"
#include "harness/run/game_catalog.h"

namespace afield {

struct Invocation {
  const GameCatalog& games;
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

std::span<const SubcommandEntry> Subcommands();

std::unique_ptr<Subcommand> MakeImportCommand();
std::unique_ptr<Subcommand> MakeSimulateCommand();
std::unique_ptr<Subcommand> MakeLiveCommand();
std::unique_ptr<Subcommand> MakeDoctorCommand();
std::unique_ptr<Subcommand> MakeCalibrateCommand();
std::unique_ptr<Subcommand> MakeJoinCommand();
std::unique_ptr<Subcommand> MakeReplayCommand();
std::unique_ptr<Subcommand> MakeExpectCommand();
std::unique_ptr<Subcommand> MakeDiffCommand();
std::unique_ptr<Subcommand> MakeCutCommand();
std::unique_ptr<Subcommand> MakeExploreCommand();
std::unique_ptr<Subcommand> MakeShrinkCommand();
std::unique_ptr<Subcommand> MakeLevelCommand();
std::unique_ptr<Subcommand> MakeCityCommand();
std::unique_ptr<Subcommand> MakeInfoCommand();
std::unique_ptr<Subcommand> MakeReportCommand();
std::unique_ptr<Subcommand> MakeRobustnessCommand();
std::unique_ptr<Subcommand> MakeExportCommand();
std::unique_ptr<Subcommand> MakeViewCommand();
std::unique_ptr<Subcommand> MakeRenderCommand();
std::unique_ptr<Subcommand> MakeRecoverCommand();

}  // namespace afield
