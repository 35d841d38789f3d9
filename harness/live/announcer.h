#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace afield {

// Writes to standard error from a thread of its own, so that a terminal that is paused, or whose
// connection has dropped, stalls no tick. Any thread may use it.
class Announcer {
 public:
  Announcer();
  Announcer(const Announcer&) = delete;
  Announcer& operator=(const Announcer&) = delete;
  ~Announcer();

  void Warning(std::string_view message);
  void Say(std::string_view line);
  // On a terminal it replaces the last such line, and is cut to fit. Elsewhere it is a line.
  void ShowStatus(std::string line);
  bool on_terminal() const { return on_terminal_; }
  // Takes away the status line, and waits until all has been written.
  void Drain();

 private:
  struct Line {
    bool warning = false;
    std::string text{};
  };

  void Add(Line line);
  void Work();

  const bool on_terminal_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Line> lines_;
  int64_t dropped_ = 0;
  std::optional<std::string> status_;
  bool busy_ = false;
  bool ending_ = false;
  std::thread thread_;
};

}  // namespace afield
