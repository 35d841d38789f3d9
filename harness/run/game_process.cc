#include "harness/run/game_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <functional>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "afield/text.h"
#include "afield/utf8.h"
#include "core/base/status_macros.h"
#include "harness/run/game_keeper.h"
#include "io/base/json.h"
#include "io/base/shell_words.h"

namespace afield {
namespace {

constexpr int kGameSliceMs = 100;
constexpr double kTimeToExitEarlyS = 1;
constexpr double kTimeToHintS = 5;
constexpr std::string_view kBlankBytes = " \t\r\n";
constexpr size_t kLastWordsBytes = 2000;
constexpr size_t kLastWordsLines = 12;
constexpr size_t kLongestAnswerShown = 300;

// The two ends of a pipe or a socket: afield's, and the other process's.
struct TwoEnds {
  Descriptor ours;
  Descriptor theirs;
};

TwoEnds SocketEnds(int type) {
  std::array<int, 2> ends = {-1, -1};
  socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data());
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

TwoEnds PipeEnds(bool we_write) {
  std::array<int, 2> ends = {-1, -1};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return {};
  if (we_write) std::swap(ends[0], ends[1]);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::optional<KeeperNews> NewsFrom(const Descriptor& keeper) {
  KeeperNews news;
  ssize_t count = 0;
  while ((count = read(keeper.get(), &news, sizeof news)) < 0 && errno == EINTR) continue;
  return count > 0 ? std::optional(news) : std::nullopt;
}

// How long a process has kept us waiting: the CPU time that it has used, or the time that it has
// slept. So a busy machine, or one that was suspended, makes no hang.
class GameStall {
 public:
  explicit GameStall(int pid) : pid_(pid) {}

  double Seconds() {
    const auto now = std::chrono::steady_clock::now();
    if (now - looked_ < std::chrono::milliseconds(kGameSliceMs)) return stalled_s_;
    looked_ = now;
    const double cpu_s = CpuSecondsOf(pid_).value_or(0);
    if (!first_cpu_s_) first_cpu_s_ = cpu_s;
    if (const char state = StateOfProcess(pid_); state != 'R' && state != 'D') {
      slept_s_ += kGameSliceMs / 1000.0;
    }
    return stalled_s_ = std::max(cpu_s - *first_cpu_s_, slept_s_);
  }

 private:
  int pid_;
  std::chrono::steady_clock::time_point looked_ = std::chrono::steady_clock::now();
  std::optional<double> first_cpu_s_;
  double slept_s_ = 0;
  double stalled_s_ = 0;
};

std::vector<std::string> LastLinesOf(const std::string& text) {
  std::vector<std::string> lines =
      absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipWhitespace());
  if (lines.size() > kLastWordsLines) lines.erase(lines.begin(), lines.end() - kLastWordsLines);
  return lines;
}

// Every uncaught exception of a script exits alike, so its last line tells them apart. Words with
// digits are left out, since times and addresses vary.
uint64_t SiteOfWords(const std::string& line) {
  std::string words;
  for (const absl::string_view word : absl::StrSplit(line, ' ')) {
    if (word.find_first_of("0123456789") == absl::string_view::npos) absl::StrAppend(&words, word);
  }
  return std::hash<std::string>()(words);
}

std::string_view RemedyForStart(const std::string& word, int error) {
  if (error == EACCES) {
    return "Make it executable with chmod +x, or put what runs it first, as in "
           "\"python3 game.py\".";
  }
  if (word.find('=') != std::string::npos) {
    return "There is no shell, so to set a variable, put env first.";
  }
  return "There is no shell, so name a program in the PATH, or give its path, as in ./game or "
         "\"python3 game.py\".";
}

}  // namespace

absl::StatusOr<std::vector<std::string>> SplitCommand(std::string_view command) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (quote == 0 && absl::ascii_isspace(static_cast<unsigned char>(c))) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const char next = i + 1 < command.size() ? command[i + 1] : '\0';
    if (c == '\\' && next != 0 && (quote == 0 || (quote == '"' && std::strchr("\"\\$`", next)))) {
      words.back() += command[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) return BadInput("a quote is never closed. Close it, or put a backslash first.");
  if (words.empty()) return BadInput("is empty. Give a command, such as \"python3 tag.py\".");
  return words;
}

absl::StatusOr<Introduction> AskIntroduction(const OutsideProgram& program) {
  AFIELD_ASSIGN_OR_RETURN(const auto process, GameProcess::Start(program, /*quiet=*/true));
  absl::StatusOr<Introduction> game = ReadIntroduction(process->Ask(GreetingLine({}, 1), {}));
  if (!game.ok()) process->Reject(std::string(game.status().message()));
  return game;
}

GameDefinition GameInProcess(OutsideProgram program, Introduction introduction) {
  return OutsideGame(
      std::move(introduction), [program = std::move(program)]() -> std::unique_ptr<GameLink> {
        absl::StatusOr<std::unique_ptr<GameProcess>> game = GameProcess::Start(program);
        if (game.ok()) return *std::move(game);
        throw GameDied({.cause = "the game could not be started",
                        .details = std::string(game.status().message())});
      });
}

absl::StatusOr<std::unique_ptr<GameProcess>> GameProcess::Start(const OutsideProgram& program,
                                                                bool quiet) {
  const bool piped = program.descriptor_variable.empty();
  TwoEnds keeper = SocketEnds(SOCK_SEQPACKET);
  TwoEnds errors = PipeEnds(/*we_write=*/false);
  TwoEnds input = piped ? PipeEnds(/*we_write=*/true) : SocketEnds(SOCK_STREAM);
  TwoEnds output = piped ? PipeEnds(/*we_write=*/false)
                         : TwoEnds{Descriptor(fcntl(input.ours.get(), F_DUPFD_CLOEXEC, 0)), {}};
  std::unique_ptr<GameProcess> game(new GameProcess(program, quiet));
  if (keeper.ours.is_open() && errors.ours.is_open() && input.ours.is_open() &&
      output.ours.is_open()) {
    const int theirs = input.theirs.get();
    game->keeper_ = ForkKeeper(
        program,
        {piped ? theirs : -1, output.theirs.get(), errors.theirs.get(), piped ? -1 : theirs},
        keeper.theirs.get());
  }
  KeeperNews news{KeeperNews::Kind::kNotStarted, errno};
  keeper.theirs = {};
  game->keeper_socket_ = std::move(keeper.ours);
  if (game->keeper_ > 0) {
    news = NewsFrom(game->keeper_socket_).value_or(KeeperNews{news.kind, ECHILD});
  }
  if (news.kind != KeeperNews::Kind::kStarted) {
    game->Kill();
    return BadInput(ShellWord(program.words[0]), ": cannot be started: ", std::strerror(news.value),
                    ". ", RemedyForStart(program.words[0], news.value));
  }
  game->pid_ = news.value;
  for (const TwoEnds* each : {&errors, &input, &output})
    fcntl(each->ours.get(), F_SETFL, O_NONBLOCK);
  game->errors_ = std::move(errors.ours);
  game->output_ = std::move(output.ours);
  game->input_ = std::move(input.ours);
  if (piped) game->input_reader_ = std::move(input.theirs);
  return game;
}

GameProcess::~GameProcess() {
  if (keeper_ < 0) return;
  CloseInput();
  Await(kTimeToExitEarlyS, [this] {
    received_.clear();
    return exit_status_.has_value();
  });
  Kill();
}

template <typename Done>
bool GameProcess::Await(double limit_s, const Done& done) {
  ExcusedWait excused;
  GameStall stall(pid_);
  // Waking an idle core takes longer than a quick game takes to answer, so it looks before it
  // sleeps.
  const auto sleep_from = std::chrono::steady_clock::now() + std::chrono::microseconds(60);
  while (!done()) {
    const double stalled_s = stall.Seconds();
    if (stalled_s > limit_s) return false;
    if (tick_) excused.NoteSlowTick(stalled_s);
    std::array<pollfd, 4> waits = {{{output_.get(), POLLIN, 0},
                                    {errors_.get(), POLLIN, 0},
                                    {keeper_socket_.get(), POLLIN, 0},
                                    {unsent_.empty() ? -1 : input_.get(), POLLOUT, 0}}};
    const bool eager = std::chrono::steady_clock::now() < sleep_from;
    if (poll(waits.data(), waits.size(), eager ? 0 : kGameSliceMs) <= 0) {
      std::this_thread::yield();
      continue;
    }
    if (waits[0].revents != 0) Receive();
    if (waits[1].revents != 0) PassOnErrors();
    if (waits[3].revents != 0) Send();
    if (waits[2].revents == 0) continue;
    // If the keeper was killed, so was the game.
    exit_status_ = NewsFrom(keeper_socket_).value_or(KeeperNews{.value = SIGKILL}).value;
    Kill();
  }
  return true;
}

void GameProcess::Send() {
  const ssize_t count = input_reader_.is_open()
                            ? write(input_.get(), unsent_.data(), unsent_.size())
                            : send(input_.get(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL);
  if (count >= 0) unsent_.remove_prefix(static_cast<size_t>(count));
  if (count < 0 && errno != EAGAIN && errno != EINTR) unsent_ = {};
}

// These two return whether anything came.
bool GameProcess::Receive() {
  const ssize_t count = read(output_.get(), buffer_.data(), buffer_.size());
  if (count > 0) received_.append(buffer_.data(), static_cast<size_t>(count));
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) output_ = {};
  return count > 0;
}

bool GameProcess::PassOnErrors() {
  const ssize_t count = read(errors_.get(), buffer_.data(), buffer_.size());
  if (count == 0) errors_ = {};
  if (count <= 0) return false;
  const std::string_view words(buffer_.data(), static_cast<size_t>(count));
  if (!quiet_) std::fwrite(words.data(), 1, words.size(), stderr);
  spoke_in_tick_ = true;
  last_words_ += words;
  size_t cut = last_words_.size() - std::min(last_words_.size(), kLastWordsBytes);
  while (cut > 0 && cut < last_words_.size() && ContinuesUtf8Character(last_words_[cut])) ++cut;
  last_words_.erase(0, cut);
  return true;
}

void GameProcess::CloseInput() {
  if (input_.is_open() && !input_reader_.is_open()) shutdown(input_.get(), SHUT_WR);
  input_ = {};
  unsent_ = {};
}

void GameProcess::Kill() {
  if (keeper_ < 0) return;
  // A fork of this process may have a copy of the socket.
  shutdown(keeper_socket_.get(), SHUT_RDWR);
  keeper_socket_ = {};
  while (waitpid(keeper_, nullptr, 0) < 0 && errno == EINTR) continue;
  keeper_ = -1;
  // Each read takes a whole pipe's worth.
  for (int reads = 0; reads < 16 && (Receive() || PassOnErrors()); ++reads) continue;
}

std::string_view GameProcess::Ask(std::string_view line, std::optional<Tick> tick) {
  received_.erase(0, std::exchange(answer_bytes_, 0));
  tick_ = tick;
  spoke_in_tick_ = false;
  unsent_ = line;
  Send();
  size_t end = std::string::npos;
  const double limit_s = tick ? ExcusedWait::TimeoutOr(program_.timeout_s) : program_.timeout_s;
  const auto answered = [&] {
    received_.erase(0, received_.find_first_not_of(kBlankBytes));
    end = received_.find('\n');
    return end != std::string::npos || received_.size() > kMaxGameLineBytes || exit_status_;
  };
  // A newcomer's game most often does not flush, and the whole timeout is long to wait for that.
  const double hint_s = quiet_ && limit_s > kTimeToHintS ? kTimeToHintS : 0;
  if (hint_s > 0 && !Await(hint_s, answered)) {
    std::fputs("warning: still waiting for the game's first answer. Does it flush its output?\n",
               stderr);
  }
  const bool in_time = Await(limit_s - hint_s, answered);
  if (std::min(end, received_.size()) > kMaxGameLineBytes) {
    Reject(Cat("the line is longer than the limit of ", kMaxGameLineBytes >> 20,
               " MiB. Send less state, or a hash of it."));
  }
  if (!in_time) {
    Die({.hung = true,
         .cause = Cat(output_.is_open() ? "the game did not answer" : "the game closed its output",
                      ", and made no progress for ", limit_s, " s"),
         .details = "It must end each answer with a newline, and flush it. If it is only slow, "
                    "raise --timeout."});
  }
  if (end == std::string::npos) DieOfExit("before it answered");
  if (received_.find_first_not_of(kBlankBytes, end) != std::string::npos || !unsent_.empty()) {
    Reject("it wrote more than one line for one. Send all else to standard error.");
  }
  answer_bytes_ = end + 1;
  return std::string_view(received_).substr(0, end);
}

void GameProcess::Finish() {
  received_.erase(0, std::exchange(answer_bytes_, 0));
  spoke_in_tick_ = false;
  CloseInput();
  const double limit_s = ExcusedWait::TimeoutOr(program_.timeout_s);
  const bool left = Await(limit_s, [this] {
    received_.erase(0, received_.find_first_not_of(kBlankBytes));
    return exit_status_ || !received_.empty();
  });
  if (!received_.empty()) {
    Reject("it wrote more lines than there were ticks. Send all else to standard error.");
  }
  if (exit_status_.value_or(0) != 0) DieOfExit("after its last tick");
  if (left) return;
  Die({.hung = true,
       .cause = Cat("the game was still there ", limit_s, " s after its last tick"),
       .details =
           Cat(program_.descriptor_variable.empty() ? "It must exit when its input ends. " : "",
               "If it is only slow, raise --timeout.")});
}

void GameProcess::Reject(std::string_view why) {
  std::string details = Cat(why, "\nIt wrote: ");
  AppendJsonString(ClipUtf8(received_, kLongestAnswerShown), details);
  if (received_.size() > kLongestAnswerShown) details += "...";
  Die({.cause = "the game's answer cannot be used",
       .rubbish = true,
       .details = std::move(details)});
}

void GameProcess::DieOfExit(std::string_view when) {
  const int status = exit_status_.value_or(0);
  Death death{.cause = WIFSIGNALED(status)
                           ? Cat("the game died (", strsignal(WTERMSIG(status)), ") ", when)
                           : Cat("the game exited with ", WEXITSTATUS(status), " ", when)};
  if (status == 0 && tick_ && program_.descriptor_variable.empty()) {
    death.details = "A game that is over must go on answering, with {}, until its input ends.";
  }
  if (const auto lines = LastLinesOf(last_words_); spoke_in_tick_ && !lines.empty()) {
    death.site = SiteOfWords(lines.back());
  }
  Die(std::move(death));
}

void GameProcess::Die(Death death) {
  Kill();
  death.tick = tick_;
  const std::vector<std::string> lines = LastLinesOf(last_words_);
  absl::StrAppend(&death.details, death.details.empty() ? "" : "\n",
                  lines.empty() ? "It wrote nothing to standard error." : "Its last words:");
  for (const std::string& line : lines) death.details += Cat("\n  ", line);
  throw GameDied(std::move(death));
}

}  // namespace afield
