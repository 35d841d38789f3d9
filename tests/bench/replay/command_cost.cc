#include "tests/bench/replay/command_cost.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "tests/support/files.h"

namespace afield {
namespace {

double InSeconds(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

CommandCost RunOnce(const std::vector<char*>& argv, const std::string& input_path) {
  std::fflush(stdout);
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) {
    dup2(open(input_path.c_str(), O_RDONLY), STDIN_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    execvp(argv[0], argv.data());
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) != child || status != 0) {
    std::fprintf(stderr, "%s ... %s failed.\n", argv[0], argv[argv.size() - 2]);
    std::exit(1);
  }
  return {InSeconds(usage.ru_utime) + InSeconds(usage.ru_stime),
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
          static_cast<double>(usage.ru_maxrss) / 1024};
}

}  // namespace

CommandCost CostOfCommand(std::vector<std::string> words, int runs, const std::string& input_path) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  CommandCost least = RunOnce(argv, input_path);
  for (int run = 1; run < runs; ++run) {
    const CommandCost next = RunOnce(argv, input_path);
    least = {std::min(least.cpu_s, next.cpu_s), std::min(least.wall_s, next.wall_s),
             std::min(least.peak_mb, next.peak_mb)};
  }
  return least;
}

CommandCost CostOfAfield(std::vector<std::string> arguments, int runs) {
  arguments.insert(arguments.begin(), InBuildTree("afield"));
  return CostOfCommand(std::move(arguments), runs);
}

}  // namespace afield
