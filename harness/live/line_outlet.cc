#include "harness/live/line_outlet.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <climits>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <string>

namespace afield {
namespace {

// As many lines as a pipe takes in one piece, and at least one.
std::string_view FirstLines(std::string_view lines) {
  size_t last = lines.rfind('\n', PIPE_BUF - 1);
  if (last == std::string_view::npos) last = lines.find('\n');
  return last == std::string_view::npos ? lines : lines.substr(0, last + 1);
}

bool WriteAllOf(std::string_view bytes, int descriptor) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<size_t>(count));
    } else if (errno == EAGAIN) {
      pollfd room{descriptor, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

}  // namespace

struct LineOutlet::Shared {
  void Work(int descriptor) {
    sigset_t pipe_signal;
    sigemptyset(&pipe_signal);
    sigaddset(&pipe_signal, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_signal, nullptr);
    std::string taken;
    std::string_view rest;
    std::unique_lock lock(mutex);
    while (!broken) {
      changed.wait(lock, [this] { return ending || unsent_bytes > 0; });
      if (ending) return;
      if (rest.empty()) {
        taken.swap(waiting);
        waiting.clear();
        rest = taken;
      }
      const std::string_view piece = FirstLines(rest);
      lock.unlock();
      const bool written = WriteAllOf(piece, descriptor);
      lock.lock();
      broken = !written;
      rest.remove_prefix(piece.size());
      unsent_bytes -= piece.size();
      changed.notify_all();
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::string waiting;
  size_t unsent_bytes = 0;  // Those, and the rest of what the thread has taken.
  bool broken = false;
  bool ending = false;
};

LineOutlet::LineOutlet(int descriptor)
    : shared_(std::make_shared<Shared>()),
      thread_([shared = shared_, descriptor] { shared->Work(descriptor); }) {}

LineOutlet::~LineOutlet() {
  std::unique_lock lock(shared_->mutex);
  shared_->ending = true;
  shared_->changed.notify_all();
  const bool may_be_stuck = shared_->unsent_bytes > 0 && !shared_->broken;
  lock.unlock();
  may_be_stuck ? thread_.detach() : thread_.join();
}

bool LineOutlet::Send(std::string_view lines, size_t most_waiting_bytes) {
  if (lines.empty()) return true;
  const std::lock_guard lock(shared_->mutex);
  if (shared_->broken || shared_->unsent_bytes > most_waiting_bytes) return false;
  shared_->waiting += lines;
  shared_->unsent_bytes += lines.size();
  shared_->changed.notify_all();
  return true;
}

bool LineOutlet::broken() const {
  const std::lock_guard lock(shared_->mutex);
  return shared_->broken;
}

bool LineOutlet::Drain(Duration patience) {
  Shared& shared = *shared_;
  std::unique_lock lock(shared.mutex);
  while (shared.unsent_bytes > 0 && !shared.broken) {
    const size_t before = shared.unsent_bytes;
    if (!shared.changed.wait_for(lock, std::chrono::nanoseconds(patience.ns),
                                 [&] { return shared.unsent_bytes < before; })) {
      return false;
    }
  }
  return !shared.broken;
}

}  // namespace afield
