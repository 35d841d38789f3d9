// What signals mean to a live run. Any number of these objects may live at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace afield {

// While one lives, Ctrl-C, SIGTERM and SIGHUP ask the run to end, instead of ending the process.
// If it has not ended after two seconds, another of them does end the process, as a crash would.
// A closed pipe or a file at its size limit makes a write fail, and ends nothing.
class RunSignals {
 public:
  RunSignals();
  RunSignals(const RunSignals&) = delete;
  RunSignals& operator=(const RunSignals&) = delete;
  ~RunSignals();

  bool stop_requested() const;
  // Each is true once for each time that it was sent: SIGUSR1, and SIGUSR2.
  bool TakeBookmark();
  bool TakeRecentre();
};

// While one lives, a process that crashes or calls exit first waits a few seconds for another
// thread to save what it can. Make and destroy it on the thread that may overflow its stack.
class CrashWatch {
 public:
  CrashWatch();
  CrashWatch(const CrashWatch&) = delete;
  CrashWatch& operator=(const CrashWatch&) = delete;
  ~CrashWatch();

  // The process is waiting. It does so until each call of Hold has been followed by a Release.
  static bool dying();
  static void Hold();
  static void Release();

 private:
  std::vector<std::byte> signal_stack_;  // Empty if the thread had one already.
};

}  // namespace afield
