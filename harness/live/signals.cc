#include "harness/live/signals.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <initializer_list>
#include <mutex>
#include <string_view>

#include "afield/time.h"
#include "io/base/clock.h"

namespace afield {
namespace {

// Programs such as `timeout` send their signal twice, which is not impatience.
constexpr Duration kTimeToStop = Seconds(2);
constexpr int kCentisecondsToSave = 500;
constexpr size_t kSignalStackBytes = 256 << 10;

using SignalHandler = void (*)(int, siginfo_t*, void*);

// Handles some signals for as long as anyone uses it.
class SharedHandler {
 public:
  void Use(SignalHandler handler, std::initializer_list<int> signals) {
    const std::lock_guard lock(mutex_);
    if (users_++ > 0) return;
    struct sigaction action {};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    for (const int signal : signals) {
      struct sigaction& earlier = earlier_[static_cast<size_t>(signal)];
      sigaction(signal, nullptr, &earlier);
      // That is what nohup asks for.
      if (signal == SIGHUP && earlier.sa_handler == SIG_IGN) continue;
      sigaction(signal, &action, nullptr);
      signals_.push_back(signal);
    }
  }

  // True for the last user.
  bool Leave() {
    const std::lock_guard lock(mutex_);
    if (--users_ > 0) return false;
    for (const int signal : signals_) Restore(signal);
    signals_.clear();
    return true;
  }

  void Restore(int signal) const {
    sigaction(signal, &earlier_[static_cast<size_t>(signal)], nullptr);
  }

 private:
  std::mutex mutex_;
  int users_ = 0;
  std::vector<int> signals_;
  std::array<struct sigaction, NSIG> earlier_{};
};

SharedHandler run_handler;
SharedHandler crash_handler;
std::atomic<int64_t> stop_requested_ns = 0;  // On the system's clock. Zero if it was not.
std::atomic<int> bookmarks_requested = 0;
std::atomic<int> recentres_requested = 0;
std::atomic<bool> process_is_dying = false;
std::atomic<int> holding_threads = 0;

// As all that a handler calls, it allocates nothing and takes no lock.
void WaitForSaving() {
  if (holding_threads == 0) return;
  process_is_dying = true;
  constexpr timespec kCentisecond{0, 10'000'000};
  for (int i = 0; i < kCentisecondsToSave && holding_threads > 0; ++i) {
    nanosleep(&kCentisecond, nullptr);
  }
  const std::string_view words =
      holding_threads == 0
          ? "\nerror: the run was cut short. Its recording goes up to that tick, and `replay` "
            "plays it again.\n"
          : "\nerror: the run was cut short, and the end of its recording could not be saved.\n";
  [[maybe_unused]] const ssize_t count = write(STDERR_FILENO, words.data(), words.size());
}

void OnCrash(int signal, siginfo_t* info, void* /*context*/) {
  WaitForSaving();
  crash_handler.Restore(signal);
  // A bad access happens again on return, which keeps its address for a debugger or a sanitizer.
  if ((signal != SIGSEGV && signal != SIGBUS) || info->si_code <= 0) raise(signal);
}

void OnRunSignal(int signal, siginfo_t* /*info*/, void* /*context*/) {
  if (signal == SIGUSR1) ++bookmarks_requested;
  if (signal == SIGUSR2) ++recentres_requested;
  if (signal != SIGINT && signal != SIGTERM && signal != SIGHUP) return;
  const Time now = SystemClock().Now();
  int64_t first_ns = 0;
  if (stop_requested_ns.compare_exchange_strong(first_ns, now.ns)) return;
  if (signal == SIGHUP || now - Time{first_ns} < kTimeToStop) return;
  WaitForSaving();
  std::signal(signal, SIG_DFL);
  raise(signal);
}

bool TakeOne(std::atomic<int>& requests) {
  int count = requests;
  return count > 0 && requests.compare_exchange_strong(count, count - 1);
}

}  // namespace

RunSignals::RunSignals() {
  run_handler.Use(OnRunSignal, {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGPIPE, SIGXFSZ});
}

RunSignals::~RunSignals() {
  if (!run_handler.Leave()) return;
  stop_requested_ns = 0;
  bookmarks_requested = 0;
  recentres_requested = 0;
}

bool RunSignals::stop_requested() const { return stop_requested_ns != 0; }

bool RunSignals::TakeBookmark() { return TakeOne(bookmarks_requested); }

bool RunSignals::TakeRecentre() { return TakeOne(recentres_requested); }

CrashWatch::CrashWatch() {
  [[maybe_unused]] static const int kRegistered = std::atexit(WaitForSaving);
  if (stack_t stack{}; sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
    signal_stack_.resize(kSignalStackBytes);
    stack.ss_sp = signal_stack_.data();
    stack.ss_size = signal_stack_.size();
    stack.ss_flags = 0;
    sigaltstack(&stack, nullptr);
  }
  crash_handler.Use(OnCrash, {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGQUIT});
}

CrashWatch::~CrashWatch() {
  crash_handler.Leave();
  if (signal_stack_.empty()) return;
  stack_t none{};
  none.ss_flags = SS_DISABLE;
  sigaltstack(&none, nullptr);
}

bool CrashWatch::dying() { return process_is_dying; }

void CrashWatch::Hold() {
  // Their handlers wait for this thread, so they must never run on it.
  sigset_t endings;
  sigemptyset(&endings);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&endings, signal);
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);
  ++holding_threads;
}

void CrashWatch::Release() { --holding_threads; }

}  // namespace afield
