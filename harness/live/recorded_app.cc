#include "harness/live/recorded_app.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <map>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/run/game_keeper.h"
#include "io/base/clock.h"
#include "io/base/shell_words.h"
#include "io/xr/xr_files.h"

namespace afield {
namespace {

constexpr Duration kTimeForAppToEnd = Seconds(5);

// This process's, with the layer added to whatever layers the user has.
std::vector<std::string> EnvironmentWithLayer(const std::string& folder, const std::string& queue) {
  std::map<std::string, std::string> values;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    if (equals != text.npos) values.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  const auto prepend = [&values](const char* name, const std::string& first, const char* usual) {
    const std::string rest = values[name].empty() ? usual : values[name];
    values[name] = rest.empty() ? first : Cat(first, ":", rest);
  };
  // With XR_API_LAYER_PATH the loader looks nowhere else, and would miss the app's own layers.
  if (const auto path = values.find("XR_API_LAYER_PATH");
      path != values.end() && !path->second.empty()) {
    prepend("XR_API_LAYER_PATH", folder, "");
  } else {
    values.erase("XR_API_LAYER_PATH");
    prepend("XDG_DATA_DIRS", folder, "/usr/local/share:/usr/share");
  }
  constexpr std::string_view kLayer = "XR_APILAYER_AFIELD_record";
  if (values["XR_ENABLE_API_LAYERS"].find(kLayer) == std::string::npos) {
    prepend("XR_ENABLE_API_LAYERS", std::string(kLayer), "");
  }
  values[xr::kQueueVariable] = queue;
  std::vector<std::string> entries;
  entries.reserve(values.size());
  for (const auto& [name, value] : values) entries.push_back(Cat(name, "=", value));
  return entries;
}

}  // namespace

absl::StatusOr<std::unique_ptr<RecordedApp>> RecordedApp::Start(std::vector<std::string> words,
                                                                bool output_aside) {
  AFIELD_ASSIGN_OR_RETURN(const std::filesystem::path library,
                          xr::FindXrFile("layer/libafield_xr_layer.so"));
  std::unique_ptr<xr::ReadingQueue> queue = xr::ReadingQueue::Create();
  if (queue == nullptr) {
    return absl::UnavailableError(
        Cat("no memory can be shared with the app: ", std::strerror(errno), "."));
  }
  std::vector<std::string> environment = EnvironmentWithLayer(library.parent_path(), queue->path());
  std::unique_ptr<RecordedApp> app(new RecordedApp(std::move(queue)));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output_aside) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  int pid = -1;
  const int error = posix_spawnp(&pid, words[0].c_str(), &actions, nullptr,
                                 PointersTo(words).data(), PointersTo(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    return BadInput(ShellWord(words[0]), ": cannot be started: ", std::strerror(error),
                    ". Name a program in the PATH, or give its path, as in ./app.");
  }
  app->pid_ = pid;
  return app;
}

RecordedApp::~RecordedApp() {
  if (pid_ < 0 || HasExited()) return;
  kill(pid_, SIGTERM);
  SystemClock clock;
  for (const Time deadline = clock.Now() + kTimeForAppToEnd; clock.Now() < deadline;) {
    if (HasExited()) return;
    clock.SleepUntil(clock.Now() + Milliseconds(10));
  }
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

bool RecordedApp::HasExited() {
  if (int status = 0; !wait_status_ && waitpid(pid_, &status, WNOHANG) != 0) wait_status_ = status;
  return wait_status_.has_value();
}

bool RecordedApp::HasEnded() { return HasExited() && queue_->Claim(); }

std::string RecordedApp::Mishap() const {
  const int status = wait_status_.value_or(0);
  if (WIFSIGNALED(status)) return Cat("died (", strsignal(WTERMSIG(status)), ")");
  return status == 0 ? "" : Cat("exited with ", WEXITSTATUS(status));
}

std::string RecordedApp::WhyNothing() const {
  switch (queue_->progress()) {
    case xr::AppProgress::kNothing:
      return "it made no OpenXR instance. Check that a runtime is active and that the app uses "
             "OpenXR. If a launcher such as Steam starts it, put `afield xr record` in the "
             "launcher's command line.";
    case xr::AppProgress::kInstance:
      return "it opened no OpenXR session. Check that the runtime has a headset, and that the app "
             "runs by itself.";
    case xr::AppProgress::kSession:
      return "its session never had a frame. Put the headset on.";
    default:
      return "the runtime never tracked the headset or a controller. Check the tracking.";
  }
}

}  // namespace afield
