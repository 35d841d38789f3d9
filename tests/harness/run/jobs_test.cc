#include "harness/run/jobs.h"

#include <unistd.h>

#include <csignal>
#include <map>
#include <stdexcept>

#include "tests/support/matchers.h"

namespace afield {
namespace {

TEST(Jobs, EachWayOfDyingIsNamedWithItsTickAndSparesTheOthers) {
  const std::string large(1 << 20, 'x');
  std::map<size_t, std::string> ends;
  const absl::Status status = RunJobs<std::string>(
      5, {.parallel = 2, .quiet = true},
      [&large](size_t index, Pulse& pulse) {
        pulse.OnInputs(7, {}).IgnoreError();
        if (index == 0) std::raise(SIGKILL);
        if (index == 1) throw std::out_of_range("no such monster");
        if (index == 2) _exit(0);
        return index == 3 ? large : std::string("small");
      },
      [&](size_t index, const std::string& result, const Death* death) {
        ends[index] = death != nullptr ? death->cause + " at " + std::to_string(death->tick.value())
                      : result == large ? "large"
                                        : result;
      });
  ASSERT_THAT(status, IsOk());
  EXPECT_EQ(ends, (std::map<size_t, std::string>{{0, "Killed at 7"},
                                                 {1, "uncaught exception: no such monster at 7"},
                                                 {2, "the process exited with 0 at 7"},
                                                 {3, "large"},
                                                 {4, "small"}}));
}

TEST(Jobs, AJobThatIsKeptFromTheCpuHasNotHungAndOneThatSpinsOrSleepsHas) {
  std::map<size_t, bool> hung;
  const absl::Status status = RunJobs<int>(
      3, {.parallel = 3, .timeout_s = 0.3},
      [](size_t index, Pulse& /*pulse*/) {
        while (index == 0) pause();    // NOLINT(bugprone-infinite-loop)
        while (index == 1) getppid();  // NOLINT(bugprone-infinite-loop)
        // It stands still for a second, as on a busy machine.
        if (const pid_t job = getpid(); fork() == 0) {
          sleep(1);
          _exit(kill(job, SIGCONT));
        }
        return std::raise(SIGSTOP);
      },
      [&](size_t index, int /*result*/, const Death* death) {
        hung[index] = death != nullptr && death->hung;
      });
  ASSERT_THAT(status, IsOk());
  EXPECT_EQ(hung, (std::map<size_t, bool>{{0, true}, {1, true}, {2, false}}));
}

}  // namespace
}  // namespace afield
