// The one way that afield starts a process: a fork of itself, for work that may crash or hang, or
// another program such as ffmpeg.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace afield {

// A child and a socket to it, which unlike a pipe raises no signal when it breaks. Destroying this
// kills a child that has not been waited for.
class ChildProcess {
 public:
  ChildProcess() = default;
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Call one of these, once. Each returns zero or an error number.
  // A copy of this process calls `work`, sends what it returns, and exits.
  int Fork(const std::function<std::string()>& work);
  // Runs a program from the PATH, without a shell. The socket is its input and, unless `output` is
  // a descriptor, its output.
  int Spawn(std::vector<std::string> words, std::optional<int> output, int errors);

  // Negative unless it has been started and not yet waited for.
  int pid() const { return pid_; }
  int socket() const { return socket_; }
  // Waits for some of its output, and appends it. False at the end.
  bool Receive(std::string& bytes) const;
  // Closes the socket and waits for the exit. Returns waitpid's status, which is zero for success.
  int Wait();
  int Kill();

 private:
  int Start(const std::function<int(int childs_end)>& start);

  int pid_ = -1;
  int socket_ = -1;
};

// What `work` returns when a forked copy of this process calls it. Null if that crashes, uses more
// than `cpu_limit_s` or 4 GiB, or cannot be started.
std::optional<std::string> InChildProcess(const std::function<std::string()>& work,
                                          uint64_t cpu_limit_s);

}  // namespace afield
