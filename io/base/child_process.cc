#include "io/base/child_process.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <string_view>
#include <utility>

namespace afield {
namespace {

// Beyond what it has already, of which a sanitizer reserves terabytes.
void LimitNewMemory() {
  constexpr uint64_t kMostNewBytes = uint64_t{4} << 30;
  uint64_t pages = 0;
  rlimit space{};
  if (!(std::ifstream("/proc/self/statm") >> pages) || getrlimit(RLIMIT_AS, &space) != 0) return;
  const uint64_t present_bytes = pages * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  space.rlim_cur = std::min<uint64_t>(space.rlim_cur, present_bytes + kMostNewBytes);
  setrlimit(RLIMIT_AS, &space);
}

// Being noexcept keeps an exception from unwinding into the copy of the parent's stack.
[[noreturn]] void WorkAndExit(const std::function<std::string()>& work, int output) noexcept {
  const std::string result = work();
  for (std::string_view rest = result; !rest.empty();) {
    const ssize_t written = write(output, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) _exit(1);
    if (written > 0) rest.remove_prefix(static_cast<size_t>(written));
  }
  _exit(0);
}

}  // namespace

ChildProcess::~ChildProcess() {
  if (pid_ > 0) Kill();
}

int ChildProcess::Start(const std::function<int(int)>& start) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return errno;
  socket_ = ends[0];
  const int error = start(ends[1]);
  close(ends[1]);
  if (error == 0) return 0;
  close(std::exchange(socket_, -1));
  pid_ = -1;
  return error;
}

int ChildProcess::Fork(const std::function<std::string()>& work) {
  return Start([&](int childs_end) {
    pid_ = fork();
    if (pid_ != 0) return pid_ < 0 ? errno : 0;
    close(socket_);
    WorkAndExit(work, childs_end);
  });
}

int ChildProcess::Spawn(std::vector<std::string> words, std::optional<int> output, int errors) {
  std::vector<char*> argv(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  return Start([&](int childs_end) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, childs_end, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.value_or(childs_end), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    const int error = posix_spawnp(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
  });
}

bool ChildProcess::Receive(std::string& bytes) const {
  std::array<char, 65536> buffer{};
  const ssize_t count = read(socket_, buffer.data(), buffer.size());
  if (count > 0) bytes.append(buffer.data(), static_cast<size_t>(count));
  return count > 0 || (count < 0 && errno == EINTR);
}

int ChildProcess::Wait() {
  close(std::exchange(socket_, -1));
  int status = 0;
  while (pid_ > 0 && waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  pid_ = -1;
  return status;
}

int ChildProcess::Kill() {
  if (pid_ > 0) kill(pid_, SIGKILL);
  return Wait();
}

std::optional<std::string> InChildProcess(const std::function<std::string()>& work,
                                          uint64_t cpu_limit_s) {
  const auto limited = [&] {
    const rlimit cpu{cpu_limit_s, cpu_limit_s};
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CPU, &cpu);
    setrlimit(RLIMIT_CORE, &no_core);
    LimitNewMemory();
    return work();
  };
  ChildProcess child;
  if (child.Fork(limited) != 0) return std::nullopt;
  std::string result;
  while (child.Receive(result)) continue;
  return child.Wait() == 0 ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace afield
