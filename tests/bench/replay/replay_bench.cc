// How fast `afield replay` verifies a run, and in how much memory, beside `afield info`, which only
// reads the same file. Each figure is of a whole process and its children, on one core.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "absl/strings/str_format.h"
#include "io/trace/trace_reader.h"
#include "tests/support/files.h"

namespace afield {
namespace {

struct Cost {
  double cpu_s = 0;
  double peak_mb = 0;
};

double InSeconds(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

// Ends the benchmark unless the command passes, which for a replay means that every hash agrees.
Cost Measure(std::vector<std::string> words) {
  words.insert(words.begin(), InBuildTree("afield"));
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    execv(argv[0], argv.data());
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) != child || status != 0) std::exit(1);
  return {InSeconds(usage.ru_utime) + InSeconds(usage.ru_stime),
          static_cast<double>(usage.ru_maxrss) / 1024};
}

void Row(const char* name, std::vector<std::string> make) {
  const ScratchFolder folder;
  const std::string path = folder.Path("run.mcap");
  make.insert(make.end(), {"-o", path});
  const Cost made = Measure(make);
  const Cost read = Measure({"info", path});
  Cost best = Measure({"replay", path});
  for (int again = 0; again < 2; ++again)
    best.cpu_s = std::min(best.cpu_s, Measure({"replay", path}).cpu_s);
  const TraceReader trace = TraceReader::Open(path).value();
  const double length_s = trace.header().rate.StartOf(trace.Survey().ticks).seconds();
  absl::PrintF("%-24s %8.0f %9.2f %8.2f %9.2f %11.0f %9.1f %9.1f\n", name, length_s, made.cpu_s,
               read.cpu_s, best.cpu_s, length_s / best.cpu_s, best.peak_mb, made.peak_mb);
}

}  // namespace
}  // namespace afield

int main() {
  absl::PrintF("%-24s %8s %9s %8s %9s %11s %9s %9s\n", "run", "length_s", "record_s", "read_s",
               "replay_s", "x_real_time", "replay_MB", "record_MB");
  if (afield::HasRealData()) {
    afield::Row("real walk, bot's gun",
                {"import", afield::RealData("walks/belval_crosscall_phone.nmea"), "--bot", "gun"});
  } else {
    absl::PrintF("The real walk is left out: set AFIELD_DATA to its folder.\n");
  }
  afield::Row("synthetic stroll, 1 h", {"simulate", "stroll", "--duration", "3600"});
  afield::Row("synthetic stroll, 10 h", {"simulate", "stroll", "--duration", "36000"});
  afield::Row("synthetic deathmatch", {"simulate", "deathmatch", "--duration", "600"});
}
