#include "harness/run/jobs.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <list>

#include "afield/text.h"
#include "core/base/status_macros.h"

namespace afield {
namespace {

constexpr int kPollMs = 100;
constexpr Tick kNotStepping = -1;

absl::Status CannotStart() {
  return absl::ResourceExhaustedError(
      Cat("A job cannot be started: ", std::strerror(errno), ". Use fewer --jobs."));
}

// The memory that a job shares with its parent, which outlives a crash.
struct Vitals {
  std::atomic<Tick> tick = kNotStepping;
  std::array<char, 256> exception{};  // What an uncaught one said.
};

JobWords NotingExceptions(const std::function<JobWords()>& work, Vitals& vitals) {
  try {
    return work();
  } catch (const std::exception& error) {
    std::string_view(error.what()).copy(vitals.exception.data(), vitals.exception.size() - 1);
    throw;
  }
}

[[noreturn]] void BeTheJob(const std::function<JobWords()>& work, Vitals& vitals, bool quiet,
                           int result) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (quiet) dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const JobWords words = NotingExceptions(work, vitals);
  std::string_view bytes(reinterpret_cast<const char*>(words.data()),
                         words.size() * sizeof(uint64_t));
  while (!bytes.empty()) {
    const ssize_t count = write(result, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) _exit(1);
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
  std::fflush(nullptr);
  _exit(0);
}

// One child process, which is ended if it still runs when this is destroyed.
class Job {
 public:
  explicit Job(size_t index) : index_(index) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() {
    if (pid_ > 0) Reap(/*force=*/true);
    if (pipe_ >= 0) close(pipe_);
    if (vitals_ != nullptr) munmap(vitals_, sizeof(Vitals));
  }

  size_t index() const { return index_; }
  int pipe() const { return pipe_; }

  absl::Status Start(const std::function<JobWords(size_t, Pulse&)>& work, bool quiet) {
    void* shared =
        mmap(nullptr, sizeof(Vitals), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) return CannotStart();  // NOLINT(performance-no-int-to-ptr)
    vitals_ = new (shared) Vitals;
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return CannotStart();
    pipe_ = ends[0];
    std::fflush(nullptr);
    pid_ = fork();
    if (pid_ == 0) {
      Pulse pulse(vitals_->tick);
      BeTheJob([&] { return work(index_, pulse); }, *vitals_, quiet, ends[1]);
    }
    absl::Status status = pid_ < 0 ? CannotStart() : absl::OkStatus();
    close(ends[1]);
    return status;
  }

  // False once the job has closed its pipe.
  bool Receive() {
    std::array<char, 16384> buffer{};
    const ssize_t count = read(pipe_, buffer.data(), buffer.size());
    if (count > 0) bytes_.append(buffer.data(), static_cast<size_t>(count));
    return count > 0 || (count < 0 && errno == EINTR);
  }

  // Time is counted in the waits that ran out, so a suspended machine does not look like a hang.
  bool HasHungAfterWait(double timeout_s) {
    const Tick tick = vitals_->tick.load();
    idle_waits_ = tick == last_tick_ ? idle_waits_ + 1 : 0;
    last_tick_ = tick;
    return static_cast<double>(idle_waits_) * kPollMs > timeout_s * 1000;
  }

  std::optional<Death> End(bool hung, double timeout_s) {
    const int status = Reap(hung);
    Death death{hung, Cat("no progress for ", timeout_s, " s")};
    if (vitals_->tick.load() != kNotStepping) death.tick = vitals_->tick.load();
    if (hung) return death;
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0 && !bytes_.empty()) return std::nullopt;
    death.cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                      : Cat("the process exited with ", WEXITSTATUS(status));
    if (vitals_->exception[0] != 0)
      death.cause = Cat("uncaught exception: ", vitals_->exception.data());
    return death;
  }

  JobWords words() const {
    JobWords words(bytes_.size() / sizeof(uint64_t));
    if (!words.empty()) std::memcpy(words.data(), bytes_.data(), words.size() * sizeof(uint64_t));
    return words;
  }

 private:
  int Reap(bool force) {
    if (force) kill(pid_, SIGKILL);
    int status = 0;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = -1;
    return status;
  }

  size_t index_;
  pid_t pid_ = -1;
  int pipe_ = -1;
  Vitals* vitals_ = nullptr;
  std::string bytes_;
  Tick last_tick_ = kNotStepping;
  int64_t idle_waits_ = 0;
};

}  // namespace

absl::Status RunRawJobs(size_t count, const JobLimits& limits,
                        const std::function<JobWords(size_t, Pulse&)>& work,
                        const std::function<void(size_t, const JobWords&, const Death*)>& done) {
  if (limits.parallel == 0) {
    std::atomic<Tick> unheard = 0;
    Pulse pulse(unheard);
    for (size_t index = 0; index < count; ++index) done(index, work(index, pulse), nullptr);
    return absl::OkStatus();
  }
  std::list<Job> running;
  for (size_t next = 0; next < count || !running.empty();) {
    while (next < count && running.size() < static_cast<size_t>(limits.parallel)) {
      AFIELD_RETURN_IF_ERROR(running.emplace_back(next++).Start(work, limits.quiet));
    }
    std::vector<pollfd> pipes;
    for (const Job& job : running) pipes.push_back({job.pipe(), POLLIN, 0});
    const bool waited = poll(pipes.data(), pipes.size(), kPollMs) == 0;
    auto job = running.begin();
    for (const pollfd& pipe : pipes) {
      const bool hung = waited && job->HasHungAfterWait(limits.timeout_s);
      if (!hung && (pipe.revents == 0 || job->Receive())) {
        ++job;
        continue;
      }
      const std::optional<Death> death = job->End(hung, limits.timeout_s);
      done(job->index(), job->words(), death ? &*death : nullptr);
      job = running.erase(job);
    }
  }
  return absl::OkStatus();
}

}  // namespace afield
