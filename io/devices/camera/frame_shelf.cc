#include "io/devices/camera/frame_shelf.h"

#include "io/video/jpeg.h"

namespace afield {

void FrameShelf::Put(const std::shared_ptr<const Picture>& picture, const Lens& lens) {
  constexpr size_t kMostWaiting = 4;
  {
    const std::lock_guard lock(mutex_);
    newest_ = picture;
    if (!recording_) return;
  }
  auto frame =
      std::make_shared<const CameraFrame>(CameraFrame{.lens = lens, .jpeg = EncodeJpeg(*picture)});
  const std::lock_guard lock(mutex_);
  if (recordable_.size() == kMostWaiting) recordable_.erase(recordable_.begin());
  recordable_.push_back(std::move(frame));
}

std::shared_ptr<const Picture> FrameShelf::newest() const {
  const std::lock_guard lock(mutex_);
  return newest_;
}

void FrameShelf::KeepForRecording() {
  const std::lock_guard lock(mutex_);
  recording_ = true;
}

std::vector<FrameShelf::Recordable> FrameShelf::TakeRecordable() {
  const std::lock_guard lock(mutex_);
  return std::exchange(recordable_, {});
}

}  // namespace afield
