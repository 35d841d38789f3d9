#include "harness/live/announcer.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <utility>

#include "afield/text.h"
#include "afield/utf8.h"
#include "harness/console/console.h"
#include "io/base/text_encoding.h"

namespace afield {
namespace {

constexpr size_t kMostWaitingLines = 1000;

// A line that wraps cannot be replaced.
std::string FittedToTerminal(std::string_view text) {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1;
  return std::string(ClipUtf8(Printable(text), (known ? size.ws_col : 80U) - 1));
}

}  // namespace

Announcer::Announcer() : on_terminal_(isatty(STDERR_FILENO) != 0), thread_([this] { Work(); }) {}

Announcer::~Announcer() {
  Drain();
  {
    const std::lock_guard lock(mutex_);
    ending_ = true;
    changed_.notify_all();
  }
  thread_.join();
}

void Announcer::Warning(std::string_view message) { Add({true, std::string(message)}); }

void Announcer::Say(std::string_view line) { Add({false, std::string(line)}); }

void Announcer::Add(Line line) {
  const std::lock_guard lock(mutex_);
  if (lines_.size() < kMostWaitingLines) {
    lines_.push_back(std::move(line));
  } else {
    ++dropped_;
  }
  changed_.notify_all();
}

void Announcer::ShowStatus(std::string line) {
  const std::lock_guard lock(mutex_);
  status_ = std::move(line);
  changed_.notify_all();
}

void Announcer::Drain() {
  std::unique_lock lock(mutex_);
  if (on_terminal_) status_ = "";
  changed_.notify_all();
  changed_.wait(lock, [this] { return lines_.empty() && !status_ && !busy_; });
}

void Announcer::Work() {
  Console console(stderr, stderr);
  std::string shown;
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [this] { return ending_ || !lines_.empty() || status_; });
    if (ending_) return;
    const std::vector<Line> lines = std::exchange(lines_, {});
    const int64_t dropped = std::exchange(dropped_, 0);
    const std::optional<std::string> status = std::exchange(status_, std::nullopt);
    busy_ = true;
    lock.unlock();

    for (const Line& line : lines)
      line.warning ? console.Warning(line.text) : console.Say(line.text);
    if (dropped > 0)
      console.Warning(Cat(Counted(dropped, "more message"), " came too fast to show."));
    if (!on_terminal_) {
      if (status) console.Say(*status);
    } else if (!shown.empty() || (status && !status->empty())) {
      if (status) shown = FittedToTerminal(*status);
      console.Progress(shown);
    }

    lock.lock();
    busy_ = false;
    changed_.notify_all();
  }
}

}  // namespace afield
