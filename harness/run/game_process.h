// The process of a game that is another program, and the lines that go to and from it. A small
// keeper process stands between the two. It adopts whatever the game starts, and kills all of that
// once the game or afield is gone, however either ended.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "harness/run/jobs.h"
#include "io/devices/descriptor.h"
#include "io/host/outside_game.h"

namespace afield {

// Only a command line may fill this in, and never a file or a peer.
struct OutsideProgram {
  std::vector<std::string> words{};        // The first is looked up in the PATH.
  std::vector<std::string> environment{};  // NAME=VALUE, laid over afield's own.
  // If given, the lines go both ways over an inherited socket, whose number is in this variable.
  // The program then keeps afield's standard input and output.
  std::string descriptor_variable{};
  // As JobLimits has it. In a job, that job's limit holds for the ticks.
  double timeout_s = 60;
  // Called in the program's process, just before it starts.
  std::function<void()> prepare{};
};

// Splits at spaces, and takes quotes and backslashes as a shell does. Nothing is expanded.
absl::StatusOr<std::vector<std::string>> SplitCommand(std::string_view command);

// Starts the program once, for its introduction. Throws GameDied if it gives none.
absl::StatusOr<Introduction> AskIntroduction(const OutsideProgram& program);
// Each run of the game starts the program, and its step may throw GameDied. Jobs and the command
// line turn that into a verdict. ReadIntroduction can stand in for AskIntroduction.
GameDefinition GameInProcess(OutsideProgram program, Introduction introduction);

// By the time that it throws GameDied, no process is left.
class GameProcess final : public GameLink {
 public:
  // The program must outlive the result. With `quiet`, its standard error is not passed on.
  static absl::StatusOr<std::unique_ptr<GameProcess>> Start(const OutsideProgram& program,
                                                            bool quiet = false);
  // Closes the game's input, and gives it a moment to leave.
  ~GameProcess() override;

  std::string_view Ask(std::string_view line, std::optional<Tick> tick) override;
  // Closes the game's input. It must then say no more, and exit with 0 within the timeout.
  void Finish() override;
  [[noreturn]] void Reject(std::string_view why) override;

 private:
  GameProcess(const OutsideProgram& program, bool quiet) : program_(program), quiet_(quiet) {}

  // Sends what is unsent and takes what comes, until `done`. False if the game stalls for longer.
  template <typename Done>
  bool Await(double limit_s, const Done& done);
  void Send();
  bool Receive();
  bool PassOnErrors();
  void CloseInput();
  void Kill();
  [[noreturn]] void Die(Death death);
  [[noreturn]] void DieOfExit(std::string_view when);

  const OutsideProgram& program_;
  bool quiet_;
  Descriptor keeper_socket_;
  Descriptor input_;
  Descriptor input_reader_;  // Kept open, so that writing to a game that is gone raises no signal.
  Descriptor output_;
  Descriptor errors_;
  int keeper_ = -1;
  int pid_ = -1;
  std::optional<int> exit_status_;  // As waitpid gives it.
  std::optional<Tick> tick_;
  std::string_view unsent_;
  std::string received_;
  size_t answer_bytes_ = 0;  // Of `received_`, with the newline.
  std::string last_words_;   // The end of its standard error.
  bool spoke_in_tick_ = false;
  std::vector<char> buffer_ = std::vector<char>(size_t{1} << 16);
};

}  // namespace afield
