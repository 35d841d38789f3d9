// Kills `afield live` at random moments. AFIELD_KILLS says how many times, by default 4.
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <random>
#include <thread>

#include "afield/text.h"
#include "io/base/clock.h"
#include "io/devices/descriptor.h"
#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

// A synthetic walk round a circle, at 100 Hz, as a TUM file.
std::string CircleWalk() {
  std::string rows;
  for (int i = 0; i < 3000; ++i) {
    const double angle = i / 400.0;
    rows += Cat(i / 100.0, " ", 5 * std::cos(angle), " ", 5 * std::sin(angle), " 1.7 0 0 ",
                std::sin(angle / 2), " ", std::cos(angle / 2), "\n");
  }
  return rows;
}

struct Killing {
  double played_s = 0;   // By the last pose that the run emitted.
  bool stalled = false;  // The machine left it, or its observer, waiting for half a second.
};

// The moment counts from when the recording appears.
Killing PlayAndKill(const ScratchFolder& folder, Duration moment) {
  const std::string trace = folder.Path("run.mcap");
  std::vector<std::string> words = {InBuildTree("afield"),
                                    "live",
                                    "file://" + folder.Write("walk.tum", CircleWalk()),
                                    "--headless",
                                    "--bot",
                                    "gun",
                                    "--emit",
                                    "poses",
                                    "--record",
                                    trace};
  std::vector<char*> argv(words.size() + 1);
  std::transform(words.begin(), words.end(), argv.begin(), [](std::string& w) { return w.data(); });
  std::array<int, 2> ends{};
  EXPECT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
  const Descriptor poses(ends[0]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) return {};

  SystemClock clock;
  Killing killing;
  std::string lines;
  std::optional<Time> due;
  Time heard;
  std::array<char, 65536> bytes{};
  for (pollfd output{poses.get(), POLLIN, 0};;) {
    if (!due && std::filesystem::exists(trace)) due = (heard = clock.Now()) + moment;
    if (due && clock.Now() >= *due) kill(child, SIGKILL);
    if (poll(&output, 1, 1) != 1) continue;
    const ssize_t count = read(poses.get(), bytes.data(), bytes.size());
    if (count <= 0) break;
    lines.append(bytes.data(), static_cast<size_t>(count));
    if (due && clock.Now() - heard > Milliseconds(500)) killing.stalled = true;
    heard = clock.Now();
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) << "status " << status;
  constexpr std::string_view kTimeKey = "\"t_s\":";
  if (const size_t at = lines.rfind(kTimeKey); at != std::string::npos) {
    killing.played_s = std::strtod(&lines[at + kTimeKey.size()], nullptr);
  }
  return killing;
}

// Returns the seconds that were lost.
double KillAndRecover(Duration moment) {
  SCOPED_TRACE(Cat("killed at ", moment.seconds(), " s"));
  const Shell sh;
  const Killing killing = PlayAndKill(sh.folder, moment);
  const Outcome info = sh("afield info run.mcap --json");
  EXPECT_THAT(info, Exits(0, "never closed"));
  EXPECT_THAT(sh("afield recover run.mcap -o good.mcap"), Passes());
  const Outcome replay = sh("afield replay good.mcap --check bits --json");
  EXPECT_THAT(replay, Passes());
  const Value kept_s = At(replay.Json(), "traces/0/duration_s");
  const double lost_s = killing.played_s - (kept_s.number() != nullptr ? *kept_s.number() : 0);
  // A run that catches up plays a second in an instant.
  EXPECT_LE(lost_s, killing.stalled ? 5 : 1);
  return lost_s;
}

TEST(Sigkill, LosesAtMostASecondAndWhatIsLeftReplays) {
  const char* asked = std::getenv("AFIELD_KILLS");
  const size_t kills = asked != nullptr ? std::strtoul(asked, nullptr, 10) : 4;
  // A long sweep goes past the first checkpoint. The first moment is the hardest of all.
  const uint32_t latest_ms = asked != nullptr ? 12'000 : 3000;
  std::mt19937 random(1);
  std::vector<double> moments_ms = {0};
  while (moments_ms.size() < kills) moments_ms.push_back(static_cast<double>(random() % latest_ms));
  std::vector<double> losses_s(moments_ms.size());
  std::atomic<size_t> next = 0;
  std::vector<std::thread> killers(4);
  for (std::thread& killer : killers) {
    killer = std::thread([&] {
      for (size_t i = next++; i < moments_ms.size(); i = next++) {
        losses_s[i] = KillAndRecover(Milliseconds(moments_ms[i]));
      }
    });
  }
  for (std::thread& killer : killers) killer.join();
  std::printf("%zu kills lost at most %.3f s\n", losses_s.size(),
              *std::max_element(losses_s.begin(), losses_s.end()));
}

}  // namespace
}  // namespace afield
