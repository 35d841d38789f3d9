#include "harness/run/game_keeper.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "afield/text.h"
#include "core/base/number_text.h"

namespace afield {
namespace {

constexpr int kGameSocket = 3;
constexpr int kKeeperSocket = 4;
// Where the program finds the game's socket. Scripts such as xvfb-run take the low numbers.
constexpr int kInheritedSocket = 99;

void SendNews(KeeperNews::Kind kind, int value) {
  KeeperNews news;
  news.kind = kind;
  news.value = value;
  send(kKeeperSocket, &news, sizeof news, MSG_NOSIGNAL);
}

// Any other descriptor might be what tells another keeper, or a job's parent, of an end.
void KeepOnly(std::array<int, 4> descriptors, int socket) {
  const auto moved = [](int from) { return from < 0 ? -1 : fcntl(from, F_DUPFD, 10); };
  for (int& descriptor : descriptors) descriptor = moved(descriptor);
  dup2(moved(socket), kKeeperSocket);
  fcntl(kKeeperSocket, F_SETFD, FD_CLOEXEC);
  close(kGameSocket);
  for (size_t to = 0; to < descriptors.size(); ++to) {
    if (descriptors[to] >= 0) dup2(descriptors[to], static_cast<int>(to));
  }
  closefrom(kKeeperSocket + 1);
}

std::vector<std::string> EnvironmentFor(const OutsideProgram& program) {
  std::vector<std::string> entries = program.environment;
  if (!program.descriptor_variable.empty()) {
    entries.push_back(Cat(program.descriptor_variable, "=", kInheritedSocket));
  }
  const std::vector<std::string> added = entries;
  for (char** own = environ; *own != nullptr; ++own) {
    const std::string_view entry = *own;
    const auto replaces = [name = entry.substr(0, entry.find('=') + 1)](const std::string& other) {
      return other.starts_with(name);
    };
    if (std::none_of(added.begin(), added.end(), replaces)) entries.emplace_back(entry);
  }
  return entries;
}

// Returns the id, or -1 and sets errno.
int StartProgram(const OutsideProgram& program) {
  std::vector<std::string> words = program.words;
  std::vector<std::string> environment = EnvironmentFor(program);
  std::array<int, 2> failure{};  // A successful exec closes it.
  if (pipe2(failure.data(), O_CLOEXEC) != 0) return -1;
  const int pid = fork();
  if (pid == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    if (!program.descriptor_variable.empty()) {
      dup2(kGameSocket, kInheritedSocket);
      close(kGameSocket);
    }
    if (program.prepare) program.prepare();
    execvpe(words[0].c_str(), PointersTo(words).data(), PointersTo(environment).data());
    const int error = errno;
    _exit(write(failure[1], &error, sizeof error) < 0 ? 126 : 127);
  }
  if (pid < 0) return -1;
  close(failure[1]);
  int error = 0;
  if (read(failure[0], &error, sizeof error) <= 0) return pid;
  errno = error;
  return -1;
}

// The program's status, unless afield lets go first.
std::optional<int> AwaitExit(int program, int child_signals) {
  std::array<pollfd, 2> waits = {{{kKeeperSocket, POLLIN, 0}, {child_signals, POLLIN, 0}}};
  while (waits[0].revents == 0) {
    int status = 0;
    for (int ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == program) return status;
    }
    poll(waits.data(), waits.size(), -1);
    signalfd_siginfo signal{};
    while (read(child_signals, &signal, sizeof signal) > 0) continue;
  }
  return std::nullopt;
}

// The children of each one that is killed become the keeper's own.
void KillDescendants() {
  for (int ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (ended > 0) continue;
    bool killed = false;
    std::error_code error;
    for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
         entry.increment(error)) {
      const int pid = ParseAs<int>(entry->path().filename().string()).value_or(0);
      // Only a child can be waited for.
      siginfo_t child{};
      if (pid > 0 &&
          waitid(P_PID, static_cast<id_t>(pid), &child, WEXITED | WNOHANG | WNOWAIT) == 0)
        killed |= kill(pid, SIGKILL) == 0;
    }
    if (!killed) return;
    waitpid(-1, nullptr, 0);
  }
}

[[noreturn]] void BeTheKeeper(const OutsideProgram& program) noexcept {
  // Away from the terminal, whose Ctrl-C is meant for afield, and from whatever kills that by its
  // group or its name.
  setsid();
  prctl(PR_SET_NAME, "game-keeper");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  const int child_signals = signalfd(-1, &child, SFD_CLOEXEC | SFD_NONBLOCK);
  const int pid = child_signals < 0 ? -1 : StartProgram(program);
  if (pid < 0) {
    SendNews(KeeperNews::Kind::kNotStarted, errno);
    KillDescendants();
    _exit(0);
  }
  SendNews(KeeperNews::Kind::kStarted, pid);
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, kGameSocket}) {
    if (descriptor != child_signals) close(descriptor);
  }
  const std::optional<int> status = AwaitExit(pid, child_signals);
  if (!status) kill(-pid, SIGKILL);
  KillDescendants();
  if (status) SendNews(KeeperNews::Kind::kExited, *status);
  _exit(0);
}

}  // namespace

std::vector<char*> PointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

int ForkKeeper(const OutsideProgram& program, std::array<int, 4> descriptors, int socket) {
  // None of afield's handlers may run in the keeper.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const int keeper = fork();
  if (keeper == 0) {
    KeepOnly(descriptors, socket);
    BeTheKeeper(program);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return keeper;
}

}  // namespace afield
