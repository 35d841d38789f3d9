#include "harness/run/crash_site.h"

#include <execinfo.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace afield {
namespace {

constexpr int kMostFrames = 256;

// A signal's handler can be told nothing else.
struct CrashNotes {
  uint64_t* site = nullptr;
  int inherited_frames = 0;
  std::array<void*, kMostFrames> frames{};
  std::array<char, 1 << 16> stack{};  // For when the crash is that the usual one ran out.
} crash_notes;

void OnCrash(int signal) {
  const int count = backtrace(crash_notes.frames.data(), kMostFrames);
  // Endless recursion stops at a different call each time.
  const int own = count < kMostFrames ? std::max(count - crash_notes.inherited_frames, 0) : 0;
  uint64_t hash = 1;
  for (size_t i = 0; i < static_cast<size_t>(own); ++i) {
    hash = hash * 1'000'003 + reinterpret_cast<uintptr_t>(crash_notes.frames[i]);
  }
  *crash_notes.site = hash;
  std::raise(signal);
}

}  // namespace

void NoteCrashSite(uint64_t& site) {
  crash_notes.site = &site;
  crash_notes.inherited_frames = backtrace(crash_notes.frames.data(), kMostFrames);
  const stack_t stack{.ss_sp = crash_notes.stack.data(), .ss_size = crash_notes.stack.size()};
  sigaltstack(&stack, nullptr);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP}) {
    struct sigaction action {};
    // A sanitizer's or the game's own handler has more to say than ours.
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = OnCrash;
    action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace afield
