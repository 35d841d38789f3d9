#include "io/base/child_process.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <string_view>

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
[[noreturn]] void WorkAndExit(const std::function<std::string()>& work, uint64_t cpu_limit_s,
                              int output) noexcept {
  const rlimit cpu{cpu_limit_s, cpu_limit_s};
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CPU, &cpu);
  setrlimit(RLIMIT_CORE, &no_core);
  LimitNewMemory();
  const std::string result = work();
  for (std::string_view rest = result; !rest.empty();) {
    const ssize_t written = write(output, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) _exit(1);
    if (written > 0) rest.remove_prefix(static_cast<size_t>(written));
  }
  _exit(0);
}

std::string ReadToEnd(int input) {
  std::string text;
  std::array<char, 65536> buffer{};
  while (true) {
    const ssize_t size = read(input, buffer.data(), buffer.size());
    if (size == 0 || (size < 0 && errno != EINTR)) return text;
    if (size > 0) text.append(buffer.data(), static_cast<size_t>(size));
  }
}

}  // namespace

std::optional<std::string> InChildProcess(const std::function<std::string()>& work,
                                          uint64_t cpu_limit_s) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return std::nullopt;
  const pid_t child = fork();
  if (child == 0) {
    close(ends[0]);
    WorkAndExit(work, cpu_limit_s, ends[1]);
  }
  close(ends[1]);
  std::string result = ReadToEnd(ends[0]);
  close(ends[0]);
  if (child < 0) return std::nullopt;
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (!WIFEXITED(status) || WEXITSTATUS(status) != 0) return std::nullopt;
  return result;
}

}  // namespace afield
