#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "absl/status/status.h"
#include "afield/time.h"

namespace afield {

// Puts what has been written to a file on the disk itself, from a thread of its own. Syncing can
// take seconds, and the writer must not wait for that: what it still holds dies with the process.
class FileSyncer {
 public:
  FileSyncer() = default;
  FileSyncer(const FileSyncer&) = delete;
  FileSyncer& operator=(const FileSyncer&) = delete;
  ~FileSyncer() { Stop(); }

  // For a file that exists, but not a pipe or a device, for which it does nothing.
  void Start(const std::string& path);
  // Returns at once. Requests that are made during a sync share the next one.
  void Request();
  // Waits for the last request to be met.
  void Stop();

  // For how long the sync that is under way has been so.
  Duration delay() const;
  // The first failure.
  absl::Status status() const;

 private:
  void Work(const std::string& path, int descriptor);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  bool requested_ = false;
  bool stopping_ = false;
  std::optional<Time> busy_since_;
  absl::Status status_;
  std::thread thread_;
};

}  // namespace afield
