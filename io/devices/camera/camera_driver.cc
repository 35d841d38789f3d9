#include "io/devices/camera/camera_driver.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "core/base/status_macros.h"
#include "io/base/clock.h"
#include "io/devices/serial_port.h"
#include "io/import/rig_entries.h"

namespace afield {
namespace {

constexpr Duration kLongestFirstFrame = Seconds(15);
constexpr Duration kLongestBetweenFrames = Seconds(3);
// Starting ffmpeg takes a tenth of a second of a processor, so one that fails is not hurried.
constexpr Duration kPauseAfterRefusal = Seconds(2);

absl::StatusOr<Capture::Origin> OriginOfCamera(const std::string& path) {
  struct stat facts {};
  if (stat(path.c_str(), &facts) != 0 || faccessat(AT_FDCWD, path.c_str(), R_OK, 0) != 0) {
    if (errno != ENOENT || path.starts_with("/dev/")) return WhyNotOpened(path, errno);
    return absl::NotFoundError(Cat(path, " does not exist. Check the path."));
  }
  if (S_ISCHR(facts.st_mode)) return Capture::Origin::kDevice;
  if (S_ISFIFO(facts.st_mode)) return Capture::Origin::kPipe;
  if (S_ISREG(facts.st_mode)) return Capture::Origin::kFile;
  return BadInput(path, " is not a camera. Give a device such as /dev/video0, a video or a pipe.");
}

// ffmpeg begins a complaint with an address, which would make each repetition of it news.
std::string WithoutAddress(std::string words) {
  const size_t from = words.find(" @ 0x");
  const size_t to = words.find(']', from);
  return to == words.npos ? words : words.erase(from, to - from);
}

std::string WhyCaptureEnded(const absl::Status& ending, Capture::Origin origin, bool had_frames) {
  std::string words = WithoutAddress(std::string(ending.message()));
  if (!words.empty()) words = Cat(" ", words, words.ends_with('.') ? "" : ".");
  if (had_frames) return Cat("its video has stopped.", words);
  return Cat(
      "it gives no video.", words,
      origin == Capture::Origin::kDevice
          ? " Check that no other program has it, and that it has this size, fps and format: "
            "`v4l2-ctl --list-formats-ext` lists them."
          : " Give a video or a picture.");
}

// What had to be assumed in placing a tag. Empty if nothing.
std::string AssumptionsOf(const CameraSettings& settings, PictureSize frame) {
  std::string remark;
  if (!settings.tag_m) {
    remark = Cat("tags are taken to be ", CameraSettings::kUsualTagM, " m wide: give tag_m.");
  }
  const auto shape = [](PictureSize size) { return static_cast<double>(size.width) / size.height; };
  if (!settings.lens && !settings.fov_deg) {
    remark += Cat(remark.empty() ? "the" : " The", " view is taken to be ",
                  CameraSettings::kUsualFovDeg, " degrees wide: give fov_deg or display.");
  } else if (settings.lens && std::abs(shape(frame) / shape(settings.lens->size) - 1) > 0.01) {
    remark += Cat(remark.empty() ? "the" : " The", " frames are ", frame.width, "x", frame.height,
                  ", which is not the shape that the lens was calibrated at: give size.");
  }
  return remark;
}

// Sightings are in afield's own axes and in metres, whatever a rig's "*" says of its trackers.
void KeepTrackersAxesFrom(const std::string& stream, Value& rig) {
  const Value::Object own{{"axes", "enu"}, {"body_axes", "flu"}, {"units", "m"}, {"scale", 1}};
  for (const auto& [key, value] : own) {
    if (RigEntry(rig, "*").Find(key) != nullptr && RigEntry(rig, stream).Find(key) == nullptr) {
      rig["streams"][stream][key] = value;
    }
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<DeviceDriver>> CameraDriver::Make(DevicePlan& plan) {
  AFIELD_ASSIGN_OR_RETURN(CameraSettings settings, CameraSettings::Of(plan.uris.front()));
  plan.streams.front().clock = DeviceClock::kSynchronised;
  KeepTrackersAxesFrom(plan.uris.front().text, plan.rig);
  return std::make_unique<CameraDriver>(std::move(settings));
}

absl::Status CameraDriver::Serve(DeviceLink& link) {
  AFIELD_ASSIGN_OR_RETURN(const Capture::Origin origin, OriginOfCamera(settings_.path));
  if (!detector_ && !settings_.family.empty()) detector_.emplace(settings_.family);
  has_frames_ = false;
  AFIELD_ASSIGN_OR_RETURN(std::unique_ptr<Capture> capture,
                          Capture::Start(settings_, origin, shelf_));
  absl::Status status = Watch(*capture, origin, link);
  capture.reset();
  if (status.ok()) return status;
  // Someone who sees the world through the camera must not take a frozen picture for it.
  if (has_frames_) shelf_.Put(std::make_shared<const Picture>(), {});
  link.Down(0, std::string(status.message()));
  if (!has_frames_) link.Sleep(kPauseAfterRefusal);
  return status;
}

absl::Status CameraDriver::Watch(Capture& capture, Capture::Origin origin, DeviceLink& link) {
  SystemClock clock;
  Time deadline = clock.Now() + kLongestFirstFrame;
  pollfd wake{.fd = capture.descriptor(), .events = POLLIN};
  while (link.Wait({&wake, 1}, Milliseconds(250))) {
    const Capture::News news = capture.Take();
    if (news.frame) {
      has_frames_ = true;
      link.Up(0);
      const int shrink = settings_.ShrinkFor(news.frame->size, origin == Capture::Origin::kFile);
      if (detector_) Search(*news.frame, shrink, link.Now() - (clock.Now() - news.read), link);
      deadline = clock.Now() + kLongestBetweenFrames;
    }
    if (news.ended) {
      const absl::Status ending = capture.Finish();
      const std::string why = WhyCaptureEnded(ending, origin, has_frames_);
      if (origin != Capture::Origin::kFile || !has_frames_) return absl::UnavailableError(why);
      if (!ending.ok()) link.Down(0, why);
      return absl::OkStatus();
    }
    if (origin == Capture::Origin::kFile || clock.Now() < deadline) continue;
    if (origin == Capture::Origin::kDevice) {
      return absl::UnavailableError("it sends no frames. Check the cable and its power.");
    }
    // Closing a pipe would end the program that writes to it.
    if (std::exchange(has_frames_, false)) shelf_.Put(std::make_shared<const Picture>(), {});
    link.Down(0, "no frames come through the pipe. Start the program that writes to it.");
  }
  return absl::OkStatus();
}

void CameraDriver::Search(const Picture& frame, int shrink, Time read, DeviceLink& link) {
  const std::vector<DetectedTag> tags = detector_->Detect(frame, shrink);
  if (tags.empty()) return;
  const std::string assumptions = AssumptionsOf(settings_, frame.size);
  if (!assumptions.empty()) link.Note(0, assumptions);
  const Lens lens = settings_.LensFor(frame.size);
  const double side_m = settings_.tag_m.value_or(CameraSettings::kUsualTagM);
  const Time arrival = link.Now();
  for (const DetectedTag& tag : tags) {
    std::optional<MarkerSighting> sighting = SightingOf(tag, frame.size, lens, side_m);
    if (!sighting) continue;
    if (const auto name = settings_.names.find(tag.id); name != settings_.names.end()) {
      sighting->marker = name->second;
    }
    Quat& orientation = sighting->camera_from_marker.orientation;
    if (settings_.faces_are_up) orientation = orientation * Quat::FromYawPitchRoll(0, kPi / 2);
    link.Deliver({0, arrival, read, *std::move(sighting)});
  }
}

}  // namespace afield
