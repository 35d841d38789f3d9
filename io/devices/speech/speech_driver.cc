// speech: listens to a microphone or a recording through ffmpeg, and delivers what it recognises as
// the command "say". The sound itself goes no further, so a trace replays without any of this.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "afield/game.h"
#include "core/base/status_macros.h"
#include "io/devices/drivers.h"
#include "io/devices/speech/recogniser.h"
#include "io/devices/speech/utterances.h"
#include "io/video/ffmpeg_process.h"

namespace afield {
namespace {

constexpr const char* kUsualSpeechModel = "/usr/share/pocketsphinx/model/en-us";
// A recording is recognised this far ahead of the run, so that its words are on time.
constexpr Duration kListenAhead = Seconds(5);
constexpr Duration kSpeechFrame = Milliseconds(10);
// After this much perfect silence, a microphone is taken to be muted.
constexpr int64_t kMutedFrames = 500;

class SpeechDriver final : public DeviceDriver {
 public:
  SpeechDriver(RecogniserSettings settings, std::string path, std::string microphone)
      : settings_(std::move(settings)),
        path_(std::move(path)),
        microphone_(std::move(microphone)) {}

  void Meet(const Vocabulary& vocabulary) override {
    settings_.spoken = vocabulary.spoken;
    met_ = true;
  }

  absl::Status Serve(DeviceLink& link) override {
    while (!met_) {
      if (!link.Sleep(Milliseconds(10))) return absl::OkStatus();
    }
    if (!path_.empty()) link.Up(0);
    if (recogniser_ == nullptr) {
      auto made = Recogniser::Create(settings_);
      if (!made.ok()) return GiveUp(link, made.status());
      recogniser_ = *std::move(made);
    }
    const absl::Status status = Listen(link);
    if (status.ok()) return status;
    if (!path_.empty())
      return GiveUp(link, BadInput("it has no sound to read: ", status.message()));
    return absl::UnavailableError(
        Cat("cannot listen to the microphone. Name one that `arecord -L` lists, as in "
            "speech:?device=plughw:1. ",
            status.message()));
  }

 private:
  static absl::Status GiveUp(DeviceLink& link, const absl::Status& why) {
    link.Down(0, std::string(why.message()));
    return absl::OkStatus();
  }

  std::vector<std::string> FfmpegArguments() const {
    std::vector<std::string> words{"-f", "alsa", "-i", microphone_};
    // A playlist must not lead ffmpeg on to the network.
    if (!path_.empty()) words = {"-protocol_whitelist", "file", "-i", "file:" + path_};
    words.insert(words.end(), {"-vn", "-ac", "1", "-ar", Cat(kSpeechRateHz), "-flush_packets", "1",
                               "-f", "s16le", "pipe:1"});
    return words;
  }

  absl::Status Listen(DeviceLink& link) {
    AFIELD_ASSIGN_OR_RETURN(
        const auto ffmpeg,
        FfmpegProcess::Start(FfmpegArguments(), FfmpegProcess::Direction::kDecode));
    cutter_ = {};
    heard_until_ = {};
    std::array<int16_t, UtteranceCutter::kFrame> frame{};
    size_t filled = 0;
    pollfd readable{.fd = ffmpeg->descriptor(), .events = POLLIN};
    while (true) {
      if (!link.Wait({&readable, 1}, Seconds(1))) return absl::OkStatus();
      if (readable.revents == 0) continue;
      const ssize_t count =
          read(readable.fd, reinterpret_cast<char*>(frame.data()) + filled, sizeof frame - filled);
      if (count <= 0) break;
      filled = (filled + static_cast<size_t>(count)) % sizeof frame;
      if (filled == 0) Take(frame, link);
      if (!path_.empty() && heard_until_ > link.Now() + kListenAhead) link.Sleep(Milliseconds(100));
    }
    AFIELD_RETURN_IF_ERROR(ffmpeg->Finish());
    if (path_.empty()) return absl::UnavailableError("It has stopped.");
    // The last words of a recording need a pause after them too.
    frame = {};
    for (int i = 0; i < 100; ++i) Take(frame, link);
    return absl::OkStatus();
  }

  void Take(std::span<const int16_t> frame, DeviceLink& link) {
    if (heard_until_ == Time{}) {
      link.Up(0);
      if (const std::string remark = recogniser_->Shortcomings(); !remark.empty())
        link.Note(0, remark);
    }
    heard_until_ = heard_until_ + kSpeechFrame;
    const bool blank = std::all_of(frame.begin(), frame.end(), [](int16_t v) { return v == 0; });
    blank_frames_ = blank ? blank_frames_ + 1 : 0;
    if (blank_frames_ == kMutedFrames && path_.empty()) {
      link.Note(0, "the microphone gives perfect silence. Check that it is not muted.");
    }
    std::optional<std::vector<int16_t>> utterance = cutter_.Take(frame);
    const std::string text = utterance ? recogniser_->Hear(*std::move(utterance)) : "";
    if (text.empty()) return;
    link.Deliver({.arrival = path_.empty() ? link.Now() : std::max(link.Now(), heard_until_),
                  .payload = Command{"say", Value::Object{{"text", text}}}});
  }

  RecogniserSettings settings_;
  std::atomic<bool> met_ = false;
  std::string path_;  // Empty for a microphone.
  std::string microphone_;
  std::unique_ptr<Recogniser> recogniser_;
  UtteranceCutter cutter_;
  Time heard_until_{};  // From the start of the sound, which for a recording is that of the run.
  int64_t blank_frames_ = 0;
};

}  // namespace

MadeDriver MakeSpeechDriver(DevicePlan& plan) {
  const DeviceUri& uri = plan.uris.front();
  // In speech://plea.wav, what looks like a host begins a relative path.
  const std::string path = uri.host + uri.path;
  if (uri.port || (!path.empty() && uri.Find("device") != nullptr)) {
    return uri.Mistake(
        "give a microphone as speech:?device=plughw:1, or a recording as speech:plea.wav.");
  }
  if (!path.empty() && access(path.c_str(), R_OK) != 0) {
    return uri.Mistake("cannot read ", path, ": ", std::strerror(errno),
                       ". For the microphone, write speech: alone.");
  }
  RecogniserSettings settings{uri.TextOr("model", kUsualSpeechModel)};
  for (const std::string& entry : SplitList(uri.TextOr("sounds", ""), ',')) {
    const size_t colon = std::min(entry.find(':'), entry.size());
    const std::vector<std::string> word = DictionaryWordsOf(entry.substr(0, colon));
    if (word.size() != 1 || DictionaryWordsOf(entry.substr(colon)).empty()) {
      return uri.Mistake("sounds has \"", entry,
                         "\". Give a word and what it sounds like, as in odile:oh+deal.");
    }
    settings.sounds[word.front()] = entry.substr(colon);
  }
  if (const absl::Status status = Recogniser::Check(settings.model); !status.ok()) {
    return uri.Mistake(status.message());
  }
  return std::make_unique<SpeechDriver>(std::move(settings), path, uri.TextOr("device", "default"));
}

}  // namespace afield
